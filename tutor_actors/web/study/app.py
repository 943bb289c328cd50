"""The app that a chat shows: one document, with the study page's own styles and script inside it."""

from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from tutor_actors.messages import CATALOGUES
from tutor_actors.version import NAME, VERSION

_TEXTS = ("title", "loading", "offline", "failed", "no_app", "not_opened", "open_page")


@cache
def document() -> str:
    static = files("tutor_actors.web") / "static"
    templates = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)
    return templates.get_template("app.html").render(
        static=lambda name: (static / name).read_text("utf-8"),
        texts={language: {key: each["study"][key] for key in _TEXTS} for language, each in CATALOGUES.items()},
        app_info={"name": NAME, "version": VERSION},
    )
