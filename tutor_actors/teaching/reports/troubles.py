"""Where a learner is going wrong: misconceptions, being stuck, and plateaus."""

from collections.abc import Iterator

from msgspec import Struct

from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.progress import Misconception
from tutor_actors.model.records import Concept
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.mastery import misconceptions
from tutor_actors.teaching.mastery.update import on_plateau
from tutor_actors.teaching.reports.standing import state_of
from tutor_actors.teaching.scheduling.frontier import Node, frontier


class WrongBelief(Struct, frozen=True, gc=False):
    concept: str
    misconception: Misconception
    active: bool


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


def stuck(ctx: Context, enrolment: Enrolment) -> list[Node]:
    """Every concept in that state, whether or not it serves the goal."""
    view = frontier(ctx, enrolment)
    return [node for node in view.touched() if state_of(view, node.concept) == "stuck"]


def plateaus(ctx: Context, enrolment: Enrolment) -> list[Node]:
    """The concepts that get no better, although the learner is not stuck on them."""
    view = frontier(ctx, enrolment)
    learning = (node for node in view.offered() if state_of(view, node.concept) == "learning")
    return [node for node in learning if on_plateau(ctx.rules, node.progress)]
