"""Signing in to the pages. A session is a signed cookie, which a new password or a disabling ends."""

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from tutor_actors.auth.authenticator import Authenticator
from tutor_actors.auth.tokens import Tokens
from tutor_actors.engine import Engine
from tutor_actors.messages import Problem
from tutor_actors.storage.accounts import Account
from tutor_actors.web.pages import Pages

SESSION_SECONDS = 14 * 86_400
_AUDIENCE = "pages"


class SignedOut(Exception):
    pass


class Sessions:
    def __init__(self, engine: Engine, tokens: Tokens, authenticator: Authenticator, pages: Pages) -> None:
        self._accounts, self._tokens, self._authenticator, self._pages = engine.accounts, tokens, authenticator, pages

    def routes(self) -> list[Route]:
        return [
            Route("/signin", self.enter, methods=["GET", "POST"]),
            Route("/create", self.enter, methods=["GET", "POST"]),
            Route("/signout", self.leave, methods=["POST"]),
        ]

    async def account(self, request: Request) -> Account:
        claims = self._tokens.read(self._pages.cookie(request, "session"), _AUDIENCE)
        account = claims and await self._accounts.by_id(claims["sub"])
        if not claims or not account or account.disabled or account.generation != claims["generation"]:
            raise SignedOut
        return account

    def signed_out(self, request: Request, error: object = None) -> Response:
        response = RedirectResponse("/signin", 303)
        self._pages.set_cookie(response, "session", "", 0)
        return response

    def signed_in(self, account: Account, destination: str) -> Response:
        response = RedirectResponse(destination, 303)
        cookie = self._tokens.sign(_AUDIENCE, SESSION_SECONDS, sub=account.id, generation=account.generation)
        self._pages.set_cookie(response, "session", cookie, SESSION_SECONDS)
        return response

    async def enter(self, request: Request) -> Response:
        if request.method != "POST":
            return self._page(request, creating=request.url.path == "/create")
        form = await self._pages.form(request)
        try:
            return self.signed_in(await self._authenticator.admit(request, form, creating=bool(form["creating"])), "/")
        except Problem as problem:
            return self._page(request, creating=bool(form["creating"]), problem=problem, typed=form)

    def _page(self, request: Request, *, creating: bool, **values: object) -> Response:
        action, other = ("/create", "/signin") if creating else ("/signin", "/create")
        return self._pages.door(request, action, other, creating=creating, **values)

    async def leave(self, request: Request) -> Response:
        try:
            account = await self.account(request)
        except SignedOut:
            account = None
        await self._pages.form(request, account)
        return self.signed_out(request)
