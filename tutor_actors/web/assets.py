"""The files in `static/`. Their addresses carry a digest, so that a browser keeps each until it changes."""

from hashlib import sha256
from importlib.resources import files
from pathlib import PurePath

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml", ".png": "image/png"}


class Assets:
    def __init__(self) -> None:
        folder = files(__package__) / "static"
        self._bodies = {
            each.name: each.read_bytes() for each in folder.iterdir() if PurePath(each.name).suffix in _TYPES
        }
        self._digests = {name: sha256(body).hexdigest()[:10] for name, body in self._bodies.items()}

    def routes(self) -> list[Route]:
        return [Route("/static/{name}", self._serve)]

    def url(self, name: str) -> str:
        return f"/static/{name}?v={self._digests[name]}"

    async def _serve(self, request: Request) -> Response:
        name = request.path_params["name"]
        if name not in self._bodies:
            raise HTTPException(404)
        keep = "max-age=31536000, immutable" if request.query_params.get("v") == self._digests[name] else "no-cache"
        return Response(self._bodies[name], 200, {"Cache-Control": keep}, _TYPES[PurePath(name).suffix])
