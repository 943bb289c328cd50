"""A key in which `*` stands for any characters or none, as in Moodle's short answers. `\\*` is a star."""

import re

from tutor_actors.marking import characters

_STAR = re.compile(r"(?<!\\)\*")


def pieces(key: str) -> list[str]:
    """What stands around its wildcards."""
    return [piece.replace("\\*", "*") for piece in _STAR.split(key)]


def _plain(text: str, *, exact: bool) -> str:
    text = re.sub(r"\s+", " ", characters.folded(text))
    return text if exact else text.lower()


def _holds_in_order(wanted: list[str], text: str) -> bool:
    first, *middle, last = wanted
    at = len(first)
    for piece in middle:
        if (at := text.find(piece, at)) < 0:
            return False
        at += len(piece)
    return text.startswith(first) and text.endswith(last) and at <= len(text) - len(last)


def fits(key: str, answer: str, *, exact: bool) -> bool:
    """The key has a wildcard. Unless it is `exact`, case and a final stop do not count."""
    wanted, given = [_plain(piece, exact=exact) for piece in pieces(key)], _plain(answer, exact=exact).strip()
    return any(_holds_in_order(wanted, each) for each in {given, given if exact else given.rstrip(".!?")})


def shown(keys: tuple[str, ...]) -> str:
    """One with no wildcard, if there is one."""
    cut = list(map(pieces, keys))
    return "…".join(next((each for each in cut if len(each) == 1), cut[0]))
