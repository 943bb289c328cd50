"""The classic loop: get an exercise, record the answer, or negotiate another exercise."""

from typing import Annotated, Literal

from pydantic import Field

from tutor_actors.algorithms import fsrs
from tutor_actors.errors import Refusal
from tutor_actors.model.concept import Concept
from tutor_actors.model.domain import Domain
from tutor_actors.model.events import DomainFocused, PlanAccepted
from tutor_actors.model.learner import ActivityType
from tutor_actors.model.receipts import Receipt
from tutor_actors.pedagogy import gate, metacognition, pipeline
from tutor_actors.pedagogy.evidence import Attempt, weigh
from tutor_actors.pedagogy.frontier import frontier
from tutor_actors.pedagogy.names import find_concept, find_domain
from tutor_actors.pedagogy.selection import Choice
from tutor_actors.pedagogy.turn import Json, Turn, Write
from tutor_actors.server.tools.activity import describe, next_activity, setup_activity
from tutor_actors.server.tools.arguments import Arguments, Long, Name, Share, Short
from tutor_actors.server.tools.registry import Outcome, tool
from tutor_actors.server.tools.results import carry_on, clip, open_concept, require_its_tools, setup_needed, then

NOT_EXERCISES = ("REST", "CLOSE_SESSION", "SETUP_DOMAIN")
MAX_TRADEOFF = 0.15
LOCKED_TRADEOFF = 0.2  # only shown: the gate refuses, whatever the scores


class NextActivity(Arguments):
    more_reviews: bool = Field(False, description="Only if the learner asks for over 20 reviews in a day")


@tool("sets")
def get_next_activity(turn: Turn, args: NextActivity) -> Outcome:
    """The exercise to set now, chosen by the server. Teach only this concept, then call record_interaction."""
    domain = find_domain(turn, args.domain_id)
    if domain is None:
        return setup_activity()
    require_its_tools(turn, domain)
    if args.domain_id and domain is not turn.learner.default_domain():
        focus = [DomainFocused(turn.now, domain.id)]
        return Write(focus, lambda: next_activity(turn, domain, more_reviews=args.more_reviews))
    return next_activity(turn, domain, more_reviews=args.more_reviews)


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


def _recorded(turn: Turn, domain: Domain, receipt: Receipt, *, want_next: bool) -> Json:
    result: Json = {
        "updated": True,
        "new_mastery": receipt.p,
        "predicted_success": receipt.predicted,
        "mastered": receipt.mastered,
        "unlocked": [],
        "next_review_in_hours": receipt.review_in_hours,
        "engagement_signal": receipt.engagement,
        "fatigue_signal": receipt.fatigue,
        "frustration_signal": receipt.frustration,
    }
    if receipt.unlocked:
        names = (domain.concepts[key].name for key in receipt.unlocked if key in domain.concepts)
        result["unlocked"] = clip(names, limit=200, budget=8_000)
    if receipt.revoked:
        result["mastery_revoked"] = True
    if receipt.calibration_delta is not None:
        result["calibration_delta"] = round(receipt.calibration_delta, 4)
    if want_next:
        result["next_activity"] = activity = next_activity(turn, domain)
        result["next"] = activity["next"]
    else:
        result["next"] = carry_on(turn, domain)
    return result


def _repeat(turn: Turn, args: Interaction, receipt: Receipt | None) -> Json:
    if receipt is None:
        raise Refusal("attempt_id: that answer was undone. Call get_next_activity for a new exercise and id.")
    domain = find_domain(turn, args.domain_id or receipt.domain)
    assert domain is not None
    sent = (domain.id, find_concept(domain, args.concept).id, args.success)
    if receipt.marking or sent != (receipt.domain, receipt.concept, receipt.success):
        raise Refusal(
            "attempt_id: already used for another concept or outcome, so nothing was recorded. For a new answer, "
            "call get_next_activity and use its id. To correct the last one, call undo_answer."
        )
    return _recorded(turn, domain, receipt, want_next=True) | {"duplicate": True}


def _attempt(turn: Turn, domain: Domain, concept: Concept, args: Interaction) -> Attempt:
    plan = pipeline.plan(turn, domain)
    assert plan is not None
    if issued := plan.concept is concept:
        chosen = plan.choice.reason == "plan"
    else:
        chosen = concept.progress.seen_at < turn.learner.session.started_at or concept.progress.seen_day != turn.day
        choice = Choice(frontier(turn, domain).nodes[concept.id], "learn", True)
        plan = pipeline.plan_for(turn, domain, plan.phase, choice, plan.fade)
    seconds, rating = args.response_time_seconds, args.predicted_mastery
    return Attempt(
        type=args.activity_type or plan.action.type,
        success=args.success,
        id=args.attempt_id,
        hints=args.hints_requested,
        seconds=None if seconds is None else int(seconds),
        confidence=args.confidence,
        error_type=args.error_type or "",
        notes=args.notes,
        misconception=args.misconception_type.strip(),
        misconception_detail=args.misconception_detail,
        initiated=True if domain.plan == concept.id else args.self_initiated,
        chosen=chosen,
        self_estimate=None if rating is None else metacognition.self_estimate(rating),
        valued=issued and plan.brief["kind"] == "competence_value",
    )


@tool("adds")
def record_interaction(turn: Turn, args: Interaction) -> Outcome:
    """Record one answer that the learner really gave, right or wrong. With want_next=true this is the only call
    needed per exercise. A locked concept is refused."""
    learner = turn.learner
    if args.attempt_id in learner.receipts:
        return _repeat(turn, args, learner.receipts[args.attempt_id])
    issuer = args.attempt_id.partition(".")[0]
    domain = find_domain(turn, args.domain_id or (issuer if issuer in learner.domains else ""))
    if domain is None:
        return setup_needed()
    if domain.guided:
        require_its_tools(turn, domain)
        raise Refusal(f'"{domain.name}" is a guided topic, and takes evidence only from drills. Call drill.')
    concept = open_concept(turn, domain, args.concept)
    if args.calibration_id:
        prediction = learner.predictions.get(args.calibration_id)
        if prediction is None or (prediction.domain, prediction.concept) != (domain.id, concept.id):
            raise Refusal("calibration_id: not found for this concept. Send calibration_check's id, or omit it.")
    if args.activity_type in NOT_EXERCISES:
        progress = concept.progress
        hours = round(max(0.0, (progress.due or 0) - turn.now) / 3_600, 2)
        receipt = Receipt(domain.id, concept.id, args.success, progress.mastered, round(progress.p, 4), 0.0, hours)
        result = _recorded(turn, domain, receipt, want_next=args.want_next)
        del result["predicted_success"]
        return result | {"updated": False, "message": f"{args.activity_type} is no exercise: nothing was recorded."}
    event = weigh(turn, domain, concept, _attempt(turn, domain, concept, args))
    event.calibration_id = args.calibration_id
    return Write((event,), lambda: _recorded(turn, domain, event.receipt, want_next=args.want_next))


class Negotiation(Arguments):
    session_id: Short = ""
    learner_concept: Short = Field("", description="What the learner would rather study")
    learner_rationale: Long = ""


def _tradeoff(factor: str, system: str, learner: str, delta: float) -> Json:
    return {
        "factor": factor,
        "system_plan_impact": system,
        "learner_plan_impact": learner,
        "delta": round(delta, 4),
    }


def _shown(turn: Turn, plan: pipeline.Plan) -> Json:
    activity = describe(turn, plan)
    return {"activity": activity, "rationale": activity["rationale"]}


@tool("sets")
def learning_negotiation(turn: Turn, args: Negotiation) -> Outcome:
    """When the learner wants to study something else: shows the plan and weighs theirs. An accepted concept comes
    next. A locked one is never accepted."""
    domain = find_domain(turn, args.domain_id)
    plan = pipeline.plan(turn, domain) if domain else None
    if domain is None or plan is None:
        return setup_needed() | {"next": carry_on(turn, domain)}
    result: Json = {"system_plan": _shown(turn, plan), "next": carry_on(turn, domain)}
    if not args.learner_concept.strip():
        return result
    wanted = find_concept(domain, args.learner_concept, "learner_concept")
    tradeoffs = []
    if (card := plan.concept.progress.card) and plan.concept is not wanted:
        loss = fsrs.retrievability(card, turn.now) - fsrs.retrievability(card, turn.now, days_later=1)
        tradeoffs.append(_tradeoff("retention", f'Keeps "{plan.concept.name}" fresh.', "It fades a day more.", loss))
    if missing := gate.locked_by(turn, domain, wanted):
        lock, cost = gate.explain_lock(turn, domain, wanted), LOCKED_TRADEOFF * len(missing)
        tradeoffs.append(_tradeoff("prerequisites", "Its prerequisites are mastered.", lock, cost))
        result["locked_by"], result["message"] = missing, "To move faster, test what comes first with no lesson."
    accepted = not missing and all(tradeoff["delta"] <= MAX_TRADEOFF for tradeoff in tradeoffs)
    result |= {
        "learner_proposal": wanted.name,
        "tradeoffs": tradeoffs,
        "accepted": accepted,
        "counts_as_self_initiated": accepted,
        "accepted_plan": result["system_plan"],
    }
    if not accepted:
        result["next"] = then(result["next"]["tool"], "Tell the learner why, and go on with the system's plan.")
        return result

    def agreed() -> Json:
        honoured = pipeline.plan(turn, domain)
        assert honoured is not None
        return result | {"accepted_plan": _shown(turn, honoured), "next": carry_on(turn, domain)}

    return Write([] if domain.plan == wanted.id else [PlanAccepted(turn.now, domain.id, wanted.id)], agreed)
