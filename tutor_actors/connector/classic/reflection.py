"""The metacognitive loop: affect, calibration, autonomy and the mirror."""

from collections.abc import Sequence
from typing import Annotated

from msgspec.structs import asdict
from pydantic import Field

from tutor_actors.actions import lookup, reflection
from tutor_actors.connector.classic.challenges import OnConcept
from tutor_actors.connector.results import carry_on, then
from tutor_actors.connector.signals import shown_affect, shown_mirror
from tutor_actors.connector.tool import Arguments, Call, Json, Outcome, tool
from tutor_actors.inputs.shapes import Name, Share
from tutor_actors.messages import say
from tutor_actors.model.calendar import iso_time
from tutor_actors.model.records import Tally
from tutor_actors.teaching.reflection import metacognition

Rating = Annotated[int, Field(ge=0, le=4)]


class CheckIn(Arguments):
    session_id: Name = Field(description="Invent one; use it at the start and the end")
    energy: Rating = Field(0, description="1 tired, 4 fired up")
    confidence: Rating = Field(0, description="1 anxious, 4 confident")
    satisfaction: Rating = Field(0, description="1 frustrating, 4 flow")
    perceived_difficulty: Rating = Field(0, description="1 too hard, 4 too easy")
    next_session_intent: Rating = Field(0, description="1 now, 2 tomorrow, 3 this week, 4 unknown")


def _checked_in(call: Call, checked: reflection.CheckedIn) -> Json:
    result: Json = {"affect_state": shown_affect(call, checked.affect), "next": carry_on(call)}
    if checked.mode != "normal":
        result["tutor_mode_override"] = checked.mode
    if checked.closing:
        result["autonomy_score"] = result["affect_state"]["AutonomyScore"]
        result["next"] = then("record_session_close", "Get the recap.")
    if checked.felt_less_scored is not None:
        result["calibration_bias_delta"] = round(checked.felt_less_scored, 4)
    return result


@tool("sets")
def record_affect(call: Call, args: CheckIn) -> Outcome:
    """Record how the learner says they feel: energy and confidence at the start, the rest at the end."""
    feelings = reflection.Feelings(
        session_id=args.session_id,
        energy=args.energy,
        confidence=args.confidence,
        satisfaction=args.satisfaction,
        difficulty=args.perceived_difficulty,
        intent=args.next_session_intent,
    )
    return reflection.check_in(call, feelings).then(lambda checked: _checked_in(call, checked))


class SelfEstimate(OnConcept):
    predicted_mastery: float = Field(ge=1, le=5)


@tool("once")
def calibration_check(call: Call, args: SelfEstimate) -> Outcome:
    """Store the learner's self-rating before an exercise. record_interaction's predicted_mastery does the same."""
    (enrolment, concept), rating = args.locate(call), args.predicted_mastery
    return reflection.predict(call, enrolment, concept, rating).then(
        lambda prediction_id: {
            "prediction_id": prediction_id,
            "prompt_text": say(
                call.learner.profile.language, "calibration.prompt", rating=rating, concept=concept.name
            ),
            "next": then("record_calibration_result", "After the exercise, send its score."),
        }
    )


class Score(Arguments):
    prediction_id: Name
    actual_score: Share


@tool("sets")
def record_calibration_result(call: Call, args: Score) -> Outcome:
    """Complete a calibration_check with the real score. A positive delta is an overestimate."""
    record = then("record_interaction", "Record the answer itself, if you have not.")
    return reflection.score_prediction(call, args.prediction_id, args.actual_score).then(
        lambda scored: {
            "delta": round(scored.delta, 4),
            "calibration_bias_updated": round(scored.bias, 4),
            "next": record if scored.enrolment and not scored.enrolment.guided else carry_on(call),
        }
    )


def _tallies(call: Call, domain_id: str) -> Sequence[Tally]:
    enrolment = lookup.find(call, domain_id) if domain_id else None
    return enrolment.diary.tallies if enrolment else call.learner.tallies


@tool("reads")
def get_autonomy_metrics(call: Call, args: Arguments) -> Outcome:
    """How independently the learner has worked over 30 days, from 0 to 1. Share it when asked."""
    autonomy = metacognition.autonomy(call, _tallies(call, args.domain_id))
    return {
        "score": round(autonomy.score, 4),
        "trend": metacognition.autonomy_trend(call.learner),
        **{name: round(value, 4) for name, value in asdict(autonomy).items()},
        "computed_at": iso_time(call.now),
        "next": carry_on(call),
    }


@tool("reads")
def get_metacognitive_mirror(call: Call, args: Arguments) -> Outcome:
    """A pattern of dependence in the last 7 days, or null. Relay it word for word, ending on its question."""
    return {"mirror": shown_mirror(metacognition.mirror(call, _tallies(call, args.domain_id))), "next": carry_on(call)}
