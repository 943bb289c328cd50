"""Which concept comes next, and why. This is the one place that chooses.

A locked concept is in none of the frontier's lanes, so no rule here can choose one.
"""

from collections.abc import Container, Iterable
from itertools import islice

from msgspec import Struct

from tutor_actors.algorithms.fsrs import retrievability
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.records import Concept, Phase, Reason
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.mastery.update import asks_first
from tutor_actors.teaching.scheduling.frontier import Frontier, Node

SOONEST = 24  # how many of the reviews to come are weighed when one is brought forward


class Choice(Struct, gc=False):
    node: Node
    reason: Reason
    may_review: bool


def held_back(ctx: Context, enrolment: Enrolment) -> tuple[int, ...]:
    """The concepts that were answered last today, and had better wait."""
    latest = enrolment.pace.latest[: min(ctx.rules.anti_repeat, len(enrolment.course.concepts) - 1)]
    return tuple([key for key in latest if ctx.is_today(ctx.progress(enrolment, key).seen_day)])


def reviews_today(ctx: Context) -> int:
    tallies = ctx.learner.tallies
    return tallies[-1].reviews if tallies and ctx.is_today(tallies[-1].day) else 0


def _first(lane: Iterable[int], held: Container[int] = ()) -> int | None:
    for key in lane:
        if key not in held:
            return key
    return None


def weakest_prerequisite(ctx: Context, view: Frontier, concept: Concept) -> Node | None:
    """Of those that were not answered today, the least likely to be recalled."""
    unseen = (node for node in view.nodes(concept.requires) if not ctx.is_today(node.progress.seen_day))
    mastered = (node for node in unseen if node.progress.mastered)
    return min(mastered, key=lambda node: (not node.progress.provisional, node.retention), default=None)


def _after_a_miss(ctx: Context, enrolment: Enrolment, view: Frontier) -> Choice | None:
    """The same concept again. Once that has failed too often, what it builds on is checked instead."""
    last = enrolment.pace.latest[0] if enrolment.pace.latest else None
    progress = enrolment.progress.get(last) if last else None
    if not (last and progress and progress.fail_run and ctx.is_today(progress.seen_day)):
        return None
    if progress.fail_run < ctx.rules.stuck_after and (last in view.started or last in view.due):
        return Choice(view.node(last), "repair", True)
    if progress.fail_run == ctx.rules.stuck_after and last in view.waiting:
        weak = weakest_prerequisite(ctx, view, view.course.concepts[last])
        return Choice(weak, "prerequisite", True) if weak else None
    return None


def _to_learn(ctx: Context, view: Frontier, held: Container[int]) -> int | None:
    """What was begun on an earlier day goes first. Then new concepts are opened, until there are enough to mix."""
    started = _first(view.started, held)
    left_over = started is not None and not ctx.is_today(view.progress(started).seen_day)
    if view.fresh and not left_over and (started is None or len(view.started) < ctx.rules.max_in_progress):
        return view.fresh[0].id
    return started


def _nearly_due(ctx: Context, view: Frontier, held: Container[int]) -> Node | None:
    """The mastered concept that would gain most from an early review."""
    progress, day_end = view.gate.progress, view.day_end
    ranked = [
        (key in held, retrievability(each.card, day_end), each.seen_at, place, key)
        for place, key in enumerate(islice(view.scheduled, SOONEST))
        if (each := progress[key]).mastered and each.card
    ]
    return view.node(min(ranked)[-1]) if ranked else None


def _to_fill_time(ctx: Context, view: Frontier, held: tuple[int, ...], *, may_review: bool) -> Choice | None:
    """All that is left to learn was just answered, or is waiting. It is still better than nothing."""
    if may_review and (early := _nearly_due(ctx, view, held)) and early.retention < ctx.rules.early_review_at:
        return Choice(early, "review", True)
    key = _first(view.started) or _first(view.waiting)
    return Choice(view.node(key), "learn", may_review) if key else None


def choose(
    ctx: Context, enrolment: Enrolment, view: Frontier, phase: Phase, *, more_reviews: bool, proactive: bool
) -> Choice | None:
    """`None` only for a course without concepts. Unless `proactive`, only a fading review interrupts learning."""
    rules, pace, agreed = ctx.rules, enrolment.pace, enrolment.upcoming.agreed
    if agreed is not None and not view.gate.is_locked(view.course.concepts[agreed]):
        return Choice(view.node(agreed), "agreed", True)
    if follow_up := _after_a_miss(ctx, enrolment, view):
        return follow_up

    may_review = (more_reviews or reviews_today(ctx) < rules.max_reviews_a_day) and (
        pace.review_run < rules.max_review_run or not (view.started or view.fresh)
    )
    review = view.node(next(iter(view.due))) if view.due and may_review else None
    if review and not proactive and view.unlearned and review.progress.recall(view.day_end) >= rules.fading:
        review = None
    if review and review.retention < rules.critical:
        return Choice(review, "review", True)

    held, misconceived = held_back(ctx, enrolment), None
    if view.misconceived and (muddled := [key for key in view.misconceived if key not in view.waiting]):
        misconceived = view.node(max(muddled, key=lambda key: (view.progress(key).seen_at, key)))
        if pace.debug_run < rules.max_debug_run:
            return Choice(misconceived, "misconception", may_review)
        # Its turns are used up: take anything without a misconception first.
        held = (*muddled, *held)
        other = _first(view.due, muddled) if review else None
        review = view.node(other) if other else None
    if review:
        return Choice(review, "review", True)
    if phase == "DIAGNOSTIC":
        return Choice(view.node(view.fresh[0].id), "probe", may_review)
    if key := _to_learn(ctx, view, held):
        cold = key not in view.started and asks_first(rules, pace)
        return Choice(view.node(key), "probe" if cold else "learn", may_review)
    if view.unlearned and (filler := _to_fill_time(ctx, view, held, may_review=may_review)):
        return filler
    if misconceived:
        return Choice(misconceived, "misconception", may_review)
    # Once the day's reviews are spent, the optional challenge must not be one more of them.
    optional = _nearly_due(ctx, view, held) or next(view.nodes(view.due), None)
    return Choice(optional, "optional", False) if optional else None
