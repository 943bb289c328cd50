"""Alerts, misconceptions, briefs and the mirror, as results show them."""

from msgspec.structs import asdict

from tutor_actors.connector.tool import Call, Json
from tutor_actors.model.calendar import iso_time
from tutor_actors.model.records import Affect
from tutor_actors.teaching.reflection import fade, motivation
from tutor_actors.teaching.reflection.metacognition import Mirror
from tutor_actors.teaching.reports.alerts import Alert
from tutor_actors.teaching.reports.troubles import WrongBelief

_ADVICE = {
    "PLATEAU": "Change the format of the exercises.",
    "MASTERY_READY": "Offer a mastery challenge.",
    "OVERLOAD": "A long stretch of work: take a break.",
    "DEPENDENCY_INCREASING": "They lean on help more and more: say so, and let them try alone first.",
    "AFFECT_NEGATIVE": "The last two sessions went badly: go lighter.",
    "TRANSFER_BLOCKED": "It does not carry over to new contexts: have the learner explain it in plain words.",
}
INSTRUCTIONS: dict[motivation.Kind, str] = {
    "milestone": "Mark this progress soberly, in one sentence, and tie it to the whole.",
    "competence_value": "In one sentence, say what this skill gains on that axis. Invent no figure, quote nothing.",
    "growth_mindset": "In one sentence, credit effort and strategy, never talent.",
    "affect_reframe": "In one sentence, acknowledge how it felt, then reframe it.",
    "plateau_recontext": "In one sentence, offer a concrete new angle.",
    "why_this_exercise": "In one sentence, link this exercise to the concept and the learner's goal.",
}
NO_BRIEF = {"kind": ""}


def advice(alert: Alert) -> str:
    match alert.kind:
        case "FORGETTING":
            return f"Review it now, for {alert.review_minutes} minutes."
        case "ZPD_DRIFT" if alert.urgency == "info":
            return "Ease off."
        case "ZPD_DRIFT":
            return "Ease off: take a smaller step." + (
                alert.usual_error and f" The errors are mostly {alert.usual_error}."
            )
        case "CALIBRATION_DIVERGING":
            return f"Tell the learner that they {'over' if alert.bias > 0 else 'under'}estimate what they know."
    return _ADVICE[alert.kind]


def shown_alert(alert: Alert) -> Json:
    facts = {
        "retention": alert.retention,
        "hours_until_critical": alert.hours_until_critical,
        "error_rate": alert.error_rate,
        "sessions_stalled": alert.stalled,
        "domain_id": alert.enrolment or None,
    }
    shown = {
        "type": alert.kind,
        "concept": alert.concept,
        "urgency": alert.urgency,
        "recommended_action": advice(alert),
    }
    return shown | {name: value for name, value in facts.items() if value is not None}


def shown_misconception(belief: WrongBelief) -> Json:
    known = belief.misconception
    return {
        "concept": belief.concept,
        "misconception_type": known.label,
        "count": known.count,
        "first_seen": iso_time(known.first_at),
        "last_seen": iso_time(known.last_at),
        "last_error_detail": known.detail,
        "status": "active" if belief.active else "resolved",
    }


def _subject(subject: motivation.Subject, concept: str) -> Json:
    if isinstance(subject, motivation.Milestone):
        now, was = round(subject.p, 4), round(subject.p_before, 4)
        delta = {"concept": subject.concept, "mastery_now": now, "mastery_was": was, "threshold": subject.threshold}
        return {"progress_delta": delta}
    if isinstance(subject, motivation.Worth):
        return {"value_framing": asdict(subject) if subject.statement else {"axis": subject.axis}}
    if isinstance(subject, motivation.Setback):
        failure = subject.failure
        context = {"concept": concept, "hints_requested": failure.hints, "hours_ago": subject.hours_ago}
        if failure.error_type:
            context["error_type"] = failure.error_type
        if failure.misconception:
            context["misconception_type"] = failure.misconception
        return {"failure_context": context}
    return {"affect_context": asdict(subject)} if subject else {}


def shown_brief(brief: motivation.Brief | None, concept: str, fading: fade.Fade) -> Json:
    if brief is None:
        return NO_BRIEF
    shown = {
        "kind": brief.kind,
        **_subject(brief.subject, concept),
        "interest_phase": brief.interest,
        "instruction": "Be brief." if fading is fade.MID else INSTRUCTIONS[brief.kind],
    }
    if brief.goal:
        shown["goal_link"] = brief.goal
    return shown


def shown_mirror(mirror: Mirror | None) -> Json | None:
    return asdict(mirror) if mirror else None


def shown_affect(call: Call, affect: Affect) -> Json:
    return {
        "ID": affect.id,
        "LearnerID": call.learner.id,
        "SessionID": affect.session_id,
        "Energy": affect.energy,
        "SubjectConfidence": affect.confidence,
        "Satisfaction": affect.satisfaction,
        "PerceivedDifficulty": affect.difficulty,
        "NextSessionIntent": affect.intent,
        "AutonomyScore": round(affect.autonomy or 0, 4),
        "CreatedAt": iso_time(affect.created_at),
    }
