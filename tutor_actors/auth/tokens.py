"""Bearer tokens: signed JWTs, checked against their grant once and then cached.

The cache is dropped whenever the store's count of revocations has moved, and is not trusted for more than a
second without looking at that count.
"""

import hmac
import math
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Any

import jwt

from tutor_actors.engine import Engine
from tutor_actors.errors import Unavailable
from tutor_actors.storage.accounts import Account, new_id
from tutor_actors.storage.batcher import Batcher
from tutor_actors.storage.grants import Grants

SCOPE = "learner"
# Made by `tutor-actors token`, which may not know the server's URL. The signing key is still this server's own.
OWN_AUDIENCE = "tutor-actors"
ACCESS_SECONDS = 3_600
OWN_TOKEN_SECONDS = 90 * 86_400
TRUST_SECONDS = 1.0
MAX_CACHED = 30_000


class Tokens:
    def __init__(self, engine: Engine) -> None:
        self._engine, self.key = engine, engine.settings.signing_key()
        self.now = engine.clock.now
        self.resource = f"{engine.settings.origin}/mcp"
        self.grants = Grants(engine.store)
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
                token,
                self.key,
                ["HS256"],
                audience=audiences,
                options={"verify_exp": False, "verify_iat": False, "require": ["exp"]},
            )
            if claims["exp"] > self._engine.clock.now():
                return claims
        return None

    def for_grant(self, learner: str, grant: str) -> str:
        issuer = self._engine.settings.origin
        return self.sign(self.resource, ACCESS_SECONDS, iss=issuer, sub=learner, grant=grant, scope=SCOPE, jti=new_id())

    async def for_accounts(self, accounts: Sequence[Account]) -> list[str]:
        """Long-lived tokens, each with a grant of its own so that it can be revoked alone."""
        now = self._engine.clock.now()
        grants = await self.grants.open_direct(accounts, now, expires_at=now + OWN_TOKEN_SECONDS)
        return [self.sign(OWN_AUDIENCE, OWN_TOKEN_SECONDS, sub=grant.learner, grant=grant.id) for grant in grants]

    def read_access(self, token: str | bytes) -> dict[str, Any] | None:
        claims = self.read(token, self.resource, OWN_AUDIENCE)
        return claims if claims and isinstance(claims.get("grant"), str) and "sub" in claims else None

    def mac(self, text: str) -> str:
        return hmac.new(self.key, text.encode(errors="replace"), "sha256").hexdigest()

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

    async def verify(self, authorization: bytes) -> str | None:
        """The learner whom an `Authorization` header names."""
        scheme, _, token = authorization.strip().partition(b" ")
        if scheme.lower() != b"bearer":
            return None

        async def check() -> tuple[str, float] | None:
            claims = self.read_access(token.strip())
            stands = claims and await self.grants.stands(claims["grant"], claims["sub"])
            return (claims["sub"], claims["exp"]) if claims and stands else None

        return await self.remembered(authorization, check)

    async def remembered(self, proof: bytes, check: Callable[[], Awaitable[tuple[str, float] | None]]) -> str | None:
        """`check` gives the learner and when their proof expires. It is asked again after any revocation."""
        await self._look.submit(None)
        entry = self._cache.get(proof)
        if entry and self._engine.clock.now() < entry[1]:
            return entry[0]
        revocations = self._revocations
        if (entry := await check()) is None:
            return None
        if len(self._cache) >= MAX_CACHED:
            self._cache = dict(list(self._cache.items())[MAX_CACHED // 4 :])
        if revocations == self._revocations and len(proof) < 1_000:
            self._cache[proof] = entry
        return entry[0]
