"""Finding the enrolment and the concept that a request names."""

from collections.abc import Sequence
from typing import Literal

from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.events import Event, Focused
from tutor_actors.model.names import clean, fold
from tutor_actors.model.records import Concept
from tutor_actors.refusals import Refused
from tutor_actors.teaching import names
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.reports import standing

Instead = Literal["exercise", "drill", "placement", "probe"]


def find(ctx: Context, enrolment_id: str, *, archived: bool = False) -> Enrolment | None:
    """The enrolment with that id. With no id, the current one, if there is one."""
    if not enrolment_id.strip():
        return ctx.learner.current()
    enrolment = ctx.learner.enrolments.get(enrolment_id.strip())
    if enrolment is None:
        known = [(each.id, each.name) for each in ctx.learner.newest_first()[: names.SHOWN]]
        raise Refused("unknown_course", id=enrolment_id, known=known)
    if enrolment.archived and not archived:
        raise Refused("archived", name=enrolment.name)
    return enrolment


def require(ctx: Context, enrolment_id: str, *, archived: bool = False) -> Enrolment:
    enrolment = find(ctx, enrolment_id, archived=archived)
    if enrolment is None:
        raise Refused("no_course")
    return enrolment


def scope(ctx: Context, enrolment_id: str) -> list[Enrolment]:
    """The enrolment with that id. With no id, all the active ones."""
    enrolment = find(ctx, enrolment_id) if enrolment_id else None
    return [enrolment] if enrolment else ctx.learner.active()


def by_name(ctx: Context, name: str) -> Enrolment | None:
    """Of several with that name, the one that is active, spelled the same, guided and last used, in that order."""
    matches = [each for each in ctx.learner.last_used_first() if fold(each.name) == fold(name)]
    return min(matches, key=lambda each: (each.archived, each.name != clean(name), not each.guided), default=None)


def focus(ctx: Context, enrolment: Enrolment) -> list[Event]:
    """The event that makes it the current one, unless it is."""
    return [] if enrolment is ctx.learner.current() else [Focused(ctx.now, enrolment.id)]


def concept(enrolment: Enrolment, name: str, field: str) -> Concept:
    """`field` says where the name was given, for a refusal."""
    course = enrolment.course
    return course.concepts[course.ids.get(name) or names.find(course.ids, name, field)]


def concept_ids(enrolment: Enrolment, given: Sequence[str], field: str) -> tuple[int, ...]:
    return tuple([concept(enrolment, name, field).id for name in given])


def pass_gate(ctx: Context, enrolment: Enrolment, wanted: Concept, instead: Instead) -> None:
    """Refuse a locked concept. `instead` is what the learner can go on with."""
    if standing.is_locked(ctx, enrolment, wanted):
        raise Refused("locked", lock=standing.lock(ctx, enrolment, wanted), instead=instead)


def open_concept(ctx: Context, enrolment: Enrolment, name: str, field: str) -> Concept:
    """The concept of that name, provided that the gate lets it through."""
    found = concept(enrolment, name, field)
    pass_gate(ctx, enrolment, found, "drill" if enrolment.guided else "exercise")
    return found


def locate(ctx: Context, enrolment_id: str, name: str, field: str) -> tuple[Enrolment, Concept]:
    """An open concept. With no id, it is sought in the most recently used enrolments first."""
    enrolment = require(ctx, enrolment_id)
    if not enrolment_id:
        active = (each for each in ctx.learner.last_used_first() if not each.archived)
        enrolment = next((each for each in active if each.course.ids.matches(name)), enrolment)
    return enrolment, open_concept(ctx, enrolment, name, field)
