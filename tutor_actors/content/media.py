"""The addresses of a course's pictures and sound.

A card's sandboxed frame and the app in a chat send no cookie, so the address itself says who may have the file.
All of a course's files are in one *folder*, so a name in a deck's HTML, CSS or script works as a relative address.

A study screen gets the folder from `Screens.media(course)`, and any other page from `media(course)` in its template.
A tool gets a file's bytes from `engine.media`: `find(call.account, course.media, name)`, and then `read`.
"""

import hmac
from base64 import urlsafe_b64encode
from collections.abc import Callable
from functools import partial
from urllib.parse import quote

from tutor_actors.storage.media_names import key_of, tidy

Folders = Callable[[str, float], str]  # of one account: from a course's `media` and the time, to its folder

PATH = "/media/"
PERIOD = 86_400  # an address stays the same for one, so that browsers can cache it, and then works for one more
# Nothing else is given a type, so a browser will not take it for a page.
_TYPES = {
    "image": "png apng gif webp avif bmp tiff jpeg jpg:jpeg jfif:jpeg tif:tiff svg:svg+xml ico:x-icon",
    "audio": "wav ogg flac aac mp3:mpeg oga:ogg opus:ogg spx:ogg m4a:mp4 weba:webm",
    "video": "mp4 webm mpeg mpg:mpeg m4v:mp4 ogv:ogg mov:quicktime mkv:x-matroska 3gp:3gpp",
    "font": "ttf otf woff woff2",
    "text": "css js:javascript mjs:javascript txt:plain",
    "application": "json wasm",
}
_BY_SUFFIX = {
    each.partition(":")[0]: f"{kind}/{each.rpartition(':')[2]}" for kind, row in _TYPES.items() for each in row.split()
}
UNKNOWN = "application/octet-stream"


def type_of(name: str) -> str:
    """Its media type, such as `image/png` or `audio/mpeg`."""
    return _BY_SUFFIX.get(key_of(name).rpartition(".")[2], UNKNOWN)


def address(folder: str, name: str) -> str:
    """`name` is as its author wrote it. Empty if the course has no files."""
    return folder and folder + quote(tidy(name), errors="replace")


class Links:
    def __init__(self, key: bytes, origin: str = "") -> None:
        """With no `origin`, the addresses are for this site's own pages."""
        self._key, self._origin = key, origin

    def _seal(self, claim: str) -> str:
        return urlsafe_b64encode(hmac.digest(self._key, claim.encode(errors="replace"), "sha256")[:18]).decode()

    def of(self, account: str) -> Folders:
        """By the account's id, which an imported `Learner` does not have."""
        return partial(self._folder, account)

    def _folder(self, learner: str, album: str, now: float) -> str:
        """It ends with a slash, and is empty if the course has no files."""
        if not album:
            return ""
        claim = f"{learner}.{album}.{int(now // PERIOD) + 2}"
        return f"{self._origin}{PATH}{claim}.{self._seal(claim)}/"

    def read(self, token: str, now: float) -> tuple[str, str, int] | None:
        """Of a folder's name: the learner, the album and the seconds that it has left."""
        claim, _, seal = token.rpartition(".")
        if not hmac.compare_digest(seal.encode(errors="replace"), self._seal(claim).encode()):
            return None
        learner, album, period = claim.rsplit(".", 2)
        return (learner, album, left) if (left := int(int(period) * PERIOD - now)) > 0 else None
