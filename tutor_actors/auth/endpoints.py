"""The endpoints that clients call directly: `/register`, `/token` and `/revoke`.

A refresh token is its grant's id, its number, and a MAC of both. So none is stored, a parallel refresh can be given
the same successor on any node, and the reuse of any older one is recognised.
"""

import base64
import hashlib
import hmac
import re
import secrets
from urllib.parse import unquote_plus

import orjson
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from tutor_actors.auth.authenticator import Authenticator
from tutor_actors.auth.client_documents import document_url
from tutor_actors.auth.clients import AUTH_METHODS, GRANT_TYPES, callbacks_of, name_of
from tutor_actors.auth.protocol import OAuthError, parameters
from tutor_actors.auth.tokens import ACCESS_SECONDS, SCOPE, Tokens
from tutor_actors.engine import Engine
from tutor_actors.model.calendar import age
from tutor_actors.storage.accounts import digest, new_id
from tutor_actors.storage.grants import Client, Grant

REFRESH_SECONDS = 90 * 86_400  # from the last use
REPEAT_SECONDS = 60
_VERIFIER = re.compile(r"[\w.~-]{43,128}", re.ASCII)
_REFRESH_TOKEN = re.compile(r"([\w-]{22})\.(\d{1,9})\.[0-9a-f]{64}", re.ASCII)


def _basic_credentials(request: Request) -> tuple[str, str] | None:
    scheme, _, encoded = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "basic":
        return None
    try:
        client_id, _, secret = base64.b64decode(encoded).decode().partition(":")
    except ValueError:
        return "", ""
    return "".join(filter(str.isprintable, unquote_plus(client_id))), unquote_plus(secret)


def _required(form: dict[str, str], name: str) -> str:
    if name not in form:
        raise OAuthError("invalid_request", f"{name} is required, in a form-encoded body.")
    return form[name]


class Endpoints:
    def __init__(self, engine: Engine, tokens: Tokens, authenticator: Authenticator) -> None:
        self._tokens, self._grants, self._now = tokens, tokens.grants, engine.clock.now
        self._authenticator = authenticator
        self._resources = (engine.settings.origin, tokens.resource)

    def routes(self) -> list[Route]:
        return [
            Route(f"/{serve.__name__}", serve, methods=["POST"]) for serve in (self.register, self.token, self.revoke)
        ]

    async def register(self, request: Request) -> Response:
        self._authenticator.count_client(request, self._authenticator.registrations)
        try:
            metadata = orjson.loads(await request.body())
        except orjson.JSONDecodeError:
            metadata = None
        if not isinstance(metadata, dict):
            raise OAuthError("invalid_client_metadata", "Send a JSON object.")
        method = metadata.get("token_endpoint_auth_method") or "client_secret_basic"
        if method not in AUTH_METHODS:
            raise OAuthError(
                "invalid_client_metadata", f"token_endpoint_auth_method: one of {', '.join(AUTH_METHODS)}."
            )
        secret = None if method == "none" else secrets.token_urlsafe(32)
        client = Client(new_id(), name_of(metadata), callbacks_of(metadata), method, secret and digest(secret))
        await self._grants.register(client, self._now())
        stored = {
            "client_id": client.id,
            "client_id_issued_at": int(self._now()),
            "redirect_uris": client.redirect_uris,
            "token_endpoint_auth_method": method,
            "grant_types": GRANT_TYPES,
            "response_types": ["code"],
            "scope": SCOPE,
            **({"client_name": client.name} if client.name else {}),
            **({"client_secret": secret, "client_secret_expires_at": 0} if secret else {}),
        }
        return JSONResponse(stored, 201)

    async def _form(self, request: Request) -> dict[str, str]:
        async with request.form() as form:
            return parameters(form, self._resources)

    async def _client_id(self, request: Request, form: dict[str, str]) -> str:
        """A secret is accepted in the header or the body, whichever the client registered."""
        client_id, secret = _basic_credentials(request) or (form.get("client_id", ""), form.get("client_secret", ""))
        if form.get("client_id", client_id) == client_id:
            if document_url(client_id):
                return client_id
            client = await self._grants.client(client_id)
            if client and (client.secret_hash is None or hmac.compare_digest(client.secret_hash, digest(secret))):
                return client_id
        raise OAuthError("invalid_client", "Unknown client, or a wrong secret. Register again.", status=401)

    def _refresh_token(self, grant: Grant, number: int) -> str:
        return f"{grant.id}.{number}.{self._tokens.mac(f'refresh {grant.id} {number} {grant.code_hash}')}"

    async def _of_refresh_token(self, token: str) -> tuple[Grant | None, int]:
        match = _REFRESH_TOKEN.fullmatch(token)
        grant = await self._grants.by_id(match[1]) if match else None
        if match and grant and hmac.compare_digest(token, self._refresh_token(grant, int(match[2]))):
            return grant, int(match[2])
        return None, 0

    async def _revoke(self, grant: Grant) -> None:
        await self._grants.revoke(grant.id)
        self._tokens.forget()

    async def _rotate(self, grant: Grant) -> bool:
        return await self._grants.rotate(grant, self._now(), expires_at=self._now() + REFRESH_SECONDS)

    async def _redeem_code(self, request: Request, form: dict[str, str], client_id: str) -> tuple[Grant, int]:
        grant, verifier = await self._grants.by_code(_required(form, "code")), _required(form, "code_verifier")
        if grant is None or grant.client != client_id or grant.expires_at <= self._now():
            raise OAuthError("invalid_grant", "The code is unknown, expired or another client's.")
        if form.get("redirect_uri", "") != grant.redirect_uri and grant.redirect_uri:
            raise OAuthError("invalid_grant", "redirect_uri is not the one that the code was sent to.")
        challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).rstrip(b"=").decode()
        if not _VERIFIER.fullmatch(verifier) or not hmac.compare_digest(challenge, grant.challenge):
            raise OAuthError("invalid_grant", "code_verifier does not match the challenge.")
        if grant.rotations or not await self._rotate(grant):
            await self._revoke(grant)
            raise OAuthError("invalid_grant", "The code was already used, so its tokens are revoked. Sign in again.")
        if await self._grants.approve(client_id):  # a registration that a learner went on to approve was no abuse
            self._authenticator.registrations.give_back(self._authenticator.address(request))
        return grant, 1

    async def _refresh(self, form: dict[str, str], client_id: str) -> tuple[Grant, int]:
        grant, number = await self._of_refresh_token(_required(form, "refresh_token"))
        if grant is None or grant.client != client_id or grant.expires_at <= self._now():
            raise OAuthError("invalid_grant", "The refresh token is expired, revoked or another client's.")
        if number == grant.rotations:
            await self._rotate(grant)  # or a parallel request has, with the same result
        elif number != grant.rotations - 1 or age(grant.rotated_at, self._now()) > REPEAT_SECONDS:
            await self._revoke(grant)
            raise OAuthError("invalid_grant", "The refresh token was already used, so its grant is revoked.")
        return grant, number + 1

    async def _exchange(self, request: Request) -> tuple[Grant, int]:
        form = await self._form(request)
        if _required(form, "grant_type") not in GRANT_TYPES:
            raise OAuthError("unsupported_grant_type", f"grant_type: {' or '.join(GRANT_TYPES)}.")
        client_id = await self._client_id(request, form)
        if "resource" in form:
            raise OAuthError("invalid_target", f"resource: {self._tokens.resource}.")
        if form["grant_type"] == "refresh_token":
            return await self._refresh(form, client_id)
        return await self._redeem_code(request, form, client_id)

    async def token(self, request: Request) -> Response:
        """Hosted clients share addresses, so one's failures must not stop another's good request."""
        try:
            grant, number = await self._exchange(request)
        except OAuthError:
            self._authenticator.count_client(request, self._authenticator.token_failures)
            raise
        return JSONResponse(
            {
                "access_token": self._tokens.for_grant(grant.learner, grant.id),
                "token_type": "Bearer",
                "expires_in": ACCESS_SECONDS,
                "refresh_token": self._refresh_token(grant, number),
                "scope": SCOPE,
            }
        )

    async def revoke(self, request: Request) -> Response:
        """RFC 7009. A token from the command line has no client: whoever holds it may revoke it."""
        form = await self._form(request)
        token = _required(form, "token")
        claims = self._tokens.read_access(token)
        grant = await self._grants.by_id(claims["grant"]) if claims else (await self._of_refresh_token(token))[0]
        direct = grant is not None and not grant.client
        client_id = "" if direct else await self._client_id(request, form)
        if grant and grant.client != client_id:
            raise OAuthError("invalid_grant", "The token is another client's.")
        if grant:
            await self._revoke(grant)
        return JSONResponse({})
