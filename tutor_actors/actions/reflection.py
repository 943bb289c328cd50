"""Recording how the learner feels, what they expect of themselves, and how far a concept carries over."""

from msgspec import Struct
from msgspec.structs import replace

from tutor_actors.actions.change import Change, giving
from tutor_actors.model import events as ev
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.names import clean
from tutor_actors.model.records import Affect, Concept, Prediction, Transfer
from tutor_actors.refusals import Refused
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.nudging import alarms
from tutor_actors.teaching.reflection import metacognition


class Feelings(Struct, frozen=True, kw_only=True):
    """Ratings are 1 to 4. One that is 0 stays as it was for that session."""

    session_id: str
    energy: int = 0
    confidence: int = 0
    satisfaction: int = 0
    difficulty: int = 0
    intent: int = 0


class CheckedIn(Struct, frozen=True, kw_only=True):
    affect: Affect
    mode: metacognition.Mode
    closing: bool
    felt_less_scored: float | None  # how much easier a closing session felt than its answers show


class Scored(Struct, frozen=True):
    delta: float  # positive for an overestimate
    bias: float
    enrolment: Enrolment | None


def check_in(ctx: Context, feelings: Feelings) -> Change[CheckedIn]:
    learner, session, session_id = ctx.learner, ctx.learner.session, clean(feelings.session_id)
    blank = Affect(learner.affects[-1].id + 1 if learner.affects else 1, session_id, ctx.now, ctx.day, ctx.now)
    old = next((affect for affect in learner.affects if affect.session_id == session_id), blank)
    closing = bool(feelings.satisfaction and feelings.difficulty)
    new = replace(
        old,
        energy=feelings.energy or old.energy,
        confidence=feelings.confidence or old.confidence,
        satisfaction=feelings.satisfaction or old.satisfaction,
        difficulty=feelings.difficulty or old.difficulty,
        intent=feelings.intent or old.intent,
        autonomy=metacognition.autonomy(ctx, learner.tallies).score if closing else old.autonomy,
    )
    gap = None
    if closing and session.answers and ctx.age(session.last_at) <= ctx.rules.session_gap_seconds:
        gap = new.difficulty / 4 - session.successes / session.answers
    result = CheckedIn(affect=new, mode=metacognition.opening_mode(new), closing=closing, felt_less_scored=gap)
    if new == old and old is not blank:
        return giving(result)
    return giving(result, [ev.AffectRecorded(ctx.now, replace(new, at=ctx.now)), *alarms.look_soon(ctx)])


def predict(ctx: Context, enrolment: Enrolment, concept: Concept, rating: float) -> Change[str]:
    """Keep a self-rating from 1 to 5, to be scored later. The result is its id."""
    prediction_id = f"cal_{ctx.new_id()}"
    prediction = Prediction(enrolment.id, concept.id, metacognition.self_estimate(rating))
    return giving(prediction_id, [ev.Predicted(ctx.now, prediction_id, prediction)])


def score_prediction(ctx: Context, prediction_id: str, actual: float) -> Change[Scored]:
    learner, prediction_id = ctx.learner, prediction_id.strip()
    prediction = learner.predictions.get(prediction_id)
    if prediction is None:
        raise Refused("unknown_prediction")
    if prediction.actual is not None:
        raise Refused("prediction_scored", actual=prediction.actual)
    delta, enrolment = prediction.predicted - actual, learner.enrolments.get(prediction.enrolment)
    return Change(
        [ev.PredictionScored(ctx.now, prediction_id, ctx.day, actual), *alarms.look_soon(ctx)],
        lambda: Scored(delta, metacognition.bias(learner), enrolment),
    )


def score_transfer(
    ctx: Context, enrolment: Enrolment, concept: Concept, *, setting: str, score: float, session_id: str = ""
) -> Change[bool]:
    """Mastery is unchanged. The result says whether the concept carried over to that setting."""
    event = ev.TransferScored(ctx.now, enrolment.id, concept.id, Transfer(setting, score, ctx.now), session_id)
    return giving(score >= ctx.rules.transfer_pass, [event, *alarms.look_soon(ctx)])
