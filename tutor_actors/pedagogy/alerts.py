"""The nine alerts, computed on demand. A locked concept raises none."""

from collections.abc import Iterable
from typing import Any

from tutor_actors.algorithms import fsrs, prediction
from tutor_actors.model.calendar import HOUR
from tutor_actors.model.concept import Concept
from tutor_actors.model.domain import Domain
from tutor_actors.pedagogy import metacognition, sessions
from tutor_actors.pedagogy.actions import on_plateau
from tutor_actors.pedagogy.frontier import Frontier, Node, frontier
from tutor_actors.pedagogy.rules import CRITICAL, FORGETTING
from tutor_actors.pedagogy.turn import Json, Turn

URGENCIES = ("critical", "warning", "info")
METACOGNITIVE = ("DEPENDENCY_INCREASING", "CALIBRATION_DIVERGING", "AFFECT_NEGATIVE", "TRANSFER_BLOCKED")
ZPD_FLOOR = 0.55
TRANSFER_PASS = 0.5


def _alert(kind: str, urgency: str, action: str, concept: str = "", **details: Any) -> Json:
    return {"type": kind, "concept": concept, "urgency": urgency, "recommended_action": action, **details}


def _forgetting(turn: Turn, node: Node) -> Json:
    assert node.card is not None
    critical = node.retention < CRITICAL
    action = f"Review it now, for {12 if node.card.lapses > 2 else 8} minutes."
    alert = _alert("FORGETTING", URGENCIES[not critical], action, node.name, retention=round(node.retention, 4))
    if not critical:
        alert["hours_until_critical"] = round((fsrs.falls_below(node.card, CRITICAL) - turn.now) / HOUR, 1)
    return alert


def transfer_blocked(concept: Concept) -> bool:
    latest = {transfer.context: transfer.score for transfer in concept.transfers}
    return concept.progress.mastered and sum(score < TRANSFER_PASS for score in latest.values()) >= 2


def _struggles(turn: Turn, domain: Domain, concept: Concept) -> list[Json]:
    progress, found = concept.progress, []
    if progress.fail_run >= 3:
        errors = [a.error_type for a in turn.learner.recent if a.concept == concept.id and a.domain == domain.id]
        common = [kind for kind in ("KNOWLEDGE_GAP", "LOGIC_ERROR", "SYNTAX_ERROR") if errors.count(kind) >= 3]
        action = "Ease off: take a smaller step." + (f" The errors are mostly {common[0]}." if common else "")
        rate = round(progress.fail_run / (progress.fail_run + 1), 4)
        found.append(_alert("ZPD_DRIFT", "warning", action, concept.name, error_rate=rate))
    if on_plateau(progress):
        action = "Change the format of the exercises."
        found.append(_alert("PLATEAU", "warning", action, concept.name, sessions_stalled=progress.stalled))
    if concept.transfers and transfer_blocked(concept):
        action = "It does not carry over to new contexts: have the learner explain it in plain words."
        found.append(_alert("TRANSFER_BLOCKED", "warning", action, concept.name))
    return found


def _of_concept(turn: Turn, domain: Domain, node: Node) -> list[Json]:
    progress = node.concept.progress
    found = [_forgetting(turn, node)] if node.retention < FORGETTING else []
    found += _struggles(turn, domain, node.concept)
    if progress.attempts and progress.fail_run < 3:
        chance = prediction.predict(learner=domain.ability, concept=progress.skill)
        if chance < ZPD_FLOOR:
            found.append(_alert("ZPD_DRIFT", "info", "Ease off.", node.name, error_rate=round(1 - chance, 4)))
    if node.mastered and not progress.challenge_passed and node.retention >= CRITICAL and not domain.guided:
        found.append(_alert("MASTERY_READY", "info", "Offer a mastery challenge.", node.name))
    return found


def of_learner(turn: Turn) -> list[Json]:
    found = []
    if sessions.is_overloaded(turn):
        found.append(_alert("OVERLOAD", "info", "Over 45 minutes of work: take a break."))
    if metacognition.dependency_increasing(turn.learner):
        found.append(_alert("DEPENDENCY_INCREASING", "warning", "Autonomy keeps falling: share the mirror."))
    bias = metacognition.bias(turn.learner)
    if abs(bias) > metacognition.BIAS_DIVERGING:
        action = f"Tell the learner that they {'over' if bias > 0 else 'under'}estimate what they know."
        found.append(_alert("CALIBRATION_DIVERGING", "warning", action))
    if metacognition.negative_affect(turn):
        found.append(_alert("AFFECT_NEGATIVE", "warning", "The last two sessions went badly: go lighter."))
    return found


def pending(turn: Turn, domains: Iterable[Domain]) -> list[Json]:
    """Every alert: those on learning and then the metacognitive ones, each most urgent first."""
    found = [
        alert | {"domain_id": domain.id}
        for domain in domains
        for node in frontier(turn, domain).nodes.values()
        if node.card
        for alert in _of_concept(turn, domain, node)
    ]
    return sorted(
        found + of_learner(turn),
        key=lambda a: (a["type"] in METACOGNITIVE, URGENCIES.index(a["urgency"]), a.get("retention", 1)),
    )


def pressing(turn: Turn, domain: Domain, view: Frontier, concept: Concept | None) -> list[Json]:
    """The few that bear on the next activity, found without a scan."""
    found = of_learner(turn)
    if view.due:
        found[:0] = [_forgetting(turn, node) for node in view.due[:3] if node.retention < FORGETTING]
    return found + _struggles(turn, domain, concept) if concept else found
