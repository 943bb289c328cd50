"""Checking a drill's key before the learner sees its question."""

import random
from fractions import Fraction

from msgspec.structs import replace

from tutor_actors.model.records import Drill
from tutor_actors.teaching.marking import answers
from tutor_actors.teaching.names import clean
from tutor_actors.teaching.refusals import Refused

# What each check needs, and what else it may take.
_FIELDS = {
    "choice": (("options", "key"), ()),
    "number": (("key",), ("tolerance",)),
    "text": (("key",), ("also",)),
    "code": (("key",), ("also",)),
    "math": (("key",), ("also",)),
    "rubric": (("rubric",), ("key",)),
}


def checked(draft: Drill) -> Drill:
    """The drill as it will be marked. Options are shuffled, since models tend to put the right one first."""
    draft = replace(draft, key=clean(draft.key), also=tuple(map(clean, draft.also)))
    needed, allowed = _FIELDS[draft.check]
    for name in ("options", "key", "tolerance", "also", "rubric"):
        if name in needed and not getattr(draft, name):
            raise Refused("field_needed", field=name, check=draft.check)
        if name not in needed + allowed and getattr(draft, name):
            raise Refused("field_unused", field=name, check=draft.check)
    if draft.check == "number":
        key = answers.read_key(draft.key)
        if key and Fraction(str(draft.tolerance)) > abs(key) / 10:
            raise Refused("tolerance_too_wide")
    if draft.check != "choice":
        return draft
    if len(draft.options) < 2 or len(set(draft.options)) < len(draft.options):
        raise Refused("bad_options")
    matches = answers.matching_options(draft.options, draft.key)
    if len(matches) != 1:
        raise Refused("key_not_an_option")
    shuffled = random.Random(draft.id).sample(draft.options, len(draft.options))
    return replace(draft, key=matches[0], options=tuple(shuffled))


def shown(drill: Drill) -> str:
    """The key as feedback gives it."""
    return drill.key or "; ".join(drill.rubric)[:300]
