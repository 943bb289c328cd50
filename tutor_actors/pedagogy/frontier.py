"""A domain's concepts, kept sorted by what may be done with them, so that no choice scans the graph.

Every unlocked concept that is worth studying stands in one of three lanes, best first: `fresh`, `started` or
`resting` (mastered). Once it has a card it is also in `due` or `scheduled`. An answer refiles its concept and
any that it locks or unlocks. Time refiles a concept when it falls due and when its retention drops, which is
once a day because FSRS counts whole days. The result is always what a rebuild from scratch would give.
"""

from bisect import bisect_left, insort
from math import inf
from operator import attrgetter

from msgspec import Struct

from tutor_actors.algorithms import bkt, fsrs, kst
from tutor_actors.model.calendar import DAY, age
from tutor_actors.model.concept import Concept, Progress
from tutor_actors.model.domain import Domain
from tutor_actors.pedagogy import misconceptions, relevance
from tutor_actors.pedagogy.rules import Rules
from tutor_actors.pedagogy.turn import Turn

_NOWHERE, _FRESH, _STARTED, _RESTING = range(4)
_BY_RANK = attrgetter("rank", "rested_at", "name")
_BY_RETENTION = attrgetter("retention", "due", "name")
_BY_DUE = attrgetter("due", "name")
_BY_TICK = attrgetter("ticks_at", "name")
_FRESH_GAIN = bkt.information_gain(bkt.PRIOR)


def is_met(progress: Progress, rules: Rules) -> bool:
    """Whether a prerequisite lets its successors open."""
    return progress.mastered or (not rules.one_threshold and progress.p >= rules.unlock)


class Node(Struct, eq=False, gc=False):
    """A concept as it was last filed. The sort keys are copies, so it can be found again after a change."""

    concept: Concept
    name: str
    weight: float
    successors: tuple[int, ...]
    met: bool
    missing: int = 0  # prerequisites not met
    mastered: bool = False
    lane: int = _NOWHERE
    rank: float = 0.0  # minus the score
    rested_at: float = 0.0
    card: fsrs.Card | None = None
    due: float = 0.0
    is_due: bool = False
    retention: float = 1.0
    ticks_at: float = 0.0

    @property
    def locked(self) -> bool:
        return self.missing > 0 and not self.mastered


class Frontier:
    __slots__ = (
        "_lanes", "_ticks", "as_of", "due", "fresh", "mastered", "misconceived", "next_tick", "nodes", "resting",
        "rules", "scheduled", "started", "unlearned",
    )  # fmt: skip

    def __init__(self, domain: Domain, now: float, rules: Rules) -> None:
        self.as_of, self.next_tick, self.rules = now, now, rules
        self.fresh: list[Node] = []
        self.started: list[Node] = []
        self.resting: list[Node] = []
        self.due: list[Node] = []  # most forgotten first
        self.scheduled: list[Node] = []  # soonest first
        self.misconceived: dict[int, Node] = {}
        self._ticks: list[Node] = []
        self._lanes: tuple[list[Node], ...] = ([], self.fresh, self.started, self.resting)
        weights, successors = relevance.weights(domain), kst.successors(domain.graph())
        self.nodes = {
            key: Node(concept, concept.name, weights[key], tuple(successors[key]), is_met(concept.progress, rules))
            for key, concept in domain.concepts.items()
        }
        self.mastered = 0
        self.unlearned = sum(weight > 0 for weight in weights.values())  # relevant and not mastered
        for node in self.nodes.values():
            if not node.met:
                for key in node.successors:
                    self.nodes[key].missing += 1
        for node in self.nodes.values():
            self._file(node)
        self.advance([], now)

    def advance(self, changed: list[int], now: float) -> None:
        self.as_of = now
        while changed:
            node = self.nodes[changed.pop()]
            self._file(node)
            met = is_met(node.concept.progress, self.rules)
            if met != node.met:
                node.met = met
                for key in node.successors:
                    self.nodes[key].missing += -1 if met else 1
                    self._file(self.nodes[key])
        while self._ticks and self._ticks[0].ticks_at <= now:
            self._file(self._ticks[0], ticked=True)
        self.next_tick = self._ticks[0].ticks_at if self._ticks else inf

    def _file(self, node: Node, *, ticked: bool = False) -> None:
        concept = node.concept
        progress = concept.progress
        if progress.mastered != node.mastered:
            node.mastered = progress.mastered
            change = 1 if node.mastered else -1
            self.mastered += change
            self.unlearned -= change * (node.weight > 0)
        offered = node.mastered or (node.weight > 0 and not node.missing)

        card = progress.card if offered else None
        if ticked or card is not node.card:
            self._schedule(node, card)

        if node.lane:
            lane = self._lanes[node.lane]
            del lane[bisect_left(lane, _BY_RANK(node), key=_BY_RANK)]
        node.rested_at = 0.0
        if not offered:
            node.lane = _NOWHERE
        elif node.mastered:
            node.lane, node.rank, node.rested_at = _RESTING, node.weight * (node.retention - 1), progress.seen_at
        elif progress.attempts:
            node.lane, node.rank = _STARTED, -node.weight * bkt.information_gain(progress.p)
        else:
            node.lane, node.rank = _FRESH, -node.weight * _FRESH_GAIN
        if offered:
            insort(self._lanes[node.lane], node, key=_BY_RANK)

        if offered and concept.misconceptions and misconceptions.active(concept):
            self.misconceived[concept.id] = node
        elif self.misconceived:
            self.misconceived.pop(concept.id, None)

    def _schedule(self, node: Node, card: fsrs.Card | None) -> None:
        if node.card:
            lane, key = (self.due, _BY_RETENTION) if node.is_due else (self.scheduled, _BY_DUE)
            del lane[bisect_left(lane, key(node), key=key)]
            del self._ticks[bisect_left(self._ticks, _BY_TICK(node), key=_BY_TICK)]
        node.card, node.is_due, node.retention = card, False, 1.0
        if card is None:
            return
        now = self.as_of
        node.due = node.concept.progress.due or card.due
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

    def available(self) -> list[str]:
        """The names of what can be learned now, best first."""
        return [node.name for node in (*self.started, *self.fresh)]

    def next_due(self) -> float | None:
        return self.scheduled[0].due if self.scheduled else None


def frontier(turn: Turn, domain: Domain) -> Frontier:
    derived = domain.derived
    current: Frontier | None = derived.frontier
    if current is None or turn.now < current.as_of:
        derived.changed.clear()
        current = derived.frontier = Frontier(domain, turn.now, turn.rules)
    elif derived.changed or turn.now >= current.next_tick:
        current.advance(derived.changed, turn.now)
    return current
