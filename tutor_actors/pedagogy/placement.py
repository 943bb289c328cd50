"""Placement: testing out of what is already known. The server picks each probe.

Its whole state is the last day's probes, so it cannot be restarted to shake off a failure. The learner is taken
to know each concept with some chance r, given that they know its prerequisites. A probe that would place n
concepts is then passed with chance r^n. The probes so far give a posterior over r, and the next is the one
expected to settle the most concepts per question.
"""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from tutor_actors.algorithms import fsrs, kst, sm2
from tutor_actors.model.calendar import DAY
from tutor_actors.model.concept import APPLY, Concept, Progress
from tutor_actors.model.domain import Domain, Drill, Probe
from tutor_actors.model.events import Event, Probed, ProgressSet, Words
from tutor_actors.model.receipts import Marking, Receipt
from tutor_actors.pedagogy.frontier import frontier
from tutor_actors.pedagogy.sessions import SESSION_GAP
from tutor_actors.pedagogy.turn import Turn

# Probes in a row that place nothing. Someone who has been placed twice is no lucky beginner, and gets longer.
MAX_FRUITLESS, MAX_FRUITLESS_ONCE_PROVEN = 8, 16
PLACED_P = 0.9
_RATES = (0.1, 0.5, 0.8, 0.9, 0.96, 0.99, 0.999)


def _closure(graph: Mapping[int, Iterable[int]], order: Iterable[int], bits: Mapping[int, int]) -> dict[int, int]:
    """For each concept, the set of it and all that its edges lead to, as bits."""
    sets: dict[int, int] = {}
    for key in order:
        found = bits[key]
        for other in graph[key]:
            found |= sets[other]
        sets[key] = found
    return sets


class _Survey:
    def __init__(self, turn: Turn, domain: Domain) -> None:
        graph = domain.graph()
        order = kst.topological_order(graph)
        self.bits = {key: 1 << index for index, key in enumerate(graph)}
        self.up = _closure(graph, order, self.bits)
        self.down = _closure(kst.successors(graph), reversed(order), self.bits)
        self.probes = [probe for probe in domain.probes if turn.age(probe.at) < DAY]
        self.unsettled = sum(self.bits[key] for key, c in domain.concepts.items() if not c.progress.mastered)
        for probe in self.probes:
            if probe.outcome == "failed":
                self.unsettled &= ~self.down.get(probe.concept, 0)

    def is_unsettled(self, key: int) -> bool:
        return bool(self.unsettled & self.bits.get(key, 0))

    def reach(self, key: int) -> int:
        return (self.up[key] & self.unsettled).bit_count()

    def half_passed(self) -> int | None:
        last = self.probes[-1] if self.probes else None
        return last.concept if last and last.outcome == "passed" and self.is_unsettled(last.concept) else None

    def posterior(self) -> list[float]:
        weights = [1.0] * len(_RATES)
        for probe in self.probes:
            if probe.outcome in ("placed", "failed"):
                chances = [0.05 + 0.9 * rate**probe.reach for rate in _RATES]  # allowing for slips and luck
                likelihoods = chances if probe.outcome == "placed" else [1 - chance for chance in chances]
                weights = [weight * likelihood for weight, likelihood in zip(weights, likelihoods, strict=True)]
                weights = [weight / sum(weights) for weight in weights]
        return [weight / sum(weights) for weight in weights]


def pick(turn: Turn, domain: Domain) -> Concept | None:
    """The next concept to probe, or `None` when placement is over."""
    survey = _Survey(turn, domain)
    outcomes = [probe.outcome for probe in reversed(survey.probes)]
    fruitless = outcomes.index("placed") if "placed" in outcomes else len(outcomes)
    limit = MAX_FRUITLESS_ONCE_PROVEN if outcomes.count("placed") >= 2 else MAX_FRUITLESS
    if (again := survey.half_passed()) is not None and fruitless < limit:
        return domain.concepts[again]
    if fruitless >= limit - 1:  # a new concept would need two more
        return None
    posterior = survey.posterior()

    def worth(key: int) -> float:
        placed, ruled_out = survey.reach(key), (survey.down[key] & survey.unsettled).bit_count()
        chance = sum(weight * rate**placed for weight, rate in zip(posterior, _RATES, strict=True))
        return (chance * placed + (1 - chance) * ruled_out) / (1 + chance)

    best = max(filter(survey.is_unsettled, domain.concepts), key=worth, default=None)
    return None if best is None else domain.concepts[best]


def _placed(turn: Turn, domain: Domain, old: Progress, *, provisional: bool) -> Progress:
    card = fsrs.review(None, fsrs.Rating.Good, turn.now)
    return replace(
        old,
        p=max(old.p, PLACED_P),
        best_p=max(old.p, PLACED_P),
        card=replace(card, due=turn.now + DAY) if provisional else card,
        sm2_card=sm2.review(None, fsrs.Rating.Good, turn.now) if domain.scheduler == "sm2" else None,
        mastered=True,
        mastery_changed_at=turn.now,
        fail_run=0,
        stalled=0,
        rung=APPLY,
        applied=True,
        server_marked=True,
        placed=True,
        provisional=provisional,
    )


def probed(
    turn: Turn, domain: Domain, drill: Drill, words: Words, marking: Marking, *, correct: bool
) -> tuple[Receipt, list[Event]]:
    """A probe is a test, not practice: unless it places something, no estimate moves."""
    survey, concept = _Survey(turn, domain), domain.concepts[drill.concept]
    probe = Probe(turn.now, concept.id, "helped" if correct else "failed", survey.reach(concept.id))
    placed: dict[int, Progress] = {}
    if marking.clean:
        probe = replace(probe, outcome="placed" if survey.half_passed() == concept.id else "passed")
    if probe.outcome == "placed":
        placed = {
            key: _placed(turn, domain, other.progress, provisional=other is not concept)
            for key, other in domain.concepts.items()
            if survey.up[concept.id] & survey.unsettled & survey.bits[key]
        }
    nodes = frontier(turn, domain).nodes
    unlocked = tuple(
        key
        for key, node in nodes.items()
        if placed and node.locked and key not in placed
        if all(nodes[need].met or need in placed for need in node.concept.requires)
    )
    progress = placed.get(concept.id, concept.progress)
    receipt = Receipt(
        domain.id, concept.id, correct, progress.mastered, progress.p, 0.0, 0.0, unlocked=unlocked,
        marking=replace(marking, placed=len(placed)),
    )  # fmt: skip
    events: list[Event] = [Probed(turn.now, drill.id, turn.day, probe, receipt, words)]
    return receipt, [*events, ProgressSet(turn.now, domain.id, placed)] if placed else events


def is_under_way(turn: Turn, domain: Domain) -> bool:
    """A probe was just picked or graded, and there is more to test."""
    last_at = domain.probes[-1].at if domain.probes else 0.0
    just_probed = turn.age(last_at) <= turn.age(turn.learner.session.last_at) and turn.age(last_at) < SESSION_GAP
    return domain.probe is not None or (just_probed and pick(turn, domain) is not None)
