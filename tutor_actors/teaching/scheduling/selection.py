"""Which concept comes next, and why. This is the one place that chooses.

A locked concept is in none of the frontier's lanes, so no rule here can choose one.
"""

from collections.abc import Iterable

from msgspec import Struct

from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.records import Phase, Reason
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.scheduling.frontier import Frontier, Node


class Choice(Struct, gc=False):
    node: Node
    reason: Reason
    may_review: bool


def held_back(ctx: Context, enrolment: Enrolment) -> tuple[int, ...]:
    """The concepts that were answered last, and had better wait."""
    return enrolment.pace.latest[: min(ctx.rules.anti_repeat, len(enrolment.course.concepts) - 1)]


def _reviews_today(ctx: Context) -> int:
    tallies = ctx.learner.tallies
    return tallies[-1].reviews if tallies and ctx.is_today(tallies[-1].day) else 0


def _first(lane: Iterable[Node], held: tuple[int, ...]) -> Node | None:
    for node in lane:
        if node.concept.id not in held:
            return node
    return None


def _to_learn(ctx: Context, view: Frontier, held: tuple[int, ...]) -> Node | None:
    started = _first(view.started, held)
    if view.fresh and len(view.started) < ctx.rules.max_in_progress:
        fresh = view.node(view.fresh[0])
        return started if started and (started.rank, started.name) < (fresh.rank, fresh.name) else fresh
    if started or not view.started:
        return started
    # Repeating a concept is better than having nothing to learn.
    return max(view.started, key=lambda node: held.index(node.concept.id))


def choose(
    ctx: Context, enrolment: Enrolment, view: Frontier, phase: Phase, *, more_reviews: bool, proactive: bool
) -> Choice | None:
    """`None` only for a course without concepts. Unless `proactive`, only a fading review interrupts learning."""
    rules, pace, agreed = ctx.rules, enrolment.pace, enrolment.upcoming.agreed
    if agreed is not None and not view.gate.is_locked(view.course.concepts[agreed]):
        return Choice(view.node(view.course.concepts[agreed]), "agreed", True)

    may_review = (more_reviews or _reviews_today(ctx) < rules.max_reviews_a_day) and (
        pace.review_run < rules.max_review_run or not view.unlearned
    )
    review = view.due[0] if view.due and may_review else None
    if review and not proactive and view.unlearned and review.retention >= rules.fading:
        review = None
    if review and review.retention < rules.critical:
        return Choice(review, "review", True)

    held = held_back(ctx, enrolment)
    misconceived = None
    if view.misconceived:
        misconceived = max(view.misconceived.values(), key=lambda node: (node.progress.seen_at, node.name))
        if pace.debug_run < rules.max_debug_run:
            return Choice(misconceived, "misconception", may_review)
        # Its turns are used up: take anything without a misconception first.
        held = (*view.misconceived, *held)
        if review:
            review = _first(view.due, tuple(view.misconceived))
    if review:
        return Choice(review, "review", True)
    if phase == "DIAGNOSTIC":
        return Choice(view.node(view.fresh[0]), "probe", may_review)
    if node := _to_learn(ctx, view, held):
        if node.concept.id in view.misconceived and view.fresh:
            node = view.node(view.fresh[0])
        return Choice(node, "learn", may_review)
    if misconceived:
        return Choice(misconceived, "misconception", may_review)
    if view.resting:
        # Once the day's reviews are spent, the optional challenge must not be one more of them.
        rested = (node for node in view.resting if not node.is_due) if view.due else view.resting
        return Choice(_first(rested, held) or view.resting[-1], "optional", False)
    return None
