"""Checking a drill's key before the learner sees its question."""

import textwrap
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import partial

from msgspec.structs import replace

from tutor_actors.marking import answers, characters, choice, code, loading, quantities, questions
from tutor_actors.marking.verdicts import Mark, bad_key
from tutor_actors.model.names import clean
from tutor_actors.model.records import Check, Drill
from tutor_actors.refusals import Refused

# What each check needs, and what else it may take.
_FIELDS: dict[Check, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "choice": (("options", "key"), ()),
    "number": (("key",), ("tolerance", "form", "unit")),
    "math": (("key",), ("also", "form")),
    "text": (("key",), ("also", "exact")),
    "code": (("key",), ("also", "exact")),  # code is always exact, so saying so does no harm
    "rubric": (("rubric",), ("key",)),
}


def _tidied(draft: Drill) -> Drill:
    def tidy(key: str) -> str:
        return clean(textwrap.dedent(key) if draft.check == "code" else key)

    return replace(draft, key=tidy(draft.key), also=tuple(map(tidy, draft.also)))


def _check_fields(draft: Drill) -> None:
    needed, allowed = _FIELDS[draft.check]
    for name in ("options", "key", "tolerance", "also", "rubric", "exact", "form", "unit"):
        if name in needed and not getattr(draft, name):
            raise Refused("field_needed", field=name, check=draft.check)
        if name not in needed + allowed and getattr(draft, name):
            raise Refused("field_unused", field=name, check=draft.check)
    for key in (draft.key, *draft.also) if "key" in needed else ():
        if not (code.bare if draft.check == "code" else characters.visible)(key).strip():
            raise bad_key("key_blank", key)


def _check_number(draft: Drill) -> None:
    key = quantities.read_key(draft).number.values[0]
    if key and draft.tolerance and Fraction(str(draft.tolerance)) > abs(key) / 10:
        raise Refused("tolerance_too_wide")
    if draft.form in ("expanded", "factored"):
        raise bad_key("key_form", draft.key)


def _with_options_in_order(draft: Drill) -> Drill:
    if len(draft.options) < 2 or len(set(map(characters.visible, draft.options))) < len(draft.options):
        raise Refused("bad_options")
    matches = choice.matching(draft.options, draft.key)
    if len(matches) != 1:
        raise Refused("key_not_an_option")
    return replace(draft, key=matches[0], options=choice.ordered(draft.options, draft.id))


def _gives_key_away(drill: Drill, mark: Callable[[str], Mark]) -> bool:
    for sample in questions.samples(drill.question):
        with suppress(Refused):
            if mark(sample).correct:
                return True
    return False


def checked(draft: Drill) -> Drill:
    """The drill as it will be marked."""
    drill = _tidied(draft)
    _check_fields(drill)
    unasked = replace(drill, question="")  # a sample reply is in the question, and must not be taken for a repeat
    mark: Callable[[str], Mark] = partial(answers.mark, unasked)
    match drill.check:
        case "rubric":
            return drill
        case "choice":  # a sample letter says nothing of the key, as the options are shuffled
            drill = _with_options_in_order(drill)
            mark = partial(answers.mark, replace(unasked, check="text", key=drill.key))
        case "number":
            _check_number(drill)
            if drill.unit and _gives_key_away(drill, partial(answers.mark, replace(unasked, unit=""))):
                return replace(drill, gives_key_away=True)
        case "math":
            with loading.IN_USE:
                marker = loading.algebra()(unasked)
                marker.check_keys()
                return replace(drill, gives_key_away=_gives_key_away(drill, marker.mark))
    return replace(drill, gives_key_away=_gives_key_away(drill, mark))


def shown(drill: Drill) -> str:
    """The key as feedback gives it."""
    if drill.unit and not ((key := quantities.read(drill.key)) and key.unit):
        return f"{drill.key} {drill.unit}"
    return drill.key or "; ".join(drill.rubric)[:300]
