"""Showing where an answer differs from its key."""

import re
import unicodedata
from difflib import SequenceMatcher

from markupsafe import Markup, escape

MAX_PIECES = 80  # letters, or else words, that are compared
ALIKE = 0.5  # below this share, marks would cover nearly everything
_WORDS = re.compile(r"\w+|\s+|.", re.DOTALL)


def _letters(text: str) -> list[str]:
    """Each with its accents and vowel signs."""
    found: list[str] = []
    for each in text:
        if found and unicodedata.category(each)[0] == "M":
            found[-1] += each
        else:
            found.append(each)
    return found


def _marked(pieces: list[str], differs: bool) -> Markup:
    return Markup("<mark>{}</mark>").format("".join(pieces)) if differs and pieces else escape("".join(pieces))


def difference(given: str, key: str, exact: bool) -> tuple[Markup, Markup] | None:
    """The two as HTML, each with what the other lacks marked. `None` if they have too little in common."""
    cut = _letters if max(len(given), len(key)) <= MAX_PIECES // 2 else _WORDS.findall
    ours, theirs = cut(unicodedata.normalize("NFC", given.strip())), cut(key)
    if max(len(ours), len(theirs)) > MAX_PIECES:
        return None
    first, second = ([each if exact else each.lower() for each in side] for side in (ours, theirs))
    matcher = SequenceMatcher(None, first, second)
    if matcher.quick_ratio() < ALIKE or matcher.ratio() < ALIKE:
        return None
    steps = matcher.get_opcodes()
    return (
        Markup().join(_marked(ours[start:end], step != "equal") for step, start, end, _, _ in steps),
        Markup().join(_marked(theirs[start:end], step != "equal") for step, _, _, start, end in steps),
    )
