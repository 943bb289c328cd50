"""Which of a course's files an author means by a name.

Decks are made on systems that ignore case, Markdown may percent-encode a name, and Obsidian leaves out its folder.
"""

import unicodedata
from collections.abc import Iterable
from itertools import takewhile
from urllib.parse import unquote


def tidy(written: str) -> str:
    """As a path with no way out of its folder."""
    steps = unicodedata.normalize("NFC", written.strip()).replace("\\", "/").split("/")
    return "/".join(step for step in steps if step not in ("", ".", ".."))


def _loose(name: str) -> list[str]:
    return tidy(unquote(name)).casefold().split("/")[::-1]


def key_of(name: str) -> str:
    """The same for all the names that might mean one file."""
    return _loose(name)[0].replace("\0", "")


def closest(written: str, names: Iterable[str]) -> str:
    """Of names that have its key."""
    exact, steps = tidy(written), _loose(written)

    def distance(name: str) -> tuple[bool, int, int, str]:
        shared = takewhile(lambda pair: pair[0] == pair[1], zip(steps, _loose(name), strict=False))
        return name != exact, -len(list(shared)), len(name), name

    return min(names, key=distance)
