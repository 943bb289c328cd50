"""JSON-RPC as bytes: mending what a client cut badly, and errors as MCP's schema shapes them."""

import json
import re
from contextlib import suppress

import msgspec
import orjson

RequestId = int | str | None

_SURROGATE = re.compile(rb"\\u[dD][89a-fA-F]|\xed[\xa0-\xbf]")
_LEADING_ID = re.compile(
    rb'\s*\{\s*(?:"\w+"\s*:\s*"[\w./]*"\s*,\s*){0,2}"id"\s*:\s*(-?\d{1,18}|"[ !#-\[\]-~]*")\s*[,}]'
)


def mended(body: bytes) -> bytes:
    """A client that cuts text by UTF-16 units may leave half an emoji, which means nothing and is not Unicode."""
    if _SURROGATE.search(body):
        with suppress(ValueError, RecursionError):
            return json.dumps(json.loads(body), ensure_ascii=False).encode(errors="ignore")
    return body


def id_of(message: object) -> RequestId:
    found = message.get("id") if type(message) is dict else None
    return found if type(found) in (int, str) else None


def tool_named(message: object) -> str | None:
    params = message.get("params") if type(message) is dict else None
    name = params.get("name") if type(params) is dict else None
    return name if type(name) is str else None


def id_in(start: bytes) -> RequestId:
    """Of a request that may be cut short or malformed."""
    try:
        return id_of(orjson.loads(start))
    except orjson.JSONDecodeError:
        match = _LEADING_ID.match(start)
        return match and (match[1][1:-1].decode() if match[1].startswith(b'"') else int(match[1]))


def error_body(status: int, message: str, request_id: RequestId) -> bytes:
    """MCP wants a server's own codes outside JSON-RPC's reserved range, so ours is the HTTP status.

    An id is never null there. One that is not known is left out.
    """
    known = {} if request_id is None else {"id": request_id}
    return msgspec.json.encode({"jsonrpc": "2.0", **known, "error": {"code": status, "message": message}})
