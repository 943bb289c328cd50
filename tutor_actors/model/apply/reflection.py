"""Events about the learner rather than a course: who they are, how they feel, and what they expect."""

from msgspec.structs import replace

from tutor_actors.model import events as ev
from tutor_actors.model.apply import bounds
from tutor_actors.model.learner import Learner


def imported(learner: Learner, event: ev.Imported) -> None:
    learner.id = event.learner_id


def profile_set(learner: Learner, event: ev.ProfileSet) -> None:
    outbox = learner.outbox
    if event.webhook_given:
        outbox.webhook_died_at = None
    if outbox.failures and event.profile.webhook != learner.profile.webhook:
        outbox.failures, outbox.held_until = 0, 0.0
    learner.profile = event.profile


def session_closed(learner: Learner, event: ev.SessionClosed) -> None:
    learner.closed_session, learner.closed_at = learner.session.number, event.at


def intention_set(learner: Learner, event: ev.IntentionSet) -> None:
    learner.intention = event.intention


def affect_recorded(learner: Learner, event: ev.AffectRecorded) -> None:
    others = [affect for affect in learner.affects if affect.id != event.affect.id]
    learner.affects = sorted([*others, event.affect], key=lambda affect: affect.id)[-bounds.SAMPLES :]


def predicted(learner: Learner, event: ev.Predicted) -> None:
    learner.predictions[event.id] = event.prediction
    bounds.newest(learner.predictions, bounds.PREDICTIONS)


def calibrate(learner: Learner, at: float, day: int, delta: float) -> None:
    learner.calibrations.append((at, day, delta))
    del learner.calibrations[: -bounds.SAMPLES]


def prediction_scored(learner: Learner, event: ev.PredictionScored) -> None:
    prediction = learner.predictions[event.id] = replace(learner.predictions[event.id], actual=event.actual)
    calibrate(learner, event.at, event.day, prediction.predicted - event.actual)
