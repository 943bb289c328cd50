"""The app that a chat shows: one document, with the study page's own styles and script inside it."""

import hashlib
import re
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from tutor_actors.messages import CATALOGUES
from tutor_actors.version import NAME, VERSION
from tutor_actors.web.study import card_frames

_TEXTS = ("title", "loading", "offline", "failed", "no_app", "not_opened", "open_page", "copy_link")
_ANY_VERSION = re.compile(r"ui://tutor-actors/practice(-[0-9a-f]{12})?\.html")


@cache
def document(origin: str) -> str:
    """Hosts cache it, so it holds nothing of a learner's. Its link serves where a host tells the app nothing."""
    static = files("tutor_actors.web") / "static"
    templates = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)
    return templates.get_template("app.html").render(
        static=lambda name: (static / name).read_text("utf-8"),
        texts={language: {key: each["study"][key] for key in _TEXTS} for language, each in CATALOGUES.items()},
        card_holder=card_frames.holder(),
        link=f"{origin}/study",
        app_info={"name": NAME, "version": VERSION},
    )


@cache
def uri() -> str:
    """It changes with the document, because some hosts never read the same URI again."""
    return f"ui://tutor-actors/practice-{hashlib.sha256(document('').encode()).hexdigest()[:12]}.html"


def is_at(asked: str) -> bool:
    """A host may have kept the list of tools from another version."""
    return _ANY_VERSION.fullmatch(asked) is not None
