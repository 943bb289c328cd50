"""Rendering pages in the reader's language, and reading their forms with protection from CSRF."""

import asyncio
import hmac
import secrets
from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from tutor_actors.auth.tokens import Tokens
from tutor_actors.config import Settings
from tutor_actors.errors import Unavailable
from tutor_actors.history import BESIDE_CALLS
from tutor_actors.messages import CATALOGUES, Problem, catalogue_for, say
from tutor_actors.storage.accounts import Account

PIECES_A_SLICE = 1_000  # of a template's output: about a millisecond


def browser_language(request: Request) -> str:
    """Browsers list languages in order of preference."""
    tags = (part.strip()[:2].lower() for part in request.headers.get("accept-language", "").split(","))
    return next((tag for tag in tags if tag in CATALOGUES), "en")


class Pages:
    def __init__(self, settings: Settings, tokens: Tokens) -> None:
        self._settings, self._tokens = settings, tokens
        self._secure = settings.origin.startswith("https:")
        self._templates = Environment(
            loader=PackageLoader(__package__),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        for name in self._templates.list_templates(["html"]):
            self._templates.get_template(name)  # compiling takes too long to do between calls

    def routes(self) -> list[Route]:
        css = (files(__package__) / "templates" / "style.css").read_bytes()

        async def style(request: Request) -> Response:
            return Response(css, media_type="text/css", headers={"Cache-Control": "max-age=600"})

        return [Route("/style.css", style)]

    def cookie(self, request: Request, name: str) -> str:
        return request.cookies.get(self._cookie_name(name), "")

    def set_cookie(self, response: Response, name: str, value: str, seconds: int | None = None) -> None:
        response.set_cookie(self._cookie_name(name), value, seconds, secure=self._secure, httponly=True, samesite="lax")

    def _cookie_name(self, name: str) -> str:
        return f"{'__Host-' if self._secure else ''}tutor_{name}"

    def _csrf(self, seed: str, owner: Account | None) -> str:
        """Tied to the browser and, once signed in, to the account: a form left open must not act on the next one."""
        return self._tokens.mac(f"csrf {seed} {owner.id}" if owner else f"csrf {seed}")

    async def form(self, request: Request, owner: Account | None = None) -> Mapping[str, str]:
        """A field that was not sent is empty."""
        async with request.form(max_files=0) as posted:
            form = defaultdict(str, {name: str(value) for name, value in posted.items()})
        seed, origin = self.cookie(request, "csrf"), request.headers.get("origin")
        ours = origin in (None, self._settings.origin, f"http://{request.headers.get('host')}")
        expected = self._csrf(seed, owner).encode()
        if not (ours and seed and hmac.compare_digest(form["csrf"].encode(errors="replace"), expected)):
            raise Problem("other_account" if owner and ours and seed else "expired", status=403)
        return form

    def _context(self, request: Request, language: str, values: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        seed = self.cookie(request, "csrf") or secrets.token_urlsafe(24)
        language = catalogue_for(language) if language else browser_language(request)
        common = {"t": partial(say, language), "language": language, "csrf": self._csrf(seed, values.get("account"))}
        return seed, {"account": None, "problem": None, **common, **values}

    def _respond(self, html: str, seed: str, status: int, wait_seconds: int = 0) -> Response:
        response = HTMLResponse(html, status, {"Retry-After": str(wait_seconds)} if wait_seconds else None)
        self.set_cookie(response, "csrf", seed)
        return response

    def render(self, request: Request, template: str, language: str = "", /, **values: Any) -> Response:
        seed, context = self._context(request, language, values)
        html, problem = self._templates.get_template(template).render(context), context["problem"]
        return self._respond(html, seed, *((problem.status, problem.wait_seconds) if problem else (200, 0)))

    async def render_in_slices(self, request: Request, template: str, language: str, /, **values: Any) -> Response:
        seed, context = self._context(request, language, values)
        pieces = []
        for piece in self._templates.get_template(template).generate(context):
            pieces.append(piece)
            if len(pieces) % PIECES_A_SLICE == 0:
                await asyncio.sleep(BESIDE_CALLS)
        return self._respond("".join(pieces), seed, 200)

    def door(self, request: Request, action: str, other: str, *, creating: bool, **values: Any) -> Response:
        """The sign-in page, or the one that makes an account. `other` leads from each to the other."""
        registration = self._settings.registration
        defaults = {"consent": None, "pending": "", "typed": {"invite": request.query_params.get("invite", "")}}
        return self.render(
            request,
            "door.html",
            action=action,
            other=other,
            creating=creating and registration != "closed",
            registration=registration,
            **defaults | values,
        )

    def failure(self, request: Request, text: str, status: int, wait_seconds: int = 0) -> Response:
        seed, context = self._context(request, "", {"text": text})
        return self._respond(self._templates.get_template("failure.html").render(context), seed, status, wait_seconds)

    def refusal(self, request: Request, error: Exception) -> Response:
        if isinstance(error, Unavailable):
            error = Problem("unavailable", status=503, wait_seconds=5)
        if isinstance(error, Problem):
            return self.failure(request, error.text(browser_language(request)), error.status, error.wait_seconds)
        return self.failure(request, str(error), 409)
