"""Which concept comes next, and why. This is the one place that chooses.

`ready` gives today's work, best first, and each face takes the first that it can ask. What was `just_answered` follows
only if nothing else is left. A locked concept is in none of the frontier's lanes, so no rule here can choose one.
"""

from collections.abc import Container, Iterable, Iterator
from itertools import chain, filterfalse, islice

from msgspec import Struct

from tutor_actors.algorithms.fsrs import retrievability
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.records import Concept, Phase, Reason
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.faces import CHAT, Face
from tutor_actors.teaching.mastery.update import asks_first
from tutor_actors.teaching.scheduling.frontier import Frontier, Node

SOONEST = 24  # how many of the reviews to come are weighed when one is brought forward
MAX_ROOM = 200  # for new concepts at any one time, since each answer counts what is to go


class Choice(Struct, gc=False):
    node: Node
    reason: Reason
    may_review: bool


def held_back(ctx: Context, enrolment: Enrolment) -> tuple[int, ...]:
    """The concepts that were answered last today, and had better wait."""
    latest = enrolment.pace.latest[: min(ctx.rules.anti_repeat, len(enrolment.course.concepts) - 1 or 1)]
    return tuple([key for key in latest if ctx.is_today(ctx.progress(enrolment, key).seen_day)])


class Limits(Struct, frozen=True, gc=False):
    """How far the learner has asked to go past the day's usual limits."""

    more_reviews: bool = False
    new: int = 0  # how many concepts of a course to meet today


def room_for_reviews(ctx: Context, limits: Limits) -> int:
    tallies = ctx.learner.tallies
    done = tallies[-1].reviews if tallies and ctx.is_today(tallies[-1].day) and not limits.more_reviews else 0
    return max(0, ctx.rules.max_reviews_a_day - done)


def met_today(ctx: Context, enrolment: Enrolment) -> int:
    tallies = enrolment.diary.tallies
    return tallies[-1].answers - tallies[-1].repeats if tallies and ctx.is_today(tallies[-1].day) else 0


def room_for_new(ctx: Context, enrolment: Enrolment, limits: Limits) -> int:
    return max(0, min(MAX_ROOM, max(limits.new, ctx.rules.new_a_day) - met_today(ctx, enrolment)))


def is_last_card(ctx: Context, enrolment: Enrolment, concept: Concept) -> bool:
    """It is a fact, and the last thing that the learner answered today."""
    last = ctx.learner.recent[-1] if concept.kind == "fact" and ctx.learner.recent else None
    is_last = last is not None and (last.enrolment, last.concept) == (enrolment.id, concept.id)
    return is_last and ctx.is_today(ctx.progress(enrolment, concept.id).seen_day)


def weakest_prerequisite(ctx: Context, view: Frontier, concept: Concept) -> Node | None:
    """Of those that were not answered today, the least likely to be recalled."""
    unseen = (node for node in view.nodes(concept.requires) if not ctx.is_today(node.progress.seen_day))
    mastered = (node for node in unseen if node.progress.mastered)
    return min(mastered, key=lambda node: (not node.progress.provisional, node.retention), default=None)


def prerequisite_to_check(ctx: Context, enrolment: Enrolment, view: Frontier) -> Node | None:
    """If the last answer has just made its concept stuck."""
    last = enrolment.pace.latest[0] if enrolment.pace.latest else 0
    progress = view.progress(last)
    if progress.fail_run == ctx.rules.stuck_after and last in view.waiting and ctx.is_today(progress.seen_day):
        return weakest_prerequisite(ctx, view, view.course.concepts[last])
    return None


def _after_a_miss(ctx: Context, enrolment: Enrolment, view: Frontier, held: Container[int]) -> Iterator[Choice]:
    """A skill again at once, with a new question. A card has only one, so it returns after some others.

    Once a concept has failed too often, what it builds on is checked instead.
    """
    last = enrolment.pace.latest[0] if enrolment.pace.latest else 0
    if last in view.missed and view.course.concepts[last].kind == "skill":
        yield Choice(view.node(last), "repair", True)
    elif weak := prerequisite_to_check(ctx, enrolment, view):
        yield Choice(weak, "prerequisite", True)
    for key in view.missed:
        if key not in held and view.course.concepts[key].kind == "fact":
            yield Choice(view.node(key), "repair", True)


def _to_learn(ctx: Context, view: Frontier, held: Container[int], room: int | None) -> Iterator[int]:
    """What was begun on an earlier day goes first. Then new concepts are opened, until there are enough to mix.

    If the day has `room` for only so many, its last few are opened with the rest, or they would have none to mix with.
    """
    new = (each.id for each in (view.fresh if room != 0 else ()))
    are_last = room is not None and min(room, len(view.fresh)) <= ctx.rules.anti_repeat
    few = are_last or len(view.started) < ctx.rules.max_in_progress
    for key in view.started:
        if key not in held:
            if few and ctx.is_today(view.progress(key).seen_day):
                yield from new
            yield key
    yield from new


def _muddled(view: Frontier, held: Container[int]) -> list[int]:
    """The concepts with a misconception to confront."""
    found = (view.course.concepts[key] for key in view.misconceived if key not in view.waiting)
    return [each.id for each in found if each.kind == "skill" or not (each.id in held or view.is_buried(each))]


def _confronting(view: Frontier, muddled: list[int], *, may_review: bool) -> Choice:
    latest = max(muddled, key=lambda key: (view.progress(key).seen_at, key))
    return Choice(view.node(latest), "misconception", may_review)


def _may_review(ctx: Context, enrolment: Enrolment, view: Frontier, limits: Limits) -> bool:
    """A long run of reviews makes way for learning."""
    is_short = enrolment.pace.review_run < ctx.rules.max_review_run or not (view.started or view.fresh)
    return is_short and room_for_reviews(ctx, limits) > 0


def ready(
    ctx: Context,
    enrolment: Enrolment,
    view: Frontier,
    face: Face,
    limits: Limits,
    *,
    phase: Phase = "INSTRUCTION",
    proactive: bool = True,
) -> Iterator[Choice]:
    """A concept may come twice. Unless `proactive`, only a fading review interrupts learning."""
    rules, pace, agreed = ctx.rules, enrolment.pace, enrolment.upcoming.agreed
    if agreed is not None and not view.gate.is_locked(view.course.concepts[agreed]):
        yield Choice(view.node(agreed), "agreed", True)
    held = held_back(ctx, enrolment)
    if view.missed or view.stuck:
        yield from _after_a_miss(ctx, enrolment, view, held)

    may_review = _may_review(ctx, enrolment, view, limits)
    first_due = next(filterfalse(held.__contains__, view.due), None) if may_review and view.due else None
    review = view.node(first_due) if first_due else None
    if review and not proactive and view.unlearned and review.progress.recall(view.day_end) >= rules.fading:
        review = None
    if review and review.retention < rules.critical:
        yield Choice(review, "review", True)
    if view.misconceived and face.writes and (muddled := _muddled(view, held)):
        if pace.debug_run < rules.max_debug_run:
            yield _confronting(view, muddled, may_review=may_review)
        else:  # its turns are used up, so anything without a misconception goes first
            held = (*muddled, *held)

    reviews: Iterable[Choice] = ()
    if view.due and room_for_reviews(ctx, limits):
        due = (key for key in view.due if key not in held and (face.writes or enrolment.stock(key)))
        reviews = (Choice(view.node(key), "review", True) for key in due)
    yield from reviews if review else ()
    if phase == "DIAGNOSTIC":
        yield Choice(view.node(view.fresh[0].id), "probe", may_review)
    for key in _to_learn(ctx, view, held, None if face.writes else room_for_new(ctx, enrolment, limits)):
        if face.writes or enrolment.stock(key):
            cold = key not in view.started and asks_first(rules, pace)
            yield Choice(view.node(key), "probe" if cold else "learn", may_review)
    yield from reviews


def just_answered(ctx: Context, enrolment: Enrolment, view: Frontier, limits: Limits) -> Iterator[Choice]:
    """The longest unseen first. A card that was right is not asked twice running."""
    room = room_for_reviews(ctx, limits)
    answered = view.nodes({*held_back(ctx, enrolment), *view.missed} & view.gate.progress.keys())
    for node in sorted(answered, key=lambda each: each.progress.seen_at):
        goes_on = node.concept.id in view.started or (node.is_due and room)
        if node.concept.id in view.missed or (goes_on and not is_last_card(ctx, enrolment, node.concept)):
            yield Choice(node, "review" if node.is_due else "learn", True)


def _nearly_due(ctx: Context, view: Frontier, held: Container[int]) -> Node | None:
    """The mastered concept that would gain most from an early review."""
    progress, day_end = view.gate.progress, view.day_end
    ranked = [
        (key in held, retrievability(each.card, day_end), each.seen_at, place, key)
        for place, key in enumerate(islice(view.scheduled, SOONEST))
        if (each := progress[key]).mastered and each.card
    ]
    return next((view.node(key) for *_, key in sorted(ranked) if not view.is_buried(view.course.concepts[key])), None)


def _to_fill_time(ctx: Context, enrolment: Enrolment, view: Frontier, limits: Limits) -> Iterator[Choice]:
    """Today's work is done, or was just answered. This is still better than nothing."""
    held, may_review = held_back(ctx, enrolment), _may_review(ctx, enrolment, view, limits)
    early = _nearly_due(ctx, view, held)
    if view.due:
        yield from (each for each in just_answered(ctx, enrolment, view, limits) if each.node.is_due)
    if view.unlearned and may_review and early and early.retention < ctx.rules.early_review_at:
        yield Choice(early, "review", True)
    for node in view.nodes(chain(view.started, view.waiting)):
        copied = node.concept.id in view.waiting and is_last_card(ctx, enrolment, node.concept)
        if not (copied or view.is_buried(node.concept)):
            yield Choice(node, "learn", may_review)
    if muddled := _muddled(view, held):
        yield _confronting(view, muddled, may_review=may_review)
    # Once the day's reviews are spent, the optional challenge must not be one more of them.
    anything = view.nodes(chain(view.due, view.waiting, view.buried, view.set_aside, view.gate.progress))
    yield from (Choice(node, "optional", False) for node in chain([early] if early else [], anything))


def choose(
    ctx: Context, enrolment: Enrolment, view: Frontier, phase: Phase, *, more_reviews: bool, proactive: bool
) -> Choice | None:
    """For a tutor who can ask anything. `None` only for a course without concepts."""
    limits = Limits(more_reviews)
    first = next(ready(ctx, enrolment, view, CHAT, limits, phase=phase, proactive=proactive), None)
    return first or next(_to_fill_time(ctx, enrolment, view, limits), None)
