"""Where a learner is going wrong: misconceptions, and concepts that they are stuck on."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.progress import Misconception
from tutor_actors.model.records import Concept
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.mastery import misconceptions
from tutor_actors.teaching.mastery.update import is_stuck, on_plateau
from tutor_actors.teaching.scheduling.frontier import frontier


class WrongBelief(Struct, frozen=True, gc=False):
    concept: str
    misconception: Misconception
    active: bool


class Stuck(Struct, frozen=True, order=True):
    concept: str
    cause: Literal["misconception", "failures", "plateau"]
    count: int = 0  # of answers
    label: str = ""  # of the misconception


def active_on(ctx: Context, enrolment: Enrolment, concept: Concept) -> list[WrongBelief]:
    """Most frequent first."""
    found = misconceptions.active(ctx.rules, ctx.progress(enrolment, concept.id))
    return [WrongBelief(concept.name, known, True) for known in found] if found else []


def active(ctx: Context, enrolment: Enrolment) -> Iterator[WrongBelief]:
    for key in sorted(frontier(ctx, enrolment).misconceived):
        yield from active_on(ctx, enrolment, enrolment.course.concepts[key])


def recorded(ctx: Context, enrolment: Enrolment) -> Iterator[WrongBelief]:
    """Active or resolved. Those of a locked concept are left out with the rest of its content."""
    view = frontier(ctx, enrolment)
    for node in view.touched():
        for known in () if view.gate.is_locked(node.concept) else node.progress.misconceptions:
            yield WrongBelief(node.name, known, misconceptions.is_active(ctx.rules, node.progress, known))


def stuck(ctx: Context, enrolment: Enrolment) -> list[Stuck]:
    """The open concepts on which a teacher's help would count."""
    view, found = frontier(ctx, enrolment), []
    for node in view.nodes({*view.started, *view.waiting, *view.misconceived}):
        progress = node.progress
        if wrong := misconceptions.active(ctx.rules, progress):
            found.append(Stuck(node.name, "misconception", label=wrong[0].label))
        elif is_stuck(ctx.rules, progress):
            found.append(Stuck(node.name, "failures", progress.fail_run))
        elif on_plateau(ctx.rules, progress):
            found.append(Stuck(node.name, "plateau", progress.stalled))
    return sorted(found)
