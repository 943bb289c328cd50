"""`/mcp`. Load, token, size and rate are checked once, before the fast path or the SDK takes the request."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import orjson
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tutor_actors.auth.tokens import SCOPE, Tokens
from tutor_actors.connector.transport.fast_path import FastPath
from tutor_actors.connector.transport.messages import RequestId, error_body, id_in, id_of, mended, tool_named
from tutor_actors.engine import Engine
from tutor_actors.errors import Unavailable
from tutor_actors.limits import MAX_BODY_BYTES, MAX_DEPTH, RateLimit, too_deep

Headers = Sequence[tuple[bytes, bytes]]
_JSON = (b"content-type", b"application/json")
_ACCEPT = (b"accept", b"application/json, text/event-stream")
_RETRY_SOON = [(b"retry-after", b"1")]
ID_WAIT_SECONDS = 0.5
ID_BYTES = 65_536


class _Unread(NamedTuple):
    """A refusal that was decided from the headers alone."""

    status: int
    message: str
    headers: Headers = ()


OVERLOADED = _Unread(503, "The server is overloaded, and did nothing. Retry shortly.", _RETRY_SOON)
_TOO_LARGE = _Unread(413, "A request is at most 2 MiB. Send it in smaller calls.")


async def refuse(send: Send, status: int, message: str, headers: Headers = (), *, request_id: RequestId = None) -> None:
    """As a JSON-RPC error, which clients show to the model."""
    body = error_body(status, message, request_id)
    length = (b"content-length", b"%d" % len(body))
    await send({"type": "http.response.start", "status": status, "headers": [_JSON, length, *headers]})
    await send({"type": "http.response.body", "body": body})


async def refuse_unread(receive: Receive, send: Send, status: int, message: str, headers: Headers = ()) -> None:
    """Looks at the start of the body for the id, without which a client may not show the message."""
    start = b""
    with suppress(TimeoutError):
        async with asyncio.timeout(ID_WAIT_SECONDS):
            start = (await receive()).get("body", b"")[:ID_BYTES]
    await refuse(send, status, message, headers, request_id=id_in(start))


async def _rest_of_body(first: bytes, receive: Receive) -> bytes | None:
    """Stops once it is past the limit. `None` if the client left."""
    body = bytearray(first)
    while len(body) <= MAX_BODY_BYTES:
        message = await receive()
        if message["type"] != "http.request":
            return None
        body += message.get("body", b"")
        if not message.get("more_body"):
            break
    return bytes(body)


class McpEndpoint:
    def __init__(self, engine: Engine, tokens: Tokens, fast_path: FastPath, sdk: ASGIApp) -> None:
        self._tokens, self._fast_path, self._sdk = tokens, fast_path, sdk
        self._now, self._counts = engine.clock.now, engine.counts
        self._room = self._places = engine.settings.max_waiting_calls
        self._kept_for_answers = self._room // 2  # so an overloaded server ends exercises before it begins more
        self._rate = RateLimit(engine.settings.mcp_rate_limit)
        metadata = f"{engine.settings.origin}/.well-known/oauth-protected-resource/mcp"
        self._challenge = f'Bearer resource_metadata="{metadata}", scope="{SCOPE}"'.encode()

    def _unauthorized(self, *, had_token: bool) -> _Unread:
        challenge = self._challenge + (b', error="invalid_token"' if had_token else b"")
        problem = "The token is expired, revoked or not for this server." if had_token else "A token is required."
        return _Unread(401, f"{problem} Sign in to get one.", [(b"www-authenticate", challenge)])

    def _shed(self) -> _Unread:
        self._counts["shed"] += 1
        return OVERLOADED

    async def serve(self, scope: Scope, headers: dict[bytes, bytes], receive: Receive, send: Send) -> None:
        if not self._room:
            return await refuse_unread(receive, send, *self._shed())
        self._room -= 1
        try:
            refusal = await self._serve(scope, headers, receive, send)
        finally:
            self._room += 1
        if refusal:  # it has given up its place, so a stranger who sends slowly holds none
            await refuse_unread(receive, send, *refusal)
        return None

    async def _serve(self, scope: Scope, headers: dict[bytes, bytes], receive: Receive, send: Send) -> _Unread | None:
        now, authorization = self._now(), headers.get(b"authorization", b"")
        try:
            learner = self._tokens.cached(authorization, now) or await self._tokens.verify(authorization)
        except Unavailable as error:
            return _Unread(503, str(error), _RETRY_SOON)
        if learner is None:
            return self._unauthorized(had_token=bool(authorization))
        if scope["method"] != "POST":
            return _Unread(405, "Use POST: this server has no sessions or streams.", [(b"allow", b"POST")])
        if int(headers.get(b"content-length", 0)) > MAX_BODY_BYTES:
            return _TOO_LARGE

        first = await receive()
        body = first.get("body") if first["type"] == "http.request" else None
        if first.get("more_body"):
            body = await _rest_of_body(body or b"", receive)
        if body is None:
            return None
        if len(body) > MAX_BODY_BYTES:
            await refuse(send, *_TOO_LARGE, request_id=id_in(body[:ID_BYTES]))
        elif too_deep(body):
            await refuse(send, 400, f"A request is at most {MAX_DEPTH} levels deep.", request_id=id_in(body[:ID_BYTES]))
        else:
            await self._answer(scope, headers, learner, body, receive, send)
        return None

    async def _answer(
        self, scope: Scope, headers: dict[bytes, bytes], learner: str, body: bytes, receive: Receive, send: Send
    ) -> None:
        if call := self._fast_path.call_in(headers, body):
            request_id: RequestId = call.id
            name, counted = call.params.name, True
        else:
            try:
                message = orjson.loads(body)
            except orjson.JSONDecodeError:
                body = mended(body)
                message = {"method": "tools/call", "id": id_in(body)}  # the SDK's parser is laxer, so this may be one
            request_id, name = id_of(message), tool_named(message) or ""
            counted = type(message) is dict and message.get("method") == "tools/call"

        if self._room < self._kept_for_answers and name not in self._fast_path.answering:
            return await refuse(send, *self._shed(), request_id=request_id)
        if counted and self._rate.per_minute and (wait := self._rate.take(learner, self._now())):
            self._counts["rate_limited"] += 1
            text = f"At most {self._rate.per_minute} tool calls a minute. Retry in {wait} seconds."
            return await refuse(send, 429, text, [(b"retry-after", b"%d" % wait)], request_id=request_id)
        if call is None or (len(headers) != len(scope["headers"]) and _repeats_a_header(scope["headers"])):
            return await self._hand_over(scope, learner, body, receive, send)
        reply = await self._fast_path.answer(learner, headers, call, alone=self._room + 1 == self._places)
        length = (b"content-length", b"%d" % len(reply))
        await send({"type": "http.response.start", "status": 200, "headers": [_JSON, length]})
        return await send({"type": "http.response.body", "body": reply})

    async def _hand_over(self, scope: Scope, learner: str, body: bytes, receive: Receive, send: Send) -> None:
        self._counts["hand_overs"] += 1
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        # We always answer JSON and keep no sessions, so neither of these headers may get a client refused.
        headers = [header for header in scope["headers"] if header[0] not in (b"accept", b"mcp-session-id")]
        await self._sdk({**scope, "learner": learner, "headers": [*headers, _ACCEPT]}, replay, send)


def _repeats_a_header(headers: Headers) -> bool:
    names = [name for name, _ in headers if name.startswith(b"mcp-") or name == b"content-type"]
    return len(names) != len(set(names))
