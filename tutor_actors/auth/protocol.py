"""What the OAuth endpoints share: errors as RFC 6749 shapes them, and the reading of parameters."""

from starlette.datastructures import ImmutableMultiDict
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

MAX_PARAMETER = 4_096


class OAuthError(Exception):
    def __init__(self, error: str, description: str, *, status: int = 400, wait_seconds: int = 0) -> None:
        super().__init__(description)
        self.error, self.status, self.wait_seconds = error, status, wait_seconds


def error_response(request: Request, error: Exception) -> Response:
    assert isinstance(error, OAuthError)
    headers = {"Retry-After": str(error.wait_seconds)} if error.wait_seconds else {}
    if error.status == 401:
        headers["WWW-Authenticate"] = 'Basic realm="tutor-actors"'
    return JSONResponse({"error": error.error, "error_description": str(error)}, error.status, headers)


def parameters(given: ImmutableMultiDict[str, object], resources: tuple[str, ...]) -> dict[str, str]:
    """Each at most once (RFC 6749, 3.1), but for `resource`, which is kept only if one is not among `resources`."""
    found: dict[str, str] = {}
    for name, value in given.multi_items():
        if not isinstance(value, str) or len(value) > MAX_PARAMETER or not value.isprintable():
            raise OAuthError("invalid_request", "A parameter is too long, or is not plain text.")
        if name in found and name != "resource":
            raise OAuthError("invalid_request", "A parameter is repeated.")
        if value and not (name == "resource" and value.rstrip("/").lower() in resources):
            found[name] = value
    return found
