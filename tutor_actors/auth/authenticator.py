"""Signing in and making accounts, and the limits on both.

Only failures count, so a class behind one address can all sign in. An account allows `AUTH_RATE_LIMIT` failures a
minute from anywhere, and an address five times that over all accounts.
"""

from collections.abc import Callable, Mapping
from functools import partial

from starlette.requests import Request

from tutor_actors.auth import passwords
from tutor_actors.auth.addresses import caller
from tutor_actors.auth.protocol import OAuthError
from tutor_actors.engine import Engine
from tutor_actors.errors import Refusal
from tutor_actors.limits import RateLimit
from tutor_actors.messages import Problem
from tutor_actors.storage.accounts import Account, normal_email, normal_login, readings, spellings, stored_login

SHARED_ADDRESS_FACTOR = 5


def _checked(text: str, normal: Callable[[str], str]) -> str:
    try:
        return normal(text)
    except Refusal:
        raise Problem("email" if normal is normal_email else "login", field="email") from None


class Authenticator:
    def __init__(self, engine: Engine) -> None:
        self._engine, limit = engine, engine.settings.auth_rate_limit
        self._by_account, self.token_failures = RateLimit(limit), RateLimit(limit)
        shared = partial(RateLimit, limit * SHARED_ADDRESS_FACTOR)
        self._by_address, self.registrations, self.fetches, self.wrong_codes = shared(), shared(), shared(), shared()

    def address(self, request: Request) -> str:
        peer = request.client.host if request.client else ""
        return caller(peer, request.headers.getlist("x-forwarded-for"), self._engine.settings.trusted_proxy_cidrs)

    def _take(self, limit: RateLimit, key: str) -> None:
        if wait := limit.take(key, self._engine.clock.now()):
            raise Problem("too_many", status=429, wait_seconds=wait)

    def count_client(self, request: Request, limit: RateLimit) -> None:
        if wait := limit.take(self.address(request), self._engine.clock.now()):
            text = f"Too many requests. Retry in {wait} seconds."
            raise OAuthError("temporarily_unavailable", text, status=429, wait_seconds=wait)

    async def sign_in(self, request: Request, email: str, password: str) -> Account:
        email, address = _checked(email, stored_login), self.address(request)
        guessed = min(spellings(readings(email)[-1]))
        if wait := self._by_account.wait_seconds(guessed, self._engine.clock.now()):
            raise Problem("too_many", status=429, wait_seconds=wait)  # and the rest of the class is not charged
        self._take(self._by_address, address)
        self._take(self._by_account, guessed)
        account = await self._engine.accounts.by_email(email)
        if not await passwords.check_password(password, account and account.password_hash) or account is None:
            raise Problem("wrong_password", field="password", status=401)
        self._by_address.give_back(address)
        self._by_account.give_back(guessed)
        if account.disabled:
            raise Problem("disabled", status=403)
        return account

    async def create(self, request: Request, email: str, password: str, invite: str, *, pupil: bool = False) -> Account:
        """A `pupil` has a class's code, which serves as their invitation, and may have a user name."""
        accounts, now = self._engine.accounts, self._engine.clock.now()
        registration = self._engine.settings.registration
        if registration == "closed":
            raise Problem("closed", status=403)
        registration = "open" if pupil else registration
        email = _checked(email, normal_login if pupil else normal_email)
        self._take(self._by_address, self.address(request))
        if registration == "invite" and not await accounts.is_invited(invite, now):
            raise Problem("invite", field="invite", status=403)
        # The address that stdio uses is kept for it, even before its first run.
        if email.endswith("@localhost"):
            raise Problem("taken", field="email", status=409)
        hashed = await passwords.hash_password(password)
        account = await accounts.create(
            email, now, password_hash=hashed, invite=invite if registration == "invite" else None
        )
        if account is None and await accounts.by_email(email):
            raise Problem("taken", field="email", status=409)
        if account is None:
            raise Problem("invite", field="invite", status=403)
        return account

    async def admit(self, request: Request, form: Mapping[str, str], *, creating: bool, pupil: bool = False) -> Account:
        if not creating:
            return await self.sign_in(request, form["email"], form["password"])
        try:
            return await self.create(request, form["email"], form["password"], form["invite"], pupil=pupil)
        except Problem as refused:
            if refused.key not in ("taken", "invite"):
                raise
            try:  # the form may have been sent twice, and the first has made the account and spent the invitation
                return await self.sign_in(request, form["email"], form["password"])
            except Problem as problem:
                raise (refused if problem.key == "wrong_password" else problem) from None
