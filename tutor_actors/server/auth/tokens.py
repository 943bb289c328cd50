"""Bearer tokens: signed JWTs, checked against their account once and then cached.

The cache is dropped whenever the store's count of revocations has moved, and is not trusted for more than a
second without looking at that count.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import jwt

from tutor_actors.errors import Unavailable
from tutor_actors.server.engine import Engine
from tutor_actors.storage.accounts import Account, new_id
from tutor_actors.storage.batcher import Batcher

SCOPE = "learner"
# Made by `tutor-actors token`, which may not know the server's URL. The signing key is still this server's own.
OWN_AUDIENCE = "tutor-actors"
OWN_TOKEN_SECONDS = 90 * 86_400
TRUST_SECONDS = 1.0
MAX_CACHED = 30_000


class Tokens:
    def __init__(self, engine: Engine) -> None:
        self._engine, self.key = engine, engine.settings.signing_key()
        self.resource = f"{engine.settings.origin}/mcp"
        self._cache: dict[bytes, tuple[str, float]] = {}
        self._revocations, self._looked_at = -1, -math.inf
        self._look = Batcher(self._look_for_revocations, limit=1_000_000)

    def sign(self, audience: str, seconds: float, **claims: Any) -> str:
        now = int(self._engine.clock.now())
        return jwt.encode({"aud": audience, "iat": now, "exp": now + int(seconds), **claims}, self.key, "HS256")

    def read(self, token: str | bytes, *audiences: str) -> dict[str, Any] | None:
        """The claims, if it is ours and has not expired."""
        with suppress(jwt.InvalidTokenError, UnicodeError):
            claims = jwt.decode(
                token, self.key, ["HS256"], audience=audiences,
                options={"verify_exp": False, "verify_iat": False, "require": ["exp"]},
            )  # fmt: skip
            if claims["exp"] > self._engine.clock.now():
                return claims
        return None

    def for_account(self, account: Account) -> str:
        return self.sign(OWN_AUDIENCE, OWN_TOKEN_SECONDS, sub=account.id, gen=account.generation)

    def for_grant(self, account: Account, grant: str, seconds: float) -> str:
        claims = {"sub": account.id, "gen": account.generation, "grant": grant, "scope": SCOPE, "jti": new_id()}
        return self.sign(self.resource, seconds, iss=self._engine.settings.origin, **claims)

    def cached(self, authorization: bytes, now: float) -> str | None:
        entry = self._cache.get(authorization)
        return entry[0] if entry and now < entry[1] and 0 <= now - self._looked_at < TRUST_SECONDS else None

    def forget(self) -> None:
        """After a revocation by this process, which then need not wait to notice it."""
        self._looked_at = -math.inf

    async def _look_for_revocations(self, callers: Sequence[None]) -> Sequence[None]:
        now = self._engine.clock.now()
        if not 0 <= now - self._looked_at < TRUST_SECONDS:
            with suppress(Unavailable):  # then the tool call fails too, and says to retry
                revocations = await self._engine.accounts.revocations()
                if revocations != self._revocations:
                    self._revocations = revocations
                    self._cache.clear()
            self._looked_at = now
        return callers

    async def holder(self, claims: dict[str, Any] | None) -> Account | None:
        """The account that a token's claims still stand for."""
        if claims is None or not isinstance(claims.get("sub"), str):
            return None
        account = await self._engine.accounts.by_id(claims["sub"])
        if account is None or account.disabled or account.generation != claims.get("gen"):
            return None
        if "grant" in claims and not await self._engine.store.query(
            "SELECT 1 FROM grants WHERE id = $1", claims["grant"]
        ):
            return None
        return account

    async def verify(self, authorization: bytes) -> str | None:
        """The learner whom an `Authorization` header names."""
        scheme, _, token = authorization.strip().partition(b" ")
        if scheme.lower() != b"bearer":
            return None
        await self._look.submit(None)
        entry = self._cache.get(authorization)
        if entry and self._engine.clock.now() < entry[1]:
            return entry[0]
        revocations, claims = self._revocations, self.read(token.strip(), self.resource, OWN_AUDIENCE)
        account = await self.holder(claims)
        if account is None or claims is None:
            return None
        if len(self._cache) >= MAX_CACHED:
            self._cache = dict(list(self._cache.items())[MAX_CACHED // 4 :])
        if revocations == self._revocations and len(authorization) < 1_000:
            self._cache[authorization] = account.id, claims["exp"]
        return account.id
