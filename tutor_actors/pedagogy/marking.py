"""The server's marking of a drill. An answer that cannot be read is asked for again, and costs nothing."""

import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction

from msgspec import Struct

from tutor_actors.errors import Refusal
from tutor_actors.model.domain import Drill
from tutor_actors.pedagogy.names import clean
from tutor_actors.pedagogy.numbers import readings

LETTERS = "abcdefgh"
_QUOTES = str.maketrans("’‘“”", "''\"\"")
_LETTER = re.compile(r"(?:option |answer )?\(?([a-h])(?:\)|[).:] (.+))?")
_GIVING_UP = {"i don't know", "i dont know", "i do not know", "don't know", "idk", "no idea", "?", "je ne sais pas"}
_AGAIN = (
    "Nothing was recorded. If the learner's final answer is clear, send just that part, uncorrected; if they gave "
    'up, send "I don\'t know"; otherwise ask them again.'
)


class Mark(Struct, frozen=True, gc=False):
    correct: bool
    accents_only: bool = False


def normal(text: str) -> str:
    """Without case, spacing, final punctuation or a particular Unicode form."""
    text = " ".join(unicodedata.normalize("NFKC", text.casefold()).casefold().translate(_QUOTES).split())
    return text.rstrip(".!?,;:。 ").lstrip("¿¡") or text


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
        raise Refusal(f'key: "{key[:60]}" is not one plain number. Write it like 1000, 0.5 or 1/2, with no unit.')
    return values[0]


def _mark_number(drill: Drill, answer: str) -> Mark | None:
    key, tolerance = read_key(drill.key), Fraction(str(drill.tolerance))
    hits = [abs(value - key) <= tolerance for value in readings(answer)]
    # 3.142 is nearly always a decimal, so a point is in doubt only when the other reading would be right.
    if len(hits) > 1 and ("," in answer or "，" in answer or (hits[1] and not hits[0])):
        raise Refusal(
            f'answer: "{answer}" is ambiguous, as the separator may mark thousands or decimals. Nothing was '
            "recorded. Ask the learner to write it without a thousands separator, or as a fraction."
        )
    return Mark(hits[0]) if hits else None


def _mark_rubric(drill: Drill, criteria_met: Sequence[bool] | None) -> Mark:
    if criteria_met is None or len(criteria_met) != len(drill.rubric):
        raise Refusal(
            f"criteria_met: send {len(drill.rubric)} booleans, one for each criterion of the drill. If you no longer "
            "have its criteria, call drill with a new question."
        )
    return Mark(all(criteria_met))


def mark(drill: Drill, answer: str, criteria_met: Sequence[bool] | None) -> Mark:
    given = normal(answer)
    if drill.check == "text":
        accepted = [normal(text) for text in (drill.key, *drill.also)]
        return Mark(given in accepted, given not in accepted and _unaccented(given) in map(_unaccented, accepted))
    if drill.check == "choice" and (option := _chosen(drill, answer)) is not None:
        return Mark(option == drill.key)
    if given in _GIVING_UP:
        return Mark(False)
    if drill.check == "rubric":
        return _mark_rubric(drill, criteria_met)
    if drill.check == "choice":
        letters = f"A to {LETTERS[len(drill.options) - 1].upper()}"
        raise Refusal(f"answer: must be exactly one option, by its text or its letter ({letters}). {_AGAIN}")
    if marked := _mark_number(drill, answer):
        return marked
    raise Refusal(f"answer: must be one number, such as 0.5, 1/2 or -3, with no unit or working. {_AGAIN}")
