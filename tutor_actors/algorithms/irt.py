"""An online Bayesian Rasch model: a Gaussian belief in the learner's ability, and one in each concept's offset."""

from math import exp, pi, sqrt

from msgspec import Struct

__all__ = ["ABILITY", "OFFSET", "Belief", "sigmoid", "update"]


class Belief(Struct, frozen=True, array_like=True, gc=False):
    mean: float
    variance: float
    answers: int = 0


ABILITY = Belief(0.0, 0.5)
OFFSET = Belief(0.0, 1.0)


def sigmoid(x: float) -> float:
    return 1 / (1 + exp(-x)) if x > -700 else 0.0


def update(*, ability: Belief, offset: Belief, correct: bool) -> tuple[Belief, Belief]:
    """One Kalman step. Practice also raises the offset, less each time, and both variances drift."""
    v_ability, v_offset = ability.variance, offset.variance
    variance = v_ability + v_offset
    q = sigmoid((0.5 + ability.mean + offset.mean) / sqrt(1 + pi * variance / 8))
    h = q * (1 - q)
    k = 1 / (1 + h * variance)
    surprise = k * (correct - q)
    return (
        Belief(
            ability.mean + v_ability * surprise,
            v_ability + 0.002 - v_ability * v_ability * h * k,
            ability.answers + 1,
        ),
        Belief(
            offset.mean + v_offset * surprise + 0.3 / (offset.answers + 1),
            v_offset + 0.02 - v_offset * v_offset * h * k,
            offset.answers + 1,
        ),
    )
