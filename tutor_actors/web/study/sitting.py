"""What the learner chose to practise. It travels in the address and in each form, so the server keeps nothing of it."""

import re
from collections.abc import Mapping
from functools import lru_cache
from urllib.parse import urlencode

from msgspec import Struct
from msgspec.structs import replace

from tutor_actors.actions import practice
from tutor_actors.teaching.context import Context

Fields = Mapping[str, str]
MODES = ("today", "missed", "exam")
_PLACE = re.compile(r"([\w-]{1,40}):([0-9]{1,9})")


class Sitting(Struct, frozen=True):
    mode: str = "today"  # one of MODES, or "concept"
    course: str = ""
    concept: str = ""
    new_facts: int = 0
    left: tuple[practice.Place, ...] | None = None  # of the misses, or of the questions on one concept
    length: int = 0  # of `left` when the sitting began

    @property
    def scope(self) -> practice.Scope:
        return practice.Scope(self.course, self.left, self.new_facts)

    def after(self, place: practice.Place) -> "Sitting":
        if not self.left or place not in self.left:
            return self
        at = self.left.index(place)
        return replace(self, left=self.left[:at] + self.left[at + 1 :])

    def fields(self) -> dict[str, str]:
        found = {"mode": self.mode, "course": self.course, "concept": self.concept, "new": str(self.new_facts or "")}
        if self.left is not None:
            found["left"] = " ".join([str(self.length), *(f"{enrolment}:{key}" for enrolment, key in self.left)])
        return {name: value for name, value in found.items() if value}


@lru_cache(maxsize=1_000)
def address(*, course: str = "", concept: str = "", mode: str = "", new: int = 0) -> str:
    query = {"course": course, "concept": concept, "mode": mode if mode in MODES[1:] else "", "new": new}
    return f"/study?{urlencode({name: value for name, value in query.items() if value})}".removesuffix("?")


def _count(text: str) -> int:
    return int(text) if text.isascii() and text.isdigit() and len(text) < 7 else 0


def read(fields: Fields) -> Sitting:
    concept, mode = fields.get("concept", "")[:200], fields.get("mode", "")
    mode = "concept" if concept.strip() else mode if mode in MODES else "today"
    sitting = Sitting(mode, fields.get("course", "")[:200].strip(), concept, _count(fields.get("new", "")))
    if "left" not in fields:
        return sitting
    length, *places = fields["left"].split(" ")[: practice.MAX_CHOSEN + 1]
    left = tuple((found[1], int(found[2])) for found in map(_PLACE.fullmatch, places) if found)
    return replace(sitting, left=left, length=max(len(left), _count(length)))


def begun(ctx: Context, sitting: Sitting) -> Sitting:
    """With its list of concepts, if it is of a kind that has one."""
    if sitting.left is not None or sitting.mode not in ("concept", "missed"):
        return sitting
    if sitting.mode == "concept":
        left = practice.on_concept(ctx, sitting.course, sitting.concept)
    else:
        left = practice.missed_lately(ctx, sitting.course)
    return replace(sitting, left=tuple(left), length=len(left))
