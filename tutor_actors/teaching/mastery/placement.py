"""Placement: testing out of what is already known. The server picks each probe.

Its whole state is the last day's probes, so it cannot be restarted to shake off a failure. The learner is taken
to know each concept with some chance r, given that they know its prerequisites. A probe that would place n
concepts is then passed with chance r^n. The probes so far give a posterior over r, and the next is the one
expected to settle the most concepts per question.
"""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from tutor_actors.algorithms import kst
from tutor_actors.model.calendar import DAY
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.events import Probed, ProgressSet
from tutor_actors.model.progress import to_record
from tutor_actors.model.records import APPLY, Concept, Drill, Feedback, Marking, Probe, ProgressRecord, Schedule, Words
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.graph.gate import Gate
from tutor_actors.teaching.scheduling import cards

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


def _surveyed(enrolment: Enrolment, probes: list[Probe], tested: int | None) -> dict[int, tuple[int, ...]]:
    """The graph, in declared order. Concepts with no links are all worth the same, so the first stands for the rest."""
    course, progress = enrolment.course, enrolment.progress
    failed = {probe.concept for probe in probes if probe.outcome == "failed"}
    unmastered = (key for key in course.concepts if key not in progress or not progress[key].mastered)
    loose = next((key for key in unmastered if key not in course.linked and key not in failed), None)
    others = (key for key in (loose, tested, *(probe.concept for probe in probes)) if key and key in course.concepts)
    in_order = sorted(course.linked.union(others), key=course.positions.__getitem__)
    return {key: course.concepts[key].requires for key in in_order}


class _Survey:
    def __init__(self, ctx: Context, enrolment: Enrolment, tested: int | None = None) -> None:
        self.probes = [probe for probe in enrolment.drills.probes if ctx.age(probe.at) < DAY]
        graph = _surveyed(enrolment, self.probes, tested)
        order = kst.topological_order(graph)
        self.bits = {key: 1 << index for index, key in enumerate(graph)}
        self.up = _closure(graph, order, self.bits)
        self.down = _closure(kst.successors(graph), reversed(order), self.bits)
        self.unsettled = sum(bit for key, bit in self.bits.items() if not ctx.progress(enrolment, key).mastered)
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


def pick(ctx: Context, enrolment: Enrolment) -> Concept | None:
    """The next concept to probe, or `None` when placement is over."""
    survey, concepts, rules = _Survey(ctx, enrolment), enrolment.course.concepts, ctx.rules
    outcomes = [probe.outcome for probe in reversed(survey.probes)]
    fruitless = outcomes.index("placed") if "placed" in outcomes else len(outcomes)
    limit = rules.max_fruitless_probes_once_proven if outcomes.count("placed") >= 2 else rules.max_fruitless_probes
    if (again := survey.half_passed()) is not None and fruitless < limit:
        return concepts[again]
    if fruitless >= limit - 1:  # a new concept would need two more
        return None
    posterior = survey.posterior()

    def worth(key: int) -> float:
        placed, ruled_out = survey.reach(key), (survey.down[key] & survey.unsettled).bit_count()
        chance = sum(weight * rate**placed for weight, rate in zip(posterior, _RATES, strict=True))
        return (chance * placed + (1 - chance) * ruled_out) / (1 + chance)

    best = max(filter(survey.is_unsettled, survey.bits), key=worth, default=None)
    return None if best is None else concepts[best]


def _placed(
    ctx: Context, enrolment: Enrolment, concept_id: int, schedule: Schedule, *, provisional: bool
) -> ProgressRecord:
    old = to_record(ctx.progress(enrolment, concept_id))
    p = max(old.estimate.p, ctx.rules.placed_p)
    return ProgressRecord(
        estimate=replace(old.estimate, p=p, best_p=p, stalled=0),
        schedule=schedule,
        mastery=replace(
            old.mastery,
            mastered=True,
            mastery_changed_at=ctx.now,
            rung=APPLY,
            applied=True,
            server_marked=True,
            placed=True,
            provisional=provisional,
        ),
        practice=replace(old.practice, fail_run=0),
    )


def assess_probe(
    ctx: Context, enrolment: Enrolment, drill: Drill, words: Words, marking: Marking, *, correct: bool
) -> tuple[Probed, list[ProgressSet]]:
    """A probe is a test, not practice: unless it places something, no estimate moves."""
    survey, concepts, tested = _Survey(ctx, enrolment, drill.concept), enrolment.course.concepts, drill.concept
    probe = Probe(ctx.now, tested, "helped" if correct else "failed", survey.reach(tested))
    if marking.clean:
        probe = replace(probe, outcome="placed" if survey.half_passed() == tested else "passed")
    old, placed = ctx.progress(enrolment, tested), {}
    feedback = Feedback(old.mastered, old.p, marking=marking)
    if probe.outcome == "placed":
        reached, gate = survey.up[tested] & survey.unsettled, Gate(enrolment.progress, ctx.rules)
        keys = [key for key, bit in survey.bits.items() if reached & bit]
        schedules = cards.after_placement(ctx, enrolment, keys, tested=tested)
        placed = {key: _placed(ctx, enrolment, key, schedules[key], provisional=key != tested) for key in keys}
        unlocked = (key for key in survey.bits if key not in placed and gate.would_open(concepts[key], once_met=placed))
        feedback = Feedback(
            mastered=True,
            p=placed[tested].estimate.p,
            unlocked=tuple(unlocked),
            marking=replace(marking, placed=len(placed)),
        )
    event = Probed(
        ctx.now, enrolment=enrolment.id, drill_id=drill.id, day=ctx.day, probe=probe, words=words, feedback=feedback
    )
    return event, [ProgressSet(ctx.now, enrolment.id, placed)] if placed else []


def has_run_long(ctx: Context, enrolment: Enrolment) -> bool:
    """By now it has found the bulk. What is left is found as cheaply by asking first."""
    return sum(ctx.age(probe.at) < DAY for probe in enrolment.drills.probes) >= ctx.rules.probes_before_offer


def is_under_way(ctx: Context, enrolment: Enrolment) -> bool:
    """A probe was just picked or graded, and there is more to test."""
    drills = enrolment.drills
    since = ctx.age(drills.probes[-1].at if drills.probes else 0.0)
    just_probed = since <= ctx.age(ctx.learner.session.last_at) and since < ctx.rules.session_gap_seconds
    return drills.picked is not None or (just_probed and pick(ctx, enrolment) is not None)
