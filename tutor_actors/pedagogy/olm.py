"""The open learner model: what the tutor believes about the learner, in terms that they can check."""

from collections import Counter
from collections.abc import Sequence

from tutor_actors.algorithms import fsrs
from tutor_actors.model.calendar import DAY, iso_time
from tutor_actors.model.concept import Progress
from tutor_actors.model.domain import DAWN, Domain
from tutor_actors.pedagogy import alerts, metacognition, sessions
from tutor_actors.pedagogy.frontier import frontier, is_met
from tutor_actors.pedagogy.rules import FADING
from tutor_actors.pedagogy.turn import Json, Turn

WEEK = 7 * DAY
BUCKETS = ("solid", "in_progress", "fragile", "not_started")
_FOCUS_REASONS = {"FORGETTING": "it is being forgotten", "ZPD_DRIFT": "it is too hard", "PLATEAU": "it has stalled"}


def bucket(turn: Turn, progress: Progress) -> str:
    if progress.card is None:
        return "not_started"
    if progress.retention(turn.now) < FADING:
        return "fragile"
    if is_met(progress, turn.rules):
        return "solid"
    return "fragile" if progress.p < 0.30 else "in_progress"


def summary(turn: Turn, domain: Domain) -> Json:
    counts = Counter(bucket(turn, concept.progress) for concept in domain.concepts.values())
    return {
        "domain_id": domain.id,
        "domain_name": domain.name,
        **({"personal_goal": domain.goal} if domain.goal else {}),
        **{name: counts[name] for name in BUCKETS},
        "kst_progress": round(counts["solid"] / max(1, len(domain.concepts)), 4),
    }


def _focus(turn: Turn, domain: Domain) -> Json:
    found = alerts.pending(turn, [domain])
    for kind, reason in _FOCUS_REASONS.items():
        if alert := next((alert for alert in found if alert["type"] == kind), None):
            return {"focus_concept": alert["concept"], "focus_reason": reason, "focus_urgency": alert["urgency"]}
    if available := frontier(turn, domain).available():
        return {"focus_concept": available[0], "focus_reason": "it is next to learn", "focus_urgency": "info"}
    return {}


def _trend(values: Sequence[float], step: float) -> metacognition.Trend:
    change = values[-1] - values[-3]
    return "improving" if change > step else "declining" if change < -step else "stable"


def snapshot(turn: Turn, domain: Domain) -> Json:
    learner = turn.learner
    result = summary(turn, domain) | _focus(turn, domain)
    result["calibration_bias"] = bias = round(metacognition.bias(learner), 4)
    if len(scores := metacognition.autonomy_scores(learner)) >= 3:
        result["autonomy_trend"] = _trend(scores, 0.10)
    if len(ratings := [affect.satisfaction for affect in learner.affects if affect.satisfaction]) >= 3:
        result["affect_trend"] = _trend(ratings, 1)
    result["has_actionable"] = (
        "focus_concept" in result
        or abs(bias) > metacognition.BIAS_DIVERGING
        or "declining" in (result.get("autonomy_trend"), result.get("affect_trend"))
    )
    return result


def recent_events(turn: Turn, domains: Sequence[Domain]) -> list[Json]:
    """The week's transitions, newest first."""
    found: list[tuple[float, str, str, str]] = []
    for domain in domains:
        for concept in domain.concepts.values():
            progress = concept.progress
            kind, message = ("mastery_threshold", "Mastered") if progress.mastered else ("retention_drop", "Lost")
            found.append((progress.mastery_changed_at, kind, message, concept.name))
            if progress.card and not frontier(turn, domain).nodes[concept.id].locked:
                found.append((fsrs.falls_below(progress.card, FADING), "retention_drop", "Fading", concept.name))
    if sessions.streak_days(turn):
        found.append((turn.learner.session.streak_since, "streak_start", "A streak began", ""))
    return [
        {"at": iso_time(at), "kind": kind, "message": f"{message}: {name}" if name else message}
        | ({"concept": name} if name else {})
        for at, kind, message, name in sorted(found, reverse=True)
        if 0 <= turn.now - at <= WEEK
    ]


def narrative(turn: Turn, domain: Domain) -> Json | None:
    """The story of the last month, for the start of a session."""
    earliest: dict[int, float] = {}
    for day, values in reversed(domain.p_at_dawn.items()):
        if day > turn.day - 30:
            earliest.update(DAWN.iter_unpack(values))
    gains = sorted(
        (
            (concept.progress.p - was, concept.name, concept.progress.p, was)
            for key, was in earliest.items()
            if (concept := domain.concepts.get(key)) and concept.progress.p - was > 0.05
        ),
        key=lambda gain: (-gain[0], gain[1]),
    )[:3]
    milestones = sorted(
        concept.name
        for concept in domain.concepts.values()
        if concept.progress.mastered and turn.age(concept.progress.mastery_changed_at) <= WEEK
    )
    last_at, streak = turn.learner.session.last_at, sessions.streak_days(turn)
    dormant = bool(last_at) and turn.age(last_at) > DAY
    if not (gains or milestones or streak or dormant):
        return None
    return {
        "mastery_trajectory": [
            {"concept": name, "mastery_now": round(now, 4), "mastery_was": round(was, 4), "delta": round(delta, 4)}
            for delta, name, now, was in gains
        ],
        "session_streak": streak,
        "autonomy_trend": metacognition.autonomy_trend(turn.learner),
        "milestones_this_week": milestones[:20],
        "dormancy_imminent": dormant,
        "instruction": "Tell this in one or two sentences. After an absence, welcome the learner without blame.",
    }
