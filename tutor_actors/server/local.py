"""The pages of one learner who studies over stdio: on loopback only, and opened by a link in place of a password."""

import base64
import hmac
import socket
import zlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from tutor_actors.auth.tokens import Tokens
from tutor_actors.config import Settings
from tutor_actors.content import media
from tutor_actors.engine import Engine
from tutor_actors.server.http import HttpServer
from tutor_actors.server.site import open_site
from tutor_actors.storage.accounts import Account
from tutor_actors.web import failures
from tutor_actors.web.pages import Pages, local_path
from tutor_actors.web.sessions import Sessions

HOST = "127.0.0.1"
PORTS = range(20_000, 30_000)  # below those that systems hand out
_OPEN = ("/static/", "/manifest.webmanifest", media.PATH)


def _listen(settings: Settings, learner: str) -> socket.socket:
    """On the same port each time, so that a bookmark works. If another client's process has it, on any other."""
    name = f"{settings.database_url or settings.db_path.resolve()} {learner}"
    with suppress(OSError):
        return socket.create_server((HOST, PORTS[zlib.crc32(name.encode(errors="replace")) % len(PORTS)]))
    return socket.create_server((HOST, 0))


def _move_to(listener: socket.socket, engine: Engine) -> None:
    """The pages get a key of their own, so that their sessions are worth nothing on a server that shares the data."""
    given, origin = engine.settings, f"http://{HOST}:{listener.getsockname()[1]}"
    secret = base64.b64encode(given.own_key("local")).decode()
    engine.settings = given.model_copy(update={"base_url": origin, "jwt_secret": secret})
    engine.nudge_sender.origin = given.base_url or origin


class _Gate:
    def __init__(self, engine: Engine, tokens: Tokens, account: Account, site: ASGIApp) -> None:
        self._origin, self._account, self._site = engine.settings.origin, account, site
        self._pages = Pages(engine.settings, tokens)
        self._sessions = Sessions(engine, tokens, self._pages)
        self.key = tokens.mac(f"link {account.id} {account.generation}")[:24]

    async def _answer(self, request: Request) -> Response | None:
        if f"http://{request.headers.get('host')}" != self._origin:
            return failures.wrong_host(request, self._origin)
        path, query = request.url.path, dict(request.query_params)
        if hmac.compare_digest(query.pop("key", "").encode(), self.key.encode()):
            onward = local_path(f"{path}?{urlencode(query)}".removesuffix("?"))
            return self._sessions.begin(self._pages.redirect(onward), self._account)
        if path.startswith(_OPEN) or (
            (visitor := await self._sessions.visitor(request)) and visitor.id == self._account.id
        ):
            return None
        return self._pages.render(request, "local.html", account=None, status=403)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (await self._answer(Request(scope)) or self._site)(scope, receive, send)


@asynccontextmanager
async def serving(engine: Engine, account: Account) -> AsyncIterator[str]:
    """Gives the key that the learner's links carry. From here on, the engine's settings have the pages' address."""
    with _listen(engine.settings, account.id) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        _move_to(listener, engine)
        tokens = Tokens(engine)
        tokens.resource = ""  # no assistant connects here, so the pages offer no address for one
        async with open_site(engine, tokens, None) as site:
            gate = _Gate(engine, tokens, account, site)
            async with HttpServer().running(gate, listener):
                yield gate.key
