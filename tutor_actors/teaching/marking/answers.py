"""The server's marking of a drill. An answer that cannot be read is asked for again, and costs nothing."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction

from msgspec import Struct

from tutor_actors.model.records import Drill
from tutor_actors.teaching.marking.numbers import readings
from tutor_actors.teaching.names import clean
from tutor_actors.teaching.refusals import Refused

LETTERS = "abcdefgh"
_QUOTES = str.maketrans("’‘“”", "''\"\"")
_LETTER = re.compile(r"(?:option |answer )?\(?([a-h])(?:\)|[).:] (.+))?")
_GIVING_UP = {"i don't know", "i dont know", "i do not know", "don't know", "idk", "no idea", "?", "je ne sais pas"}


class Mark(Struct, frozen=True, gc=False):
    correct: bool
    near_miss: str | None = None
    option: str = ""


def normal(text: str) -> str:
    """Without case, spacing, final punctuation or a particular Unicode form."""
    text = " ".join(unicodedata.normalize("NFKC", text.casefold()).casefold().translate(_QUOTES).split())
    return text.rstrip(".!?,;:。 ").lstrip("¿¡") or text


def digest(text: str) -> int:
    """The same for texts that differ only as `normal` allows. Never 0."""
    return int.from_bytes(hashlib.blake2b(normal(text).encode(), digest_size=6).digest()) + 1


def _unaccented(text: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFD", text) if not unicodedata.combining(letter))


def matching_options(options: Sequence[str], text: str) -> list[str]:
    if clean(text) in options:
        return [clean(text)]
    return [option for option in options if normal(option) == normal(text)]


def _chosen(drill: Drill, answer: str) -> str | None:
    matches = matching_options(drill.options, answer)
    if not matches and (lettered := _LETTER.fullmatch(normal(answer))):
        index = LETTERS.index(lettered[1])
        matches = [option for option in drill.options[index : index + 1] if lettered[2] in (None, normal(option))]
    return matches[0] if len(matches) == 1 else None


def read_key(key: str) -> Fraction:
    values = readings(key)
    if not values or (len(values) > 1 and "," in key):
        raise Refused("key_not_a_number", key=key)
    return values[0]


def _mark_number(drill: Drill, answer: str) -> Mark | None:
    key, tolerance = read_key(drill.key), Fraction(str(drill.tolerance))
    hits = [abs(value - key) <= tolerance for value in readings(answer)]
    # 3.142 is nearly always a decimal, so a point is in doubt only when the other reading would be right.
    if len(hits) > 1 and ("," in answer or "，" in answer or (hits[1] and not hits[0])):
        raise Refused("ambiguous_number", answer=answer)
    return Mark(hits[0]) if hits else None


def _mark_rubric(drill: Drill, criteria_met: Sequence[bool] | None) -> Mark:
    if criteria_met is None or len(criteria_met) != len(drill.rubric):
        raise Refused("criteria_count", count=len(drill.rubric))
    return Mark(all(criteria_met))


def mark(drill: Drill, answer: str, criteria_met: Sequence[bool] | None) -> Mark:
    given = normal(answer)
    if drill.check in ("text", "code", "math"):
        accepted = [normal(text) for text in (drill.key, *drill.also)]
        close = given not in accepted and _unaccented(given) in map(_unaccented, accepted)
        return Mark(given in accepted, "accents" if close else None)
    if drill.check == "choice" and (option := _chosen(drill, answer)) is not None:
        return Mark(option == drill.key, option=option)
    if given in _GIVING_UP:
        return Mark(False)
    if drill.check == "rubric":
        return _mark_rubric(drill, criteria_met)
    if drill.check == "choice":
        raise Refused("not_an_option", last_letter=LETTERS[len(drill.options) - 1].upper())
    if marked := _mark_number(drill, answer):
        return marked
    raise Refused("not_a_number")
