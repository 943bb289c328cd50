"""Calibration, autonomy, the mirror and the tutor's mode: how the learner learns, rather than what."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from tutor_actors.messages import say
from tutor_actors.model.calendar import DAY, age
from tutor_actors.model.domain import Tally
from tutor_actors.model.learner import Affect, Learner
from tutor_actors.pedagogy import sessions
from tutor_actors.pedagogy.turn import Json, Turn

Trend = Literal["improving", "stable", "declining"]
Mode = Literal["normal", "scaffolding", "lighter"]

# Bias is on a scale of −1 to 1, where one point of a 1-5 rating is 0.25.
BIAS_DRIFT = 0.25
BIAS_DIVERGING = 0.375
AFFECT_LASTS = 7 * DAY


def self_estimate(rating: float) -> float:
    return (rating - 1) / 4


def bias(learner: Learner) -> float:
    """Positive when the learner overestimates."""
    if not learner.calibrations:
        return 0.0
    samples = learner.calibrations[-20:]
    return sum([sample[2] for sample in samples]) / len(samples)


class Autonomy(Struct, gc=False):
    initiative_rate: float
    calibration_accuracy: float
    hint_independence: float
    proactive_review_rate: float

    @property
    def score(self) -> float:
        return (
            self.initiative_rate + self.calibration_accuracy + self.hint_independence + self.proactive_review_rate
        ) / 4


def autonomy(turn: Turn, tallies: Sequence[Tally]) -> Autonomy:
    """Over 30 days."""
    opened = initiated = known = hints = repeats = proactive = 0
    for tally in tallies:
        if tally.day > turn.day - 30:
            opened += tally.sessions
            initiated += tally.initiated_sessions
            known += tally.known_answers
            hints += tally.known_hints
            repeats += tally.repeats
            proactive += tally.proactive
    return Autonomy(
        initiated / opened if opened else 0.0,
        1 - min(abs(bias(turn.learner)), 1),
        1 - min(hints / known, 1) if known else 1.0,
        proactive / repeats if repeats else 0.0,
    )


def autonomy_scores(learner: Learner) -> list[float]:
    """Those stored with closing check-ins, oldest first."""
    return [affect.autonomy for affect in learner.affects if affect.autonomy is not None]


def autonomy_trend(learner: Learner) -> Trend:
    scores = autonomy_scores(learner)[-10:]
    if len(scores) < 6:
        return "stable"
    k = len(scores) // 2
    change = (sum(scores[-k:]) - sum(scores[-2 * k : -k])) / k
    return "improving" if change > 0.05 else "declining" if change < -0.05 else "stable"


def dependency_increasing(learner: Learner) -> bool:
    if len(learner.affects) < 3:
        return False
    scores = autonomy_scores(learner)
    return len(scores) >= 3 and scores[-3] > scores[-2] > scores[-1]


def negative_affect(turn: Turn) -> Literal["", "unsatisfied", "too_hard"]:
    """What the last two sessions that were rated have in common, while that is still recent."""
    if len(turn.learner.affects) < 2:
        return ""
    rated = [affect for affect in turn.learner.affects if affect.satisfaction or affect.difficulty][-2:]
    if len(rated) < 2 or turn.age(rated[-1].at) > AFFECT_LASTS:
        return ""
    if all(0 < affect.satisfaction <= 2 for affect in rated):
        return "unsatisfied"
    return "too_hard" if all(affect.difficulty == 1 for affect in rated) else ""


def opening_mode(affect: Affect) -> Mode:
    return "scaffolding" if affect.confidence == 1 else "lighter" if affect.energy == 1 else "normal"


def tutor_mode(turn: Turn) -> Mode:
    learner = turn.learner
    if not learner.affects:
        return "normal"
    if negative_affect(turn) == "unsatisfied":
        return "lighter"
    affect = learner.affects[-1]
    since = learner.session.started_at if sessions.is_live(turn) else turn.now
    closed = turn.age(learner.closed_at) < turn.age(affect.created_at)
    lapsed = closed or age(affect.created_at, since) > sessions.SESSION_GAP
    return "normal" if lapsed else opening_mode(affect)


def mirror_pattern(turn: Turn, tallies: Sequence[Tally]) -> str:
    """The first pattern of dependence that the last seven days show, if any."""
    opened = initiated = known = hints = 0
    for tally in tallies[-7:]:
        if tally.day > turn.day - 7:
            opened += tally.sessions
            initiated += tally.initiated
            known += tally.known_answers
            hints += tally.known_hints
    if opened < 3:
        return ""
    if dependency_increasing(turn.learner):
        return "dependency_increasing"
    if known >= 5 and hints / known > 0.5:
        return "hint_overuse"
    if not initiated:
        return "no_initiative"
    return "calibration_drift" if opened >= 5 and abs(bias(turn.learner)) > BIAS_DRIFT else ""


def mirror(turn: Turn, tallies: Sequence[Tally]) -> Json | None:
    pattern, language = mirror_pattern(turn, tallies), turn.learner.profile.language
    if not pattern:
        return None
    return {
        "pattern": pattern,
        "message": say(language, f"mirror.{pattern}"),
        "open_question": say(language, f"mirror.{pattern}_question"),
    }
