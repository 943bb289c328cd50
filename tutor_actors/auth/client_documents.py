"""Client-ID metadata documents: a client whose id is an HTTPS URL describes itself there.

Anyone can make the server fetch one. So the name is resolved once, every address must be public, the connection
goes to that very address, and no redirect or proxy is followed.
"""

import asyncio
import socket
import ssl
from collections.abc import Callable
from urllib.parse import SplitResult

import httpx2
import orjson

from tutor_actors.auth.addresses import is_public
from tutor_actors.auth.clients import callbacks_of, name_of, plain_url
from tutor_actors.auth.protocol import OAuthError
from tutor_actors.storage.grants import Client

MAX_BYTES = 16_384
TIMEOUT_SECONDS = 5.0


def _refused(reason: str) -> OAuthError:
    return OAuthError("invalid_client", f"The client's metadata document cannot be used: {reason}.")


def document_url(client_id: str) -> SplitResult | None:
    url = plain_url(client_id)
    if url and url.scheme == "https" and url.path.strip("/") and not {".", ".."} & set(url.path.split("/")):
        return url
    return None


async def _download(url: SplitResult, may_dial: Callable[[str], bool], tls: ssl.SSLContext) -> bytes:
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
            raise _refused(f"it answered {response.status_code}")
        async for chunk in response.aiter_raw():
            body += chunk
            if len(body) > MAX_BYTES:
                raise _refused(f"it is over {MAX_BYTES} bytes")
    return body


async def fetch_client(
    client_id: str, *, may_dial: Callable[[str], bool] = is_public, tls: ssl.SSLContext | None = None
) -> Client:
    url = document_url(client_id)
    if url is None:
        raise _refused("client_id is not an HTTPS URL with a path")
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            body = await _download(url, may_dial, tls or await asyncio.to_thread(httpx2.create_ssl_context))
        metadata = orjson.loads(body)
    except (OSError, ValueError, httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise _refused("it could not be fetched as JSON") from error
    if not isinstance(metadata, dict) or metadata.get("client_id") != client_id:
        raise _refused("its client_id is not its own URL")
    offered = metadata.get("token_endpoint_auth_methods_supported")
    if metadata.get("token_endpoint_auth_method", "none") != "none" and not (
        isinstance(offered, list) and "none" in offered
    ):
        raise _refused("it does not support the authentication method none")
    return Client(client_id, name_of(metadata), callbacks_of(metadata))
