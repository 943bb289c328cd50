"""The settings page, and what its forms do."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response, StreamingResponse
from starlette.routing import Route

from tutor_actors.actions import profile as profiles
from tutor_actors.auth.authenticator import Authenticator
from tutor_actors.auth.passwords import hash_password
from tutor_actors.auth.tokens import Tokens
from tutor_actors.engine import Engine
from tutor_actors.exchange import exporting
from tutor_actors.inputs.parsing import parse
from tutor_actors.inputs.shapes import MAX_WINDOWS, ProfileFields
from tutor_actors.limits import RateLimit
from tutor_actors.messages import Problem, say
from tutor_actors.model.calendar import zone
from tutor_actors.model.records import Profile
from tutor_actors.storage.accounts import Account
from tutor_actors.teaching.nudging.windows import WEEKDAYS
from tutor_actors.teaching.refusals import Refused
from tutor_actors.web.pages import Pages, browser_language
from tutor_actors.web.sessions import Sessions

Form = Mapping[str, str]
TESTS_A_MINUTE = 5
_DONE = ("saved", "tested", "password", "revoked")
_FIELD_AT_FAULT = {"unknown_timezone": "timezone", "not_a_webhook": "webhook_url"}


def _windows(form: Form) -> list[dict[str, str]]:
    rows = ({name: form[f"{name}{row}"] for name in ("day", "start", "end")} for row in range(MAX_WINDOWS))
    return [row for row in rows if row["start"] or row["end"]]


def _preferences(form: Form) -> dict[str, Any]:
    return {
        "language": form["language"],
        "timezone": form["timezone"],
        "do_not_disturb": bool(form["do_not_disturb"]),
        "preferred_windows": _windows(form),
    }


class AccountPages:
    def __init__(
        self, engine: Engine, tokens: Tokens, authenticator: Authenticator, sessions: Sessions, pages: Pages
    ) -> None:
        self._engine, self._tokens, self._authenticator, self._sessions, self._pages = (
            engine,
            tokens,
            authenticator,
            sessions,
            pages,
        )
        self._tests, self._timezones = RateLimit(TESTS_A_MINUTE), sorted(profiles.timezones().values())
        self._actions = {
            "preferences": self._save_preferences,
            "webhook": self._save_webhook,
            "password": self._change_password,
            "revoke": self._revoke,
            "erase": self._erase,
        }

    def routes(self) -> list[Route]:
        return [
            Route("/settings", self.show),
            Route("/settings", self.submit, methods=["POST"]),
            Route("/export.json", self.export),
            Route("/export.csv", self.export),
        ]

    async def _profile(self, account: Account) -> tuple[Profile, bool]:
        """And whether Discord has refused its webhook."""
        return await self._engine.supervisor.ask(
            account.id, lambda ctx: (ctx.learner.profile, ctx.learner.outbox.webhook_died_at is not None)
        )

    async def _page(self, request: Request, account: Account, problem: Problem | None, typed: Form | None) -> Response:
        profile, webhook_died = await self._profile(account)
        windows = [{"day": w.day, "start": w.start, "end": w.end} for w in profile.preferred_windows]
        shown = {name: getattr(profile, name) for name in ("language", "timezone", "do_not_disturb")}
        grants = [
            (grant, f"{datetime.fromtimestamp(grant.created_at, zone(profile.timezone)):%Y-%m-%d}")
            for grant in await self._tokens.grants.of_learner(account.id, self._engine.clock.now())
        ]
        done = request.query_params.get("done")
        return self._pages.render(
            request,
            "settings.html",
            profile.language,
            account=account,
            email=account.email,
            problem=problem,
            preferences=_preferences(typed) if typed else shown | {"preferred_windows": windows},
            webhook_set=bool(profile.webhook),
            webhook_died=webhook_died,
            grants=grants,
            timezones=self._timezones,
            days=("daily", *WEEKDAYS),
            max_windows=MAX_WINDOWS,
            done=done if done in _DONE else None,
        )

    async def show(self, request: Request) -> Response:
        return await self._page(request, await self._sessions.account(request), None, None)

    async def submit(self, request: Request) -> Response:
        account = await self._sessions.account(request)
        form = await self._pages.form(request, account)
        if form["action"] not in self._actions:
            raise Problem("expired")
        try:
            outcome = await self._actions[form["action"]](request, account, form)
        except Problem as problem:
            return await self._page(request, account, problem, form if form["action"] == "preferences" else None)
        return RedirectResponse(f"/settings?done={outcome}", 303) if isinstance(outcome, str) else outcome

    async def _update(self, account: Account, fields: dict[str, Any]) -> None:
        try:
            change = parse(ProfileFields, fields).change()
            await self._engine.supervisor.ask(account.id, lambda ctx: profiles.update(ctx, change))
        except Refused as refused:
            field = _FIELD_AT_FAULT.get(refused.code) or refused.facts["field"]
            raise Problem("too_long" if field == "language" else field) from refused

    async def _save_preferences(self, request: Request, account: Account, form: Form) -> str | Response:
        await self._update(account, _preferences(form))
        return "saved"

    async def _save_webhook(self, request: Request, account: Account, form: Form) -> str | Response:
        await self._update(
            account, {"webhook_url": profiles.NO_WEBHOOK if form["then"] == "remove" else form["webhook_url"]}
        )
        if form["then"] != "test":
            return "saved"
        profile, _ = await self._profile(account)
        if not profile.webhook:
            raise Problem("webhook_url")
        if wait := self._tests.take(account.id, self._engine.clock.now()):
            raise Problem("too_many", status=429, wait_seconds=wait)
        language = profile.language or browser_language(request)
        section = say(language, "title.test"), say(language, "nudge.test")
        outcome, _ = await self._engine.nudge_sender.discord.send(profile.webhook, [section])
        if outcome != "sent":
            raise Problem("discord_busy" if outcome == "retry" else "discord_refused", status=409)
        return "tested"

    async def _change_password(self, request: Request, account: Account, form: Form) -> str | Response:
        await self._authenticator.sign_in(request, account.email, form["password"])
        await self._engine.accounts.set_password(account.id, await hash_password(form["new_password"]))
        self._tokens.forget()
        return self._sessions.signed_in(await self._engine.accounts.require(account.email), "/settings?done=password")

    async def _revoke(self, request: Request, account: Account, form: Form) -> str | Response:
        for grant in await self._tokens.grants.of_learner(account.id, self._engine.clock.now()):
            if grant.id == form["grant"]:
                await self._tokens.grants.revoke(grant.id)
                self._tokens.forget()
                return "revoked"
        raise Problem("no_grant", status=404)

    async def _erase(self, request: Request, account: Account, form: Form) -> str | Response:
        if not form["sure"]:
            raise Problem("not_sure")
        await self._authenticator.sign_in(request, account.email, form["password"])
        await self._engine.accounts.erase(account.id)
        self._tokens.forget()
        return self._sessions.signed_out(request)

    async def export(self, request: Request) -> Response:
        account, library = await self._sessions.account(request), self._engine.library
        if request.url.path.endswith(".csv"):
            body, kind, name = exporting.answers_csv(library, account), "text/csv", "answers.csv"
        else:
            without_password = account._replace(password_hash=None)
            body, kind, name = exporting.everything(library, without_password), "application/json", "learner.json"
        return StreamingResponse(body, 200, {"Content-Disposition": f'attachment; filename="{name}"'}, kind)
