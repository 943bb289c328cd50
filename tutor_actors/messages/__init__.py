"""Text that the server itself addresses to learners, from one catalogue a language."""

import re
import tomllib
from functools import lru_cache
from importlib.resources import files

CATALOGUES: dict[str, dict[str, dict[str, str]]] = {
    language: tomllib.loads((files(__name__) / f"{language}.toml").read_text("utf-8")) for language in ("en", "fr")
}
_FRENCH = re.compile(r"\s*(fr|fra|french|fran[cç]\W?ais)(\b|_)", re.IGNORECASE)


@lru_cache(maxsize=256)
def catalogue_for(language: str) -> str:
    """A profile's language is free text, such as `fr-CA` or `Français`. Any but French gets English."""
    return "fr" if _FRENCH.match(language) else "en"


def say(language: str, key: str, /, **values: object) -> str:
    section, name = key.split(".")
    return CATALOGUES[catalogue_for(language)][section][name].format(**values)
