"""A text key that is a number, a measure or a formula, and an answer that writes it another way."""

import re
from contextlib import suppress
from fractions import Fraction

from tutor_actors.marking import latex, loading, quantities, questions, units
from tutor_actors.marking.cues import Cues
from tutor_actors.marking.quantities import Quantity
from tutor_actors.marking.verdicts import ask_again
from tutor_actors.model.questions import Question
from tutor_actors.refusals import Refused

_A_LABEL = re.compile(r"\+|0\d|\d+/\d+/")  # a dialling code, a code with a leading zero, or a date
_ABOUT_WRITING = re.compile(
    r"\b(?:fractions?|d[eé]cimale?s?|per ?cent\w*|pour ?cent\w*|scientifi\w+|standard form|notation|simplif\w+|"
    r"signifi\w+|version|release|conver[st]\w*|express|exprime\w*|signature|binary|binaire|date|section|verse)\b",
    re.IGNORECASE,
)
_AFTER_A_NUMBER = re.compile(r"\d ?([^\s\d,.?!]+)")
_GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([, ])\d{3}(?:\1\d{3})*(?![\d,]| \d)")


def ungrouped(text: str, cues: Cues) -> str:
    """With 1000 for `1 000`, and for `1,000` unless the question is in French."""
    return _GROUPED.sub(
        lambda found: found[0] if (found[1], cues.language) == (",", "fr") else found[0].replace(found[1], ""), text
    )


def _read(text: str) -> Quantity | None:
    return None if _A_LABEL.match(text) or not any(map(str.isnumeric, text)) else quantities.read(text)


def _value(quantity: Quantity, text: str, cues: Cues) -> Fraction:
    is_thousands = "," in text and cues.language != "fr"
    return quantity.number.values[-1 if is_thousands else 0]


def _is_unreduced(quantity: Quantity) -> bool:
    """120/80 and 6/8 say more than their values."""
    return quantity.number.is_a_fraction and "lowest_terms" not in quantity.number.forms


def _in_unit_of_key(question: Question, key: Quantity, given: Quantity, value: Fraction) -> Fraction | None:
    """A unit that the question names may be left out, and may not be changed."""
    if key.unit == given.unit:
        return value
    asked_for = questions.unit_asked_for(question.text)
    if not key.unit or not given.unit:
        return value if units.same(asked_for, key.unit or given.unit) else None
    ours = units.read(key.unit)
    theirs = units.read(given.unit, like=ours)
    if not ours or not theirs or ours.dimension != theirs.dimension:
        return None
    named = map(units.read, (asked_for, *_AFTER_A_NUMBER.findall(questions.plain(question.text))[:5]))
    is_a_conversion = ours != theirs and any(each and each.dimension == ours.dimension for each in named)
    return None if is_a_conversion else units.converted(value, theirs, ours)


def are_equal(question: Question, key: str, answer: str, cues: Cues) -> bool:
    if not (ours := _read(key)) or not (theirs := _read(answer)) or _is_unreduced(ours) or _is_unreduced(theirs):
        return False
    as_typed = re.escape(latex.plain(answer).replace(" ", ""))
    if _ABOUT_WRITING.search(question.text) or re.search(
        rf"(?<![\d.,]){as_typed}(?![.,]?\d)", questions.plain(question.text).replace(" ", "")
    ):
        return False
    wanted = _value(ours, key, cues)
    if _in_unit_of_key(question, ours, theirs, _value(theirs, answer, cues)) == wanted:
        return True
    if "," in answer and any(_in_unit_of_key(question, ours, theirs, each) == wanted for each in theirs.number.values):
        raise ask_again("separator")
    return False


def differ(key: str, answer: str) -> bool:
    """Both are bare numbers, and no reading makes them equal."""
    ours, theirs = _read(key), _read(answer)
    if not ours or not theirs or ours.unit != theirs.unit:
        return False
    return set(ours.number.values).isdisjoint(theirs.number.values)


def mean_the_same(question: Question, key: str, answer: str) -> bool:
    """By algebra, for a key that is all one formula."""
    if not loading.is_formula(key):
        return False
    with loading.IN_USE, suppress(Refused):
        return loading.algebra()(Question(question.text, "math", key=key)).mark(answer).correct
    return False
