"""What is due, and what was missed, across courses."""

from collections.abc import Iterable, Iterator
from heapq import merge
from itertools import chain, islice

from msgspec import Struct

from tutor_actors.algorithms import fsrs
from tutor_actors.model.calendar import DAY
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.progress import Mistake
from tutor_actors.model.records import Concept
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.mastery import rotation
from tutor_actors.teaching.mastery.update import rung_of
from tutor_actors.teaching.reports.standing import State, state_of
from tutor_actors.teaching.scheduling.frontier import Frontier, Node, frontier

MISSED_DAYS = 7


class Review(Struct, frozen=True):
    enrolment: Enrolment
    concept: str
    state: State
    retention: float
    due: float
    rung: int


class Missed(Struct, frozen=True):
    enrolment: Enrolment
    concept: str
    state: State
    mistake: Mistake
    is_put_right: bool


def _reviews(enrolment: Enrolment, view: Frontier, concept_ids: Iterable[int]) -> Iterator[Review]:
    for node in view.nodes(concept_ids):
        concept, progress = node.concept, node.progress
        state, due_at = state_of(view, concept), view.due_at(concept.id)
        yield Review(enrolment, node.name, state, progress.recall(view.day_end), due_at, rung_of(concept, progress))


def due(ctx: Context, enrolments: Iterable[Enrolment]) -> Iterator[Review]:
    """Most forgotten first."""
    views = ((enrolment, frontier(ctx, enrolment)) for enrolment in enrolments)
    lists = [_reviews(enrolment, view, view.due) for enrolment, view in views]
    return merge(*lists, key=lambda review: review.retention)


def count_begun(ctx: Context, enrolment: Enrolment) -> int:
    """The concepts that are half learnt and could go on today. They have no review yet."""
    return len(frontier(ctx, enrolment).started)


def count_due(ctx: Context, enrolments: Iterable[Enrolment]) -> int:
    return sum(len(frontier(ctx, enrolment).due) for enrolment in enrolments)


def missed(ctx: Context, enrolments: Iterable[Enrolment]) -> list[Missed]:
    """Each open concept's last wrong answer, from the learner's last week of study. The latest come first."""
    found, away = [], ctx.age(ctx.learner.recent[-1].at) if ctx.learner.recent else 0
    for enrolment in enrolments:
        view = frontier(ctx, enrolment)
        for key, progress in enrolment.progress.items():
            if progress.mistake and ctx.age(progress.mistake.at) < away + MISSED_DAYS * DAY:
                concept = view.course.concepts[key]
                if (state := state_of(view, concept)) != "locked":
                    found.append(Missed(enrolment, concept.name, state, progress.mistake, not progress.fail_run))
    return sorted(found, key=lambda each: -each.mistake.at)


def next_due(ctx: Context, enrolments: Iterable[Enrolment]) -> float | None:
    """When the first review that is not yet due will be."""
    return min(filter(None, (frontier(ctx, enrolment).next_due() for enrolment in enrolments)), default=None)


def earliest(ctx: Context, enrolment: Enrolment) -> Review | None:
    view = frontier(ctx, enrolment)
    return next(_reviews(enrolment, view, islice(chain(view.due, view.scheduled), 1)), None)


def unaskable(ctx: Context, enrolment: Enrolment, *, limit: int = 50) -> Iterator[Concept]:
    """Of what is half learnt or soonest due, the concepts that lack a question for the page to go on with."""
    view = frontier(ctx, enrolment)
    keys = dict.fromkeys(islice(chain(view.due, view.started, view.waiting, view.scheduled), limit))
    return (each for each in map(view.course.concepts.__getitem__, keys) if rotation.lack(ctx, enrolment, each))


def falls_below(ctx: Context, card: fsrs.Card, retention: float) -> float:
    """The start of the first day on which its retention is under that."""
    return ctx.start_of(ctx.day_of(fsrs.falls_below(card, retention)))


def with_cards(ctx: Context) -> Iterator[Node]:
    """Every concept of an active course that has a review, due or not."""
    for enrolment in ctx.learner.active():
        view = frontier(ctx, enrolment)
        yield from view.nodes(chain(view.due, view.scheduled))


def most_forgotten(ctx: Context) -> tuple[float, str] | None:
    """Its retention and its name."""
    found = ((node.progress.recall(ctx.day_end), node.name) for node in with_cards(ctx))
    return min((each for each in found if each[0] < 1), default=None)
