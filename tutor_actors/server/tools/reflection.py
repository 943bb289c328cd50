"""The metacognitive loop: affect, calibration, autonomy and the mirror."""

from collections.abc import Sequence
from typing import Annotated

from msgspec.structs import asdict, replace
from pydantic import Field

from tutor_actors.errors import Refusal
from tutor_actors.messages import say
from tutor_actors.model.calendar import iso_time
from tutor_actors.model.domain import Tally
from tutor_actors.model.events import AffectRecorded, Predicted, PredictionScored
from tutor_actors.model.learner import Affect, Prediction
from tutor_actors.pedagogy import metacognition, nudging, sessions
from tutor_actors.pedagogy.names import clean, find_domain
from tutor_actors.pedagogy.turn import Json, Turn, Write
from tutor_actors.server.tools.arguments import Arguments, Name, Share
from tutor_actors.server.tools.challenges import OnConcept, locate
from tutor_actors.server.tools.registry import Outcome, tool
from tutor_actors.server.tools.results import carry_on, then

Rating = Annotated[int, Field(ge=0, le=4)]


def affect_state(turn: Turn, affect: Affect) -> Json:
    return {
        "ID": affect.id,
        "LearnerID": turn.learner.id,
        "SessionID": affect.session_id,
        "Energy": affect.energy,
        "SubjectConfidence": affect.confidence,
        "Satisfaction": affect.satisfaction,
        "PerceivedDifficulty": affect.difficulty,
        "NextSessionIntent": affect.intent,
        "AutonomyScore": round(affect.autonomy or 0, 4),
        "CreatedAt": iso_time(affect.created_at),
    }


class CheckIn(Arguments):
    session_id: Name = Field(description="Invent one; use it at the start and the end")
    energy: Rating = Field(0, description="1 tired, 4 fired up")
    confidence: Rating = Field(0, description="1 anxious, 4 confident")
    satisfaction: Rating = Field(0, description="1 frustrating, 4 flow")
    perceived_difficulty: Rating = Field(0, description="1 too hard, 4 too easy")
    next_session_intent: Rating = Field(0, description="1 now, 2 tomorrow, 3 this week, 4 unknown")


@tool("sets")
def record_affect(turn: Turn, args: CheckIn) -> Outcome:
    """Record how the learner says they feel: energy and confidence at the start, the rest at the end."""
    learner, session_id = turn.learner, clean(args.session_id)
    number = learner.affects[-1].id + 1 if learner.affects else 1
    blank = Affect(number, session_id, turn.now, turn.day, turn.now)
    old = next((affect for affect in learner.affects if affect.session_id == session_id), blank)
    closing = bool(args.satisfaction and args.perceived_difficulty)
    new = replace(
        old,
        energy=args.energy or old.energy,
        confidence=args.confidence or old.confidence,
        satisfaction=args.satisfaction or old.satisfaction,
        difficulty=args.perceived_difficulty or old.difficulty,
        intent=args.next_session_intent or old.intent,
        autonomy=metacognition.autonomy(turn, learner.tallies).score if closing else old.autonomy,
    )
    result: Json = {"affect_state": affect_state(turn, new), "next": carry_on(turn)}
    if (mode := metacognition.opening_mode(new)) != "normal":
        result["tutor_mode_override"] = mode
    if closing:
        result["autonomy_score"] = result["affect_state"]["AutonomyScore"]
        result["next"] = then("record_session_close", "Get the recap.")
        session = learner.session
        if session.answers and turn.age(session.last_at) <= sessions.SESSION_GAP:
            result["calibration_bias_delta"] = round(new.difficulty / 4 - session.successes / session.answers, 4)
    if new == old and old is not blank:
        return result
    return Write([AffectRecorded(turn.now, replace(new, at=turn.now)), *nudging.look_soon(turn)], lambda: result)


class SelfEstimate(OnConcept):
    predicted_mastery: float = Field(ge=1, le=5)


@tool("once")
def calibration_check(turn: Turn, args: SelfEstimate) -> Outcome:
    """Store the learner's self-rating before an exercise. record_interaction's predicted_mastery does the same."""
    domain, concept = locate(turn, args.domain_id, args.concept_id, "concept_id")
    prediction = Prediction(domain.id, concept.id, metacognition.self_estimate(args.predicted_mastery))
    language, prediction_id = turn.learner.profile.language, f"cal_{turn.new_id()}"
    result = {
        "prediction_id": prediction_id,
        "prompt_text": say(language, "calibration.prompt", rating=args.predicted_mastery, concept=concept.name),
        "next": then("record_calibration_result", "After the exercise, send its score."),
    }
    return Write([Predicted(turn.now, prediction_id, prediction)], lambda: result)


class Score(Arguments):
    prediction_id: Name
    actual_score: Share


@tool("sets")
def record_calibration_result(turn: Turn, args: Score) -> Outcome:
    """Complete a calibration_check with the real score. A positive delta is an overestimate."""
    prediction_id = args.prediction_id.strip()
    prediction = turn.learner.predictions.get(prediction_id)
    if prediction is None:
        raise Refusal("prediction_id: not found. Send the id that calibration_check returned.")
    if prediction.actual is not None:
        raise Refusal(f"prediction_id: already scored {prediction.actual:g}. Call calibration_check for a new one.")
    domain = turn.learner.domains.get(prediction.domain)
    record = then("record_interaction", "Record the answer itself, if you have not.")
    return Write(
        [PredictionScored(turn.now, prediction_id, turn.day, args.actual_score), *nudging.look_soon(turn)],
        lambda: {
            "delta": round(prediction.predicted - args.actual_score, 4),
            "calibration_bias_updated": round(metacognition.bias(turn.learner), 4),
            "next": record if domain and not domain.guided else carry_on(turn),
        },
    )


def _tallies(turn: Turn, domain_id: str) -> Sequence[Tally]:
    domain = find_domain(turn, domain_id) if domain_id else None
    return (domain or turn.learner).tallies


@tool("reads")
def get_autonomy_metrics(turn: Turn, args: Arguments) -> Outcome:
    """How independently the learner has worked over 30 days, from 0 to 1. Share it when asked."""
    autonomy = metacognition.autonomy(turn, _tallies(turn, args.domain_id))
    return {
        "score": round(autonomy.score, 4),
        "trend": metacognition.autonomy_trend(turn.learner),
        **{name: round(value, 4) for name, value in asdict(autonomy).items()},
        "computed_at": iso_time(turn.now),
        "next": carry_on(turn),
    }


@tool("reads")
def get_metacognitive_mirror(turn: Turn, args: Arguments) -> Outcome:
    """A pattern of dependence in the last 7 days, or null. Relay it word for word, ending on its question."""
    return {"mirror": metacognition.mirror(turn, _tallies(turn, args.domain_id)), "next": carry_on(turn)}
