"""Which way a text runs. A browser goes by the first letter, which is wrong for an Arabic question about "DNA"."""

import re
from functools import lru_cache
from typing import Literal

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_NO_PROSE = re.compile(r"```.*?```|`[^`\n]+`|\$[^$\n]+\$|\\\(.{1,200}?\\\)|<[^<>]+>|\]\([^()]+\)", re.DOTALL)
READ = 600  # characters


@lru_cache(maxsize=500)
def direction(text: str) -> Literal["rtl", "ltr", "auto"]:
    """That of most of its words. An Arabic question mark settles it, and with as many of each the last word does."""
    if text.isascii() or not _RIGHT_TO_LEFT.search(text[:READ]):
        return "auto"
    words = [word for word in _NO_PROSE.sub(" ", text[:READ]).split() if any(map(str.isalpha, word))]
    sides = [1 if _RIGHT_TO_LEFT.search(word) else -1 for word in words]
    return "rtl" if text.rstrip().endswith("؟") or (sum(sides) or sum(sides[-1:])) >= 0 else "ltr"
