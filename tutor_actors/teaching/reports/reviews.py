"""What is due, across courses."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec import Struct

from tutor_actors.model.calendar import learner_day
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.mastery.update import rung_of
from tutor_actors.teaching.scheduling.frontier import Node, frontier


class Review(Struct, frozen=True):
    enrolment: Enrolment
    concept: str
    retention: float
    due: float
    rung: int


def _review(enrolment: Enrolment, node: Node) -> Review:
    return Review(enrolment, node.name, node.retention, node.due, rung_of(node.progress))


def due(ctx: Context, enrolments: Iterable[Enrolment]) -> list[Review]:
    """Most forgotten first."""
    found = [_review(enrolment, node) for enrolment in enrolments for node in frontier(ctx, enrolment).due]
    return sorted(found, key=lambda review: (review.retention, review.due))


def next_due(ctx: Context, enrolments: Iterable[Enrolment]) -> float | None:
    """When the first review that is not yet due will be."""
    return min(filter(None, (frontier(ctx, enrolment).next_due() for enrolment in enrolments)), default=None)


def earliest(ctx: Context, enrolment: Enrolment) -> Review | None:
    view = frontier(ctx, enrolment)
    node = min((*view.due, *view.scheduled[:1]), key=lambda node: node.due, default=None)
    return _review(enrolment, node) if node else None


def with_cards(ctx: Context) -> Iterator[Node]:
    """Every concept of an active course that has a review, due or not."""
    for enrolment in ctx.learner.active():
        view = frontier(ctx, enrolment)
        yield from (*view.due, *view.scheduled)


def most_forgotten(ctx: Context) -> tuple[float, str] | None:
    """Its retention and its name."""
    return min(((node.retention, node.name) for node in with_cards(ctx) if node.retention < 1), default=None)


def forecast(ctx: Context, *, days: int) -> dict[int, int]:
    """How many reviews fall on each day from today, which also has those that are overdue."""
    timezone = ctx.learner.profile.timezone
    counts = Counter(ctx.day if node.is_due else learner_day(node.due, timezone) for node in with_cards(ctx))
    return {day: counts[day] for day in range(ctx.day, ctx.day + days)}
