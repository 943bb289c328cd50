"""A URL written for libpq, as hosting services give them, in asyncpg's terms.

asyncpg sends the server every parameter that it does not know itself, and the server refuses those meant for a client.
"""

import ssl
from typing import Any
from urllib.parse import parse_qsl, urlencode

from tutor_actors.storage.store import NotOurs

# Every statement has a timeout of its own, so keepalives add nothing. The second line's are for other drivers.
_UNUSED = {
    *("keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count", "tcp_user_timeout"),
    *("pgbouncer", "connection_limit", "pool_timeout", "supa", "uselibpqcompat"),
    *("fallback_application_name", "load_balance_hosts", "sslcompression", "sslsni"),
}


def _system_roots(options: dict[str, str]) -> ssl.SSLContext:
    context = ssl.create_default_context()
    if "sslcert" in options:
        context.load_cert_chain(options["sslcert"], options.get("sslkey"), options.get("sslpassword"))
    return context


def connection_arguments(url: str, *, timeout_seconds: float) -> dict[str, Any]:
    address, _, query = url.partition("?")
    options = {name: value for name, value in parse_qsl(query, strict_parsing=bool(query)) if name not in _UNUSED}
    seconds = options.pop("connect_timeout", "0")
    if not seconds.removeprefix("-").isdecimal():
        raise NotOurs("DATABASE_URL: connect_timeout is a whole number of seconds.")
    if options.pop("gssencmode", "") == "require":
        raise NotOurs("DATABASE_URL: gssencmode=require is not supported. Use sslmode=verify-full.")
    arguments: dict[str, Any] = {"timeout": int(seconds) if int(seconds) > 0 else timeout_seconds}
    # asyncpg cannot bind channels. Checking the certificate stops the same attack, by someone in the middle.
    if options.pop("channel_binding", "") == "require":
        options = {"sslrootcert": "system"} | options | {"sslmode": "verify-full"}
    if options.get("sslrootcert") == "system":
        arguments["ssl"] = _system_roots(options)
    return arguments | {"dsn": f"{address}?{urlencode(options)}"}
