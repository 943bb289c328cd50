"""What a client may say about itself, and where its callbacks may lead."""

from contextlib import suppress
from typing import Any
from urllib.parse import SplitResult, urlsplit

from tutor_actors.auth.protocol import OAuthError
from tutor_actors.storage.grants import Client

CURSOR_CALLBACK = "cursor://anysphere.cursor-mcp/oauth/callback"
LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")
AUTH_METHODS = ("none", "client_secret_post", "client_secret_basic")
GRANT_TYPES = ("authorization_code", "refresh_token")
MAX_CALLBACKS = 20
MAX_NAME = 100


def plain_url(text: Any) -> SplitResult | None:
    """Only a URL that a browser and this parser cannot read differently."""
    if isinstance(text, str) and len(text) <= 2_000 and text.isascii() and text.isprintable():
        with suppress(ValueError):
            url = urlsplit(text)
            if url.hostname and url.port != 0 and not set(text) & set(" \\#") and not set(url.netloc) & set("@%"):
                return url
    return None


def is_callback(text: Any) -> bool:
    url = plain_url(text)
    if url is None:
        return False
    return url.scheme == "https" or (url.scheme == "http" and url.hostname in LOOPBACK_HOSTS) or text == CURSOR_CALLBACK


def _without_loopback_port(text: str) -> object:
    url = plain_url(text)
    if url and url.scheme == "http" and url.hostname in LOOPBACK_HOSTS:
        return url.hostname, url.path or "/", url.query
    return text


def is_registered(client: Client, callback: str) -> bool:
    """Exactly, but for a loopback port, which a native client picks anew each time (RFC 8252, 7.3)."""
    return _without_loopback_port(callback) in map(_without_loopback_port, client.redirect_uris)


def callbacks_of(metadata: dict[str, Any]) -> list[str]:
    """Those that we would redirect to. A client may list others too, such as `vscode://` (RFC 7591, 3.2.1)."""
    listed = metadata.get("redirect_uris")
    uris = list(filter(is_callback, listed)) if isinstance(listed, list) and len(listed) <= MAX_CALLBACKS else []
    if not uris:
        raise OAuthError(
            "invalid_redirect_uri",
            f"Send 1 to {MAX_CALLBACKS} redirect_uris, with one that is HTTPS or loopback HTTP "
            "and has no fragment or user name.",
        )
    return uris


def name_of(metadata: dict[str, Any]) -> str:
    """Without control characters, which could reorder the text around it on the consent page."""
    name = metadata.get("client_name")
    return "".join(filter(str.isprintable, name))[:MAX_NAME].strip() if isinstance(name, str) else ""
