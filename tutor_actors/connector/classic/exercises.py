"""The classic loop: get an exercise, record the answer, or negotiate another exercise."""

from typing import Annotated, Literal

from pydantic import Field

from tutor_actors.actions import lookup
from tutor_actors.actions.change import Change
from tutor_actors.actions.study import exercises, reported
from tutor_actors.connector import misses
from tutor_actors.connector.classic.activity import SETUP_ACTIVITY, describe, next_activity
from tutor_actors.connector.refusals import explain_lock, needs_guided_tools
from tutor_actors.connector.results import SETUP_NEEDED, carry_on, credited, then, unlocked
from tutor_actors.connector.tool import Arguments, Call, Json, Outcome, Uses, tool
from tutor_actors.errors import Refusal
from tutor_actors.inputs.shapes import Long, Name, Share, Short
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.records import ActivityType, Answer
from tutor_actors.teaching.reports import standing

LOCKED_TRADEOFF = 0.2  # shown for each missing prerequisite; the gate refuses whatever it is


class NextActivity(Arguments):
    more_reviews: bool = Field(False, description="Only if the learner asks to go past their daily goal")


@tool("sets")
def get_next_activity(call: Call, args: NextActivity) -> Outcome:
    """The exercise to set now, chosen by the server. Teach only this concept, then call record_interaction."""
    enrolment = lookup.find(call, args.domain_id)
    if enrolment is None:
        return SETUP_ACTIVITY
    if enrolment.guided and call.settings.toolset == "classic":
        raise Refusal(needs_guided_tools(enrolment.name))
    return Change(lookup.focus(call, enrolment), lambda: next_activity(call, enrolment, more_reviews=args.more_reviews))


class Interaction(Arguments):
    concept: Name
    success: bool = Field(description="Whether the learner's own answer was right")
    attempt_id: Short = Field("", description="From the activity. Makes a retry safe")
    want_next: bool = Field(False, description="Also return the next activity")
    hints_requested: int = Field(0, ge=0, le=50)
    predicted_mastery: float | None = Field(None, ge=1, le=5, description="The learner's self-rating beforehand")
    confidence: Share | None = Field(None, description="How sure the learner seemed")
    activity_type: ActivityType | None = Field(None, description="Default: the one issued")
    response_time_seconds: Annotated[float, Field(ge=0, le=86_400)] | None = None
    error_type: Literal["SYNTAX_ERROR", "LOGIC_ERROR", "KNOWLEDGE_GAP"] | None = None
    misconception_type: Short = Field("", description="On a failure: a short label for the wrong belief")
    misconception_detail: Long = ""
    notes: Long = ""
    self_initiated: bool | None = None
    calibration_id: Short = ""
    uses: Uses = Field(default_factory=list)


def _recorded(call: Call, args: Interaction, recorded: reported.Recorded) -> Json:
    enrolment, feedback = recorded.enrolment, recorded.feedback
    state = standing.state(call, enrolment, recorded.concept)
    result: Json = {
        "updated": recorded.counted,
        "new_mastery": feedback.p,
        "predicted_success": feedback.predicted,
        "mastered": feedback.mastered,
        "standing": state,
        "unlocked": unlocked(enrolment, feedback.unlocked),
        "next_review_in_hours": feedback.review_in_hours,
        "engagement_signal": feedback.engagement,
        "fatigue_signal": feedback.fatigue,
        "frustration_signal": feedback.frustration,
        **credited(enrolment, feedback),
    }
    if recorded.counted and not args.success:
        result["instruction"] = misses.after_marking(state)
    if feedback.revoked:
        result["mastery_revoked"] = True
    if feedback.calibration_delta is not None:
        result["calibration_delta"] = round(feedback.calibration_delta, 4)
    if args.want_next or recorded.duplicate:
        result["next_activity"] = activity = next_activity(call, enrolment)
        result["next"] = activity["next"]
    else:
        result["next"] = carry_on(call, enrolment)
    if recorded.duplicate:
        result["duplicate"] = True
    if not recorded.counted:
        del result["predicted_success"]
        result["message"] = f"{args.activity_type} is no exercise: nothing was recorded."
    return result


@tool("adds", offers_setup=True, takes_answers=True)
def record_interaction(call: Call, args: Interaction) -> Outcome:
    """Record one answer that the learner really gave, right or wrong. With want_next=true this is the only call
    needed per exercise. A locked concept is refused."""
    answer = Answer(
        type=args.activity_type or "PRACTICE",
        success=args.success,
        id=args.attempt_id,
        hints=args.hints_requested,
        seconds=None if args.response_time_seconds is None else int(args.response_time_seconds),
        confidence=args.confidence,
        error_type=args.error_type or "",
        notes=args.notes,
        misconception=args.misconception_type.strip(),
        misconception_detail=args.misconception_detail,
        calibration_id=args.calibration_id,
    )
    marked = reported.Marked(
        concept=args.concept,
        answer=answer,
        as_issued=args.activity_type is None,
        enrolment_id=args.domain_id,
        self_rating=args.predicted_mastery,
        initiated=args.self_initiated,
        uses=args.uses,
    )
    return reported.record(call, marked).then(lambda recorded: _recorded(call, args, recorded))


class Negotiation(Arguments):
    session_id: Short = ""
    learner_concept: Short = Field("", description="What the learner would rather study")
    learner_rationale: Long = ""  # unread: v0.3 takes it, and decides without it


def _plan(call: Call, enrolment: Enrolment) -> Json | None:
    assigned = exercises.assignment(call, enrolment)
    if assigned is None:
        return None
    activity = describe(call, enrolment, assigned, standing.state(call, enrolment, assigned.activity.concept))
    return {"activity": activity, "rationale": activity["rationale"]}


def _tradeoff(factor: str, system: str, learner: str, delta: float) -> Json:
    return {"factor": factor, "system_plan_impact": system, "learner_plan_impact": learner, "delta": round(delta, 4)}


def _negotiated(call: Call, enrolment: Enrolment, plan: Json, verdict: exercises.Verdict) -> Json:
    onward, tradeoffs = carry_on(call, enrolment), []
    if not verdict.accepted:
        onward = then(onward["tool"], "Tell the learner why, and go on with the system's plan.")
    result: Json = {"system_plan": plan, "next": onward}
    if verdict.retention_lost is not None:
        kept = f'Keeps "{plan["activity"]["concept"]}" fresh.'
        tradeoffs.append(_tradeoff("retention", kept, "It fades a day more.", verdict.retention_lost))
    if lock := verdict.lock:
        cost = LOCKED_TRADEOFF * len(lock.missing)
        tradeoffs.append(_tradeoff("prerequisites", "Its prerequisites are mastered.", explain_lock(lock), cost))
        result["locked_by"], result["message"] = lock.missing, "To move faster, test what comes first with no lesson."
    return result | {
        "learner_proposal": verdict.wanted.name,
        "tradeoffs": tradeoffs,
        "accepted": verdict.accepted,
        "counts_as_self_initiated": verdict.accepted,
        "accepted_plan": _plan(call, enrolment) if verdict.accepted else plan,
    }


@tool("sets", offers_setup=True)
def learning_negotiation(call: Call, args: Negotiation) -> Outcome:
    """When the learner wants to study something else: shows the plan and weighs theirs. An accepted concept comes
    next. A locked one is never accepted."""
    enrolment = lookup.require(call, args.domain_id)
    plan = _plan(call, enrolment)
    if plan is None:
        return SETUP_NEEDED | {"next": carry_on(call, enrolment)}
    if not args.learner_concept.strip():
        return {"system_plan": plan, "next": carry_on(call, enrolment)}
    wanted = lookup.concept(enrolment, args.learner_concept, "learner_concept")
    return exercises.negotiate(call, enrolment, wanted).then(
        lambda verdict: _negotiated(call, enrolment, plan, verdict)
    )
