"""The metadata documents from which a client learns how to sign in (RFC 9728 and RFC 8414)."""

from starlette.responses import JSONResponse
from starlette.routing import Route

from tutor_actors.auth.clients import AUTH_METHODS, GRANT_TYPES
from tutor_actors.auth.tokens import SCOPE
from tutor_actors.config import Settings


def discovery_routes(settings: Settings) -> list[Route]:
    origin = settings.origin
    server = {
        "issuer": origin,
        "authorization_endpoint": f"{origin}/authorize",
        "token_endpoint": f"{origin}/token",
        "registration_endpoint": f"{origin}/register",
        "revocation_endpoint": f"{origin}/revoke",
        "scopes_supported": [SCOPE],
        "response_types_supported": ["code"],
        "response_modes_supported": ["query"],
        "grant_types_supported": GRANT_TYPES,
        "token_endpoint_auth_methods_supported": AUTH_METHODS,
        "revocation_endpoint_auth_methods_supported": AUTH_METHODS,
        "code_challenge_methods_supported": ["S256"],
        "authorization_response_iss_parameter_supported": True,
        "client_id_metadata_document_supported": settings.client_documents,
    }
    routes = []
    for suffix in ("", "/mcp", "/mcp/"):
        resource = {
            "resource": origin + suffix,
            "resource_name": "Tutor Actors",
            "authorization_servers": [origin],
            "scopes_supported": [SCOPE],
            "bearer_methods_supported": ["header"],
        }
        for path, document in (("oauth-protected-resource", resource), ("oauth-authorization-server", server)):
            routes.append(Route(f"/.well-known/{path}{suffix}", JSONResponse(document), methods=["GET"]))
    return routes
