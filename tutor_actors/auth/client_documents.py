"""Client-ID metadata documents: a client whose id is an HTTPS URL describes itself there.

Anyone can make the server fetch one. So the name is resolved once, every address must be public, the connection
goes to that very address, and no redirect or proxy is followed.

A publisher's edge may refuse a server's address. The operator can then pin a copy, or stop offering documents.
"""

import asyncio
import json
import re
import socket
import ssl
from collections.abc import Callable
from contextlib import suppress
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import NamedTuple
from urllib.parse import SplitResult

import httpx2
import orjson
from cachetools import TLRUCache

from tutor_actors.auth.addresses import is_public
from tutor_actors.auth.clients import callbacks_of, name_of, plain_url
from tutor_actors.auth.protocol import OAuthError
from tutor_actors.clock import Clock
from tutor_actors.config import BadSetting, Settings
from tutor_actors.storage.grants import Client

MAX_BYTES = 16_384
TIMEOUT_SECONDS = 5.0
DEFAULT_SECONDS, MAX_SECONDS = 600, 86_400  # that a document is kept
MAX_KEPT = 200
_REMEDY = "Whoever runs this server can pin a copy in PINNED_CLIENTS, or set CLIENT_DOCUMENTS=off"


class Fetched(NamedTuple):
    client: Client
    fresh_seconds: float


def _refused(reason: str) -> OAuthError:
    return OAuthError("invalid_client", f"The client's metadata document cannot be used: {reason}.")


def document_url(client_id: str) -> SplitResult | None:
    url = plain_url(client_id)
    if url and url.scheme == "https" and url.path.strip("/") and not {".", ".."} & set(url.path.split("/")):
        return url
    return None


def _lifetime(headers: httpx2.Headers) -> float:
    control = headers.get("cache-control", "").lower()
    if "no-store" in control or "no-cache" in control:
        return 0
    if match := re.search(r'max-age="?(\d{1,12})', control):
        return int(match[1])
    if "expires" not in headers:
        return DEFAULT_SECONDS
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        return (parsedate_to_datetime(headers["expires"]) - parsedate_to_datetime(headers["date"])).total_seconds()
    return 0


def _fresh_seconds(headers: httpx2.Headers) -> float:
    """RFC 9111, 4.2."""
    age = re.fullmatch(r"\d{1,12}", headers.get("age", ""))
    return min(_lifetime(headers) - (int(age[0]) if age else 0), MAX_SECONDS)


async def _download(url: SplitResult, may_dial: Callable[[str], bool], tls: ssl.SSLContext) -> tuple[bytes, float]:
    found = await asyncio.get_running_loop().getaddrinfo(url.hostname, url.port or 443, type=socket.SOCK_STREAM)
    addresses = sorted((str(entry[4][0]) for entry in found), key=lambda address: ":" in address)
    if not all(map(may_dial, addresses)):
        raise _refused("its address is not public")
    pinned = httpx2.URL(url.geturl()).copy_with(host=addresses[0])
    headers = {"Host": url.netloc, "Accept": "application/json", "Accept-Encoding": "identity"}
    body = b""
    async with (
        httpx2.AsyncClient(verify=tls, trust_env=False) as http,
        http.stream("GET", pinned, headers=headers, extensions={"sni_hostname": url.hostname}) as response,
    ):
        if response.status_code != 200:
            raise _refused(f"it answered {response.status_code}. {_REMEDY}")
        async for chunk in response.aiter_raw():
            body += chunk
            if len(body) > MAX_BYTES:
                raise _refused(f"it is over {MAX_BYTES} bytes")
    return body, _fresh_seconds(response.headers)


async def fetch_document(
    client_id: str, *, may_dial: Callable[[str], bool] = is_public, tls: ssl.SSLContext | None = None
) -> Fetched:
    url = document_url(client_id)
    if url is None:
        raise _refused("client_id is not an HTTPS URL with a path")
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            body, seconds = await _download(url, may_dial, tls or await asyncio.to_thread(httpx2.create_ssl_context))
        metadata = orjson.loads(body)
    except (OSError, ValueError, httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise _refused(f"it could not be fetched as JSON. {_REMEDY}") from error
    return Fetched(_client(client_id, metadata), seconds)


def _client(client_id: str, metadata: object) -> Client:
    if not isinstance(metadata, dict) or metadata.get("client_id") != client_id:
        raise _refused("its client_id is not its own URL")
    offered = metadata.get("token_endpoint_auth_methods_supported")
    if metadata.get("token_endpoint_auth_method", "none") != "none" and not (
        isinstance(offered, list) and "none" in offered
    ):
        raise _refused("it does not support the authentication method none")
    return Client(client_id, name_of(metadata), callbacks_of(metadata))


def _pinned(file: Path) -> Client:
    try:
        metadata = json.loads(file.read_bytes())  # in whichever encoding an editor saved it
        client_id = metadata.get("client_id") if isinstance(metadata, dict) else None
        if not isinstance(client_id, str) or document_url(client_id) is None:
            raise _refused("client_id is not an HTTPS URL with a path")
        return _client(client_id, metadata)
    except (OSError, ValueError, OAuthError) as error:
        raise BadSetting(f"PINNED_CLIENTS: {file}: {error}") from error


class ClientDocuments:
    def __init__(self, settings: Settings, clock: Clock) -> None:
        files = sorted(settings.pinned_clients.glob("[!.]*")) if settings.pinned_clients else []
        self._pinned = {client.id: client for client in map(_pinned, filter(Path.is_file, files))}
        self._may_fetch = settings.client_documents
        self._kept: TLRUCache[str, Fetched] = TLRUCache(
            MAX_KEPT, lambda _, fetched, now: now + fetched.fresh_seconds, clock.now
        )

    def known(self, client_id: str) -> Client | None:
        kept = self._kept.get(client_id)
        return kept.client if kept else self._pinned.get(client_id)

    async def fetch(self, client_id: str) -> Client:
        if not self._may_fetch:
            raise _refused("this server fetches none. Remove the connector and add it again, so that it registers")
        fetched = self._kept[client_id] = await fetch_document(client_id)
        return fetched.client
