"""How long a mastered concept stays in mind: FSRS's model, fitted to each learner as their reviews come in.

A card's base stability grows as FSRS says, but more slowly, because FSRS was fitted to flash cards that people rate
themselves. Its real stability is that times the learner's factor, whose log is `level + slope × log(base stability)`.
A Kalman filter learns both numbers, so one learner can be found to forget new things fast and old things slowly.
"""

from math import exp, log

from msgspec import Struct

from tutor_actors.algorithms import fsrs
from tutor_actors.model.calendar import DAY
from tutor_actors.model.records import Fit, Kind
from tutor_actors.teaching.rules import Rules


class Trace(Struct, frozen=True, gc=False):
    """A concept's memory, before the learner's factor."""

    stability: float  # in days
    difficulty: float


def first_fit(rules: Rules) -> Fit:
    return Fit(0.0, 0.0, rules.level_variance, 0.0, rules.slope_variance)


def ease(rules: Rules, fit: Fit, trace: Trace) -> float:
    """The log of the learner's factor."""
    return round(max(-rules.max_ease, min(rules.max_ease, fit.level + fit.slope * log(trace.stability))), 3)


def recall(rules: Rules, fit: Fit, trace: Trace, days: float) -> float:
    return fsrs.recall_after(days, trace.stability * exp(ease(rules, fit, trace)))


def refitted(rules: Rules, fit: Fit, trace: Trace, days: float, *, recalled: bool) -> Fit:
    """After a review that came `days` after the last."""
    held, x = recall(rules, fit, trace, days), log(trace.stability)
    chance = held * (1 - rules.review_slip)
    steepness = rules.fit_gain * fsrs.steepness(held) * (1 - held) / (1 - chance)
    level_variance, slope_variance = fit.level_variance + rules.level_drift, fit.slope_variance + rules.slope_drift
    to_level, to_slope = level_variance + x * fit.covariance, fit.covariance + x * slope_variance
    information = steepness**2 * chance * (1 - chance)
    damping = 1 / (1 + information * (to_level + x * to_slope))
    step, shrink = steepness * (recalled - chance) * damping, information * damping
    bound = rules.max_ease  # beyond it, more of the same answers would change nothing but delay the way back
    return Fit(
        level=round(max(-bound, min(bound, fit.level + to_level * step)), 4),
        slope=round(max(-1.0, min(bound, fit.slope + to_slope * step)), 4),
        level_variance=round(level_variance - shrink * to_level**2, 6),
        covariance=round(fit.covariance - shrink * to_level * to_slope, 6),
        slope_variance=round(slope_variance - shrink * to_slope**2, 6),
    )


def learnt(rules: Rules, kind: Kind, *, misses: int, cold: bool) -> Trace:
    """At mastery. `cold` is for a concept that was known before it was taught."""
    curve = rules.curve(kind)
    unmissed = curve.if_known if cold else curve.if_unmissed
    stability = curve.after_a_miss * curve.kept_per_miss ** (misses - 1) if misses else unmissed
    return Trace(max(rules.least_stability, stability), curve.difficulty)


def reviewed(rules: Rules, kind: Kind, trace: Trace, days: float, rating: fsrs.Rating) -> Trace:
    curve = rules.curve(kind)
    after = fsrs.review(fsrs.Card(trace.stability, trace.difficulty, 0.0, 0.0), rating, days * DAY)
    growth = curve.kept_on_lapse if rating == fsrs.Rating.Again else (after.stability / trace.stability) ** curve.growth
    return Trace(max(rules.least_stability, trace.stability * growth), after.difficulty)


def gap(rules: Rules, kind: Kind, stability: float, ease: float, retention: float) -> int:
    """The days until a review at that retention.

    Slips and guesses sway the learner's factor most where recall is high. There, it is held within bounds.
    """
    if retention > rules.review_at:
        least, most = rules.curve(kind).held_ease
        stability *= exp(max(least, min(most, ease)) - ease)
    return fsrs.days_until(retention, stability)
