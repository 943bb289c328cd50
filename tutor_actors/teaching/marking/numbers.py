"""Numbers as people type them, read exactly. Nothing is evaluated."""

import re
import unicodedata
from fractions import Fraction

_SIGNS = str.maketrans({"−": "-", "–": "-", "‒": "-", "⁄": "/", "’": "'", "，": ",", "．": ".", "／": "/", "－": "-"})
_VULGAR = re.compile("[¼-¾⅐-⅞]")
_FRACTION = re.compile(r"(?:(\d+) )?(\d+) ?/ ?(\d+)")
_DECIMAL = re.compile(r"([\d.,' ]*\d[.,]?) ?(?:(?:e|[x×*] ?10 ?\^ ?)([+-]?\d{1,3}))?")
_GROUPED = re.compile(r"([1-9]\d{0,2}([ ',.])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")
_PLAIN = re.compile(r"(\d*)(?:[.,](\d*))?")
MAX_CHARACTERS = 100


def _mantissas(text: str) -> list[Fraction]:
    found = []
    if plain := _PLAIN.fullmatch(text):
        found.append(Fraction(f"{plain[1] or 0}.{plain[2] or 0}"))
    if grouped := _GROUPED.fullmatch(text):
        found.append(Fraction(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"))
    return found


def readings(text: str) -> list[Fraction]:
    """What it may mean: nothing, one number, or two (the decimal reading first) for the likes of `1,000`."""
    text = _VULGAR.sub(lambda match: " " + unicodedata.normalize("NFKC", match[0]), text[: MAX_CHARACTERS + 1])
    text = " ".join(text.translate(_SIGNS).lower().split()).rstrip(".!")
    if len(text) > MAX_CHARACTERS:
        return []
    sign = -1 if text.startswith("-") else 1
    text = text[1:].lstrip() if text.startswith(("-", "+")) else text
    if fraction := _FRACTION.fullmatch(text):
        whole, above, below = (int(part or 0) for part in fraction.groups())
        return [sign * (whole + Fraction(above, below))] if below else []
    if decimal := _DECIMAL.fullmatch(text):
        return [sign * mantissa * Fraction(10) ** int(decimal[2] or 0) for mantissa in _mantissas(decimal[1])]
    return []
