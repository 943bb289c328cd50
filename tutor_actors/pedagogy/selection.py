"""The gate controller and concept selector: which concept comes next, and why.

Locked concepts are in none of the frontier's lanes, so no rule here can choose one.
"""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from tutor_actors.model.domain import Domain
from tutor_actors.pedagogy.frontier import Frontier, Node
from tutor_actors.pedagogy.phase import Phase
from tutor_actors.pedagogy.rules import CRITICAL, FADING
from tutor_actors.pedagogy.turn import Turn

MAX_IN_PROGRESS = 4
MAX_REVIEW_RUN = 2
MAX_REVIEWS_A_DAY = 20
MAX_DEBUG_RUN = 3
ANTI_REPEAT = 3

Reason = Literal["plan", "misconception", "review", "probe", "learn", "optional"]


class Choice(Struct, gc=False):
    node: Node
    reason: Reason
    may_review: bool


def held_back(domain: Domain) -> tuple[int, ...]:
    """The concepts that anti-repeat would rather skip."""
    return domain.pace.latest[: min(ANTI_REPEAT, len(domain.concepts) - 1)]


def reviews_today(turn: Turn) -> int:
    tallies = turn.learner.tallies
    return tallies[-1].reviews if tallies and turn.is_today(tallies[-1].day) else 0


def _first(lane: Iterable[Node], held: tuple[int, ...]) -> Node | None:
    for node in lane:
        if node.concept.id not in held:
            return node
    return None


def _to_learn(view: Frontier, held: tuple[int, ...]) -> Node | None:
    started = _first(view.started, held)
    if view.fresh and len(view.started) < MAX_IN_PROGRESS:
        fresh = view.fresh[0]
        return started if started and (started.rank, started.name) < (fresh.rank, fresh.name) else fresh
    if started or not view.started:
        return started
    # Anti-repeat yields rather than leave nothing to learn.
    return max(view.started, key=lambda node: held.index(node.concept.id))


def choose(
    turn: Turn, domain: Domain, view: Frontier, phase: Phase, *, more_reviews: bool, proactive: bool
) -> Choice | None:
    """`None` only for a domain without concepts. Unless `proactive`, only a fading review interrupts learning."""
    pace = domain.pace
    may_review = (more_reviews or reviews_today(turn) < MAX_REVIEWS_A_DAY) and (
        pace.review_run < MAX_REVIEW_RUN or not view.unlearned
    )
    if domain.plan is not None and not view.nodes[domain.plan].locked:
        return Choice(view.nodes[domain.plan], "plan", True)

    review = view.due[0] if view.due and may_review else None
    if review and not proactive and view.unlearned and review.retention >= FADING:
        review = None
    if review and review.retention < CRITICAL:
        return Choice(review, "review", True)

    held = held_back(domain)
    misconceived = None
    if view.misconceived:
        misconceived = max(view.misconceived.values(), key=lambda node: (node.concept.progress.seen_at, node.name))
        if pace.debug_run < MAX_DEBUG_RUN:
            return Choice(misconceived, "misconception", may_review)
        # Its turns are used up: take anything without a misconception first.
        held = (*view.misconceived, *held)
        if review:
            review = _first(view.due, tuple(view.misconceived))
    if review:
        return Choice(review, "review", True)
    if phase == "DIAGNOSTIC":
        return Choice(view.fresh[0], "probe", may_review)
    if node := _to_learn(view, held):
        if node.concept.id in view.misconceived and view.fresh:
            node = view.fresh[0]
        return Choice(node, "learn", may_review)
    if misconceived:
        return Choice(misconceived, "misconception", may_review)
    if view.resting:
        # Once the day's reviews are spent, the optional challenge must not be one more of them.
        rested = (node for node in view.resting if not node.is_due) if view.due else view.resting
        return Choice(_first(rested, held) or view.resting[-1], "optional", False)
    return None
