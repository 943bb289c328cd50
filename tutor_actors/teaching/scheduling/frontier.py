"""An enrolment's concepts, kept sorted by what may be done with them, so that no choice scans the graph.

This is the one place that decides what is due, and when a course is done.

A concept is offered if it is mastered, or if it is unlocked and serves the goal. Each one that is offered stands in
one of three lanes, best first: `fresh` (never answered), `started` or `resting` (mastered). Once it has a card it is
also in `due` or `scheduled`. Only a concept with progress has a node, so a large course costs a learner little.

An answer refiles its concept and any that it locks or unlocks. Time refiles a concept when it falls due and when its
retention drops, which is once a day because FSRS counts whole days. The result is always what a rebuild would give.
"""

from bisect import bisect_left, insort
from math import inf
from operator import attrgetter

from msgspec import Struct

from tutor_actors.algorithms import bkt, fsrs
from tutor_actors.model.calendar import DAY, age
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.progress import Progress
from tutor_actors.model.records import Concept
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.graph import relevance
from tutor_actors.teaching.graph.gate import Gate
from tutor_actors.teaching.mastery import misconceptions
from tutor_actors.teaching.rules import Rules

_NO_LANE, _STARTED, _RESTING = range(3)
_BY_RANK = attrgetter("rank", "rested_at", "name")
_BY_RETENTION = attrgetter("retention", "due", "name")
_BY_DUE = attrgetter("due", "name")
_BY_TICK = attrgetter("ticks_at", "name")


class Node(Struct, eq=False, gc=False):
    """A concept as it was last filed. The sort keys are copies, so that it can be found again after a change."""

    concept: Concept
    name: str
    progress: Progress
    weight: float
    rank: float  # minus its worth
    met: bool = False
    lane: int = _NO_LANE
    rested_at: float = 0.0
    card: fsrs.Card | None = None  # while the concept is offered
    due: float = 0.0
    is_due: bool = False
    retention: float = 1.0
    ticks_at: float = 0.0


class Frontier:
    def __init__(self, enrolment: Enrolment, now: float, rules: Rules) -> None:
        self.course, self.gate = enrolment.course, Gate(enrolment.progress, rules)
        self.as_of = self.next_tick = now
        self._rules, self._weights = rules, relevance.weights(enrolment, rules)
        self._nodes: dict[int, Node] = {}
        self._ticks: list[Node] = []

        self.fresh = [concept for concept in self.course.roots if self._weight(concept)]
        self.fresh.sort(key=self._fresh_key)
        self.started: list[Node] = []
        self.resting: list[Node] = []
        self.due: list[Node] = []  # most forgotten first
        self.scheduled: list[Node] = []  # soonest first
        self.misconceived: dict[int, Node] = {}
        self.mastered = 0
        # How many concepts serve the goal and are not mastered.
        self.unlearned = sum(map(bool, self._weights.values())) if self._weights else len(self.course.concepts)

        touched = sorted(enrolment.progress, key=lambda key: self.course.positions[key])
        for key in touched:
            self._file(self.course.concepts[key])
        opened = {each for key in touched if self._nodes[key].met for each in self.course.successors[key]}
        for key in opened.difference(touched):
            self._file(self.course.concepts[key])
        self.advance([], now)

    @property
    def done(self) -> bool:
        """All that serves the goal is mastered, and nothing is due."""
        return bool(self.course.concepts) and not self.unlearned and not self.due

    def node(self, concept: Concept) -> Node:
        """One is made up for a concept that has no progress."""
        if node := self._nodes.get(concept.id):
            return node
        weight, untouched = self._weight(concept), self._rules.untouched
        return Node(concept, concept.name, untouched, weight, -weight * self._gain(untouched.p))

    def touched(self) -> list[Node]:
        """The concepts that have progress, in declared order."""
        return sorted(self._nodes.values(), key=lambda node: self.course.positions[node.concept.id])

    def available(self, *, limit: int | None = None) -> list[Concept]:
        """What can be learned now, best first."""
        return [*(node.concept for node in self.started[:limit]), *self.fresh[:limit]][:limit]

    def next_due(self) -> float | None:
        return self.scheduled[0].due if self.scheduled else None

    def advance(self, changed: list[int], now: float) -> None:
        self.as_of, concepts = now, self.course.concepts
        # First find which prerequisites have changed sides, since filing their successors may file them too.
        crossed = [key for key in changed if self.gate.is_met(key) != (key in self._nodes and self._nodes[key].met)]
        while changed:
            self._file(concepts[changed.pop()])
        for key in crossed:
            for successor in self.course.successors[key]:
                self._file(concepts[successor])
        while self._ticks and self._ticks[0].ticks_at <= now:
            self._file(self._ticks[0].concept, ticked=True)
        self.next_tick = self._ticks[0].ticks_at if self._ticks else inf

    def _weight(self, concept: Concept) -> float:
        return self._weights.get(concept.id, 1.0)

    def _gain(self, p: float) -> float:
        return bkt.information_gain(p, slip=self._rules.slip, guess=self._rules.guess)

    def _fresh_key(self, concept: Concept) -> tuple[float, str]:
        return -self._weights.get(concept.id, 1.0), concept.name

    def _set_fresh(self, concept: Concept, *, fresh: bool) -> None:
        at = bisect_left(self.fresh, self._fresh_key(concept), key=self._fresh_key)
        listed = at < len(self.fresh) and self.fresh[at].id == concept.id
        if listed != fresh:
            self.fresh[at : at + listed] = [concept] * fresh

    def _file(self, concept: Concept, *, ticked: bool = False) -> None:
        progress = self.gate.progress.get(concept.id) or self._rules.untouched
        offered = progress.mastered or (self._weight(concept) > 0 and not self.gate.is_locked(concept))
        node = self._nodes.get(concept.id)
        if not (node and node.lane and progress.attempts):
            self._set_fresh(concept, fresh=offered and not progress.attempts and not progress.mastered)
        if concept.id in self.gate.progress:
            node = self._nodes[concept.id] = node or self.node(concept)
        elif node:  # its only answer was undone
            del self._nodes[concept.id]
        else:
            return

        if change := progress.mastered - node.progress.mastered:
            self.mastered += change
            self.unlearned -= change * (node.weight > 0)
        node.progress, node.met = progress, self.gate.is_met(concept.id)
        card = progress.card if offered else None
        if ticked or card is not node.card:
            self._schedule(node, card)
        self._rank(node, offered=offered)
        if offered and misconceptions.active(self._rules, progress):
            self.misconceived[concept.id] = node
        elif self.misconceived:
            self.misconceived.pop(concept.id, None)

    def _rank(self, node: Node, *, offered: bool) -> None:
        if node.lane:
            lane = self.started if node.lane == _STARTED else self.resting
            del lane[bisect_left(lane, _BY_RANK(node), key=_BY_RANK)]
        progress, node.lane = node.progress, _NO_LANE
        if progress.mastered:
            node.lane, node.rank, node.rested_at = _RESTING, node.weight * (node.retention - 1), progress.seen_at
            insort(self.resting, node, key=_BY_RANK)
            return
        p = progress.p if progress.attempts else self._rules.prior
        node.rank, node.rested_at = -node.weight * self._gain(p), 0.0
        if offered and progress.attempts:
            node.lane = _STARTED
            insort(self.started, node, key=_BY_RANK)

    def _schedule(self, node: Node, card: fsrs.Card | None) -> None:
        if node.card:
            lane, key = (self.due, _BY_RETENTION) if node.is_due else (self.scheduled, _BY_DUE)
            del lane[bisect_left(lane, key(node), key=key)]
            del self._ticks[bisect_left(self._ticks, _BY_TICK(node), key=_BY_TICK)]
        node.card, node.is_due, node.retention = card, False, 1.0
        if card is None:
            return
        now = self.as_of
        node.due = node.progress.due or card.due
        misdated = age(card.reviewed_at, now) == inf  # by a wrong clock: only a review can put that right
        node.is_due, node.retention = node.due <= now or misdated, fsrs.retrievability(card, now)
        days = -1 if misdated else max(0.0, (now - card.reviewed_at) // DAY) + 1
        tick = max(card.reviewed_at + days * DAY, now + 1e-3)  # rounding must never leave a tick in the past
        if node.is_due:
            node.ticks_at = tick
            insort(self.due, node, key=_BY_RETENTION)
        else:
            node.ticks_at = min(tick, node.due)
            insort(self.scheduled, node, key=_BY_DUE)
        insort(self._ticks, node, key=_BY_TICK)


def frontier(ctx: Context, enrolment: Enrolment) -> Frontier:
    cache = enrolment.cache
    current: Frontier | None = cache.frontier
    if current is None or ctx.now < current.as_of:
        cache.changed.clear()
        current = cache.frontier = Frontier(enrolment, ctx.now, ctx.rules)
    elif cache.changed or ctx.now >= current.next_tick:
        current.advance(cache.changed, ctx.now)
    return current
