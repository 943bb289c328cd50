"""Calibration, autonomy, the mirror and the tutor's mode: how the learner learns, rather than what."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from tutor_actors.messages import say
from tutor_actors.model.calendar import DAY, age
from tutor_actors.model.learner import Learner
from tutor_actors.model.records import Affect, Tally
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.reflection import sessions

Trend = Literal["improving", "stable", "declining"]
Pattern = Literal["", "dependency_increasing", "hint_overuse", "no_initiative", "calibration_drift"]
Mode = Literal["normal", "scaffolding", "lighter"]

AFFECT_LASTS = 7 * DAY
HINTED = 4  # of the last ten answers, on any concept, make a habit


def self_estimate(rating: float) -> float:
    return (rating - 1) / 4


def bias(learner: Learner) -> float:
    """Positive when the learner overestimates."""
    if not learner.calibrations:
        return 0.0
    samples = learner.calibrations[-20:]
    return sum([sample[2] for sample in samples]) / len(samples)


def calibration(ctx: Context) -> Literal["sound", "over", "under"]:
    """Whether the learner's self-estimates match their results."""
    found = bias(ctx.learner)
    return "sound" if abs(found) <= ctx.rules.bias_drift / 2 else "over" if found > 0 else "under"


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


def autonomy(ctx: Context, tallies: Sequence[Tally]) -> Autonomy:
    """Over 30 days."""
    opened = initiated = known = hints = repeats = proactive = 0
    for tally in tallies:
        if tally.day > ctx.day - 30:
            opened += tally.sessions
            initiated += tally.initiated_sessions
            known += tally.known_answers
            hints += tally.known_hints
            repeats += tally.repeats
            proactive += tally.proactive
    return Autonomy(
        initiated / opened if opened else 0.0,
        1 - min(abs(bias(ctx.learner)), 1),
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


def negative_affect(ctx: Context) -> Literal["", "unsatisfied", "too_hard"]:
    """What the last two sessions that were rated have in common, while that is still recent."""
    if len(ctx.learner.affects) < 2:
        return ""
    rated = [affect for affect in ctx.learner.affects if affect.satisfaction or affect.difficulty][-2:]
    if len(rated) < 2 or ctx.age(rated[-1].at) > AFFECT_LASTS:
        return ""
    if all(0 < affect.satisfaction <= 2 for affect in rated):
        return "unsatisfied"
    return "too_hard" if all(affect.difficulty == 1 for affect in rated) else ""


def opening_mode(affect: Affect) -> Mode:
    return "scaffolding" if affect.confidence == 1 else "lighter" if affect.energy == 1 else "normal"


def tutor_mode(ctx: Context) -> Mode:
    learner = ctx.learner
    if not learner.affects:
        return "normal"
    if negative_affect(ctx) == "unsatisfied":
        return "lighter"
    affect = learner.affects[-1]
    since = learner.session.started_at if sessions.is_live(ctx) else ctx.now
    closed = ctx.age(learner.closed_at) < ctx.age(affect.created_at)
    lapsed = closed or age(affect.created_at, since) > ctx.rules.session_gap_seconds
    return "normal" if lapsed else opening_mode(affect)


class Mirror(Struct, frozen=True, gc=False):
    """A pattern of dependence, put to the learner in their language."""

    pattern: str
    message: str
    open_question: str


def _mirror_pattern(ctx: Context, tallies: Sequence[Tally]) -> Pattern:
    """The first pattern of dependence that the last seven days show, if any."""
    opened = initiated = known = hints = 0
    for tally in tallies[-7:]:
        if tally.day > ctx.day - 7:
            opened += tally.sessions
            initiated += tally.initiated
            known += tally.known_answers
            hints += tally.known_hints
    if opened < 3:
        return ""
    if dependency_increasing(ctx.learner):
        return "dependency_increasing"
    if (known >= 5 and hints / known > 0.5) or sum(each.hints > 0 for each in ctx.learner.recent[-10:]) >= HINTED:
        return "hint_overuse"
    if not initiated:
        return "no_initiative"
    return "calibration_drift" if opened >= 5 and abs(bias(ctx.learner)) > ctx.rules.bias_drift else ""


def mirror(ctx: Context, tallies: Sequence[Tally]) -> Mirror | None:
    pattern, language = _mirror_pattern(ctx, tallies), ctx.learner.profile.language
    if not pattern:
        return None
    return Mirror(pattern, say(language, f"mirror.{pattern}"), say(language, f"mirror.{pattern}_question"))
