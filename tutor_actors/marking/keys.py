"""Checking a question's key before the learner sees it."""

import textwrap
from contextlib import suppress
from fractions import Fraction

from msgspec.structs import replace

from tutor_actors.marking import answers, characters, choice, code, loading, quantities, questions
from tutor_actors.marking.verdicts import bad_key
from tutor_actors.model.names import clean
from tutor_actors.model.questions import Question
from tutor_actors.refusals import Refused

# What each check needs, and what else it may take.
_FIELDS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "choice": (("options", "key"), ()),
    "number": (("key",), ("tolerance", "form", "unit")),
    "math": (("key",), ("also", "form")),
    "text": (("key",), ("also", "exact")),
    "code": (("key",), ("also", "exact")),  # code is always exact, so saying so does no harm
    "rubric": (("rubric",), ("key",)),
    "self": (("key",), ("also", "exact")),
}


def _tidied(draft: Question) -> Question:
    def tidy(key: str) -> str:
        return clean(textwrap.dedent(key) if draft.check == "code" else key)

    return replace(
        draft,
        text=draft.text.strip(),
        key=tidy(draft.key),
        also=tuple(map(tidy, draft.also)),
        options=tuple(map(clean, draft.options)),
        rubric=tuple(map(clean, draft.rubric)),
        unit=clean(draft.unit),
        explanation=draft.explanation.strip(),
    )


def _check_fields(draft: Question) -> None:
    needed, allowed = _FIELDS[draft.check]
    for name in ("options", "key", "tolerance", "also", "rubric", "exact", "form", "unit"):
        if name in needed and not getattr(draft, name):
            raise Refused("field_needed", field=name, check=draft.check)
        if name not in needed + allowed and getattr(draft, name):
            raise Refused("field_unused", field=name, check=draft.check)
    for key in (draft.key, *draft.also) if "key" in needed else ():
        if not (code.bare if draft.check == "code" else characters.visible)(key).strip():
            raise bad_key("key_blank", key)


def _check_number(draft: Question) -> None:
    key = quantities.read_key(draft).number.values[0]
    if key and draft.tolerance and Fraction(str(draft.tolerance)) > abs(key) / 10:
        raise Refused("tolerance_too_wide")
    if draft.form in ("expanded", "factored"):
        raise bad_key("key_form", draft.key)


def _key_among_options(draft: Question) -> str:
    if len(draft.options) < 2 or len(set(map(characters.visible, draft.options))) < len(draft.options):
        raise Refused("bad_options")
    matches = choice.matching(draft.options, draft.key)
    if len(matches) != 1:
        raise Refused("key_not_an_option")
    return matches[0]


def checked(draft: Question) -> Question:
    """The question as it will be marked."""
    question = _tidied(draft)
    _check_fields(question)
    match question.check:
        case "choice":
            return replace(question, key=_key_among_options(question))
        case "number":
            _check_number(question)
        case "math":
            with loading.IN_USE:
                loading.algebra()(replace(question, text="")).check_keys()
    return question


def is_given_away(question: Question) -> bool:
    """Whether a sample reply in its text would be marked right. A sample letter is not, as options are shuffled."""
    for sample in () if question.criteria else questions.samples(question.text):
        unasked = replace(question, text="", check="text" if question.options else question.check)  # or it is a repeat
        for reading in {unasked, replace(unasked, unit="")}:
            with suppress(Refused):
                if answers.mark(reading, sample).correct:
                    return True
    return False


def shown(question: Question) -> str:
    """The key as feedback gives it."""
    if question.unit and not ((key := quantities.read(question.key)) and key.unit):
        return f"{question.key} {question.unit}"
    return question.key or "; ".join(question.rubric)[:300]
