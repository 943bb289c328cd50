"""The boxes of an answer that has several parts, and what was put in them. The box for a part is named `NAME.PLACE`."""

import re
from collections.abc import Sequence

from markupsafe import Markup

from tutor_actors.content import markup
from tutor_actors.model import answer_lines
from tutor_actors.model.questions import GAP, MAX_OPTIONS
from tutor_actors.refusals import Refused
from tutor_actors.web.study.sitting import Fields

MAX_ANSWER = 4_096
MAX_PART = 500
_HOLE = "\ue000"  # no renderer gives it a meaning
_HOLES = re.compile(f"<[^>]*>|({_HOLE})")


def typed(fields: Fields, name: str) -> str:
    """In the box of that name, or in those of its parts."""
    if name in fields:
        return fields[name].replace("\r\n", "\n")
    return answer_lines.joined([fields[key] for place in range(MAX_OPTIONS) if (key := f"{name}.{place}") in fields])


def within_limits(fields: Fields, name: str) -> str:
    text = typed(fields, name)
    if len(text) > MAX_ANSWER if name in fields else max(map(len, text.split("\n"))) > MAX_PART:
        raise Refused("ask_again", cause="too_long")
    return text


def lines(text: str) -> list[str]:
    """To fill the boxes again. There is one for any place."""
    found = ["" if line == answer_lines.BLANK else line for line in text.split("\n")]
    return found + [""] * (MAX_OPTIONS - len(found))


def filled(text: str, boxes: Sequence[str]) -> Markup:
    """With a box in each gap. Those whose gaps did not come through, as in a faulty formula, follow the text."""
    left = iter(boxes)
    shown = markup.rich(GAP.sub(_HOLE, text.replace(_HOLE, "")))
    return Markup(_HOLES.sub(lambda found: str(next(left, "")) if found[1] else found[0], shown) + "".join(left))
