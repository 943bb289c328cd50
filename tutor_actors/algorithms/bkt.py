"""Bayesian knowledge tracing (Corbett and Anderson, 1995), with forgetting."""

from functools import lru_cache
from math import log2

__all__ = ["PRIOR", "entropy", "learning_step", "noise", "posterior", "update"]

PRIOR = 0.10
LEARN = 0.15
FORGET = 0.05
SLIP = 0.10
GUESS = 0.20
MAX_PASSES = 12  # that are foreseen


def noise(error_type: str = "", *, options: int = 0, slip: float = SLIP, guess: float = GUESS) -> tuple[float, float]:
    """Slip and guess for one answer. A syntax error says less about knowledge, and a gap says more."""
    slip = slip + 0.15 if error_type == "SYNTAX_ERROR" else slip
    guess = max(0.0, guess - 0.10) if error_type == "KNOWLEDGE_GAP" else guess
    return slip, max(guess, 1 / options) if options else guess


def posterior(p: float, correct: bool, *, slip: float = SLIP, guess: float = GUESS) -> float:
    known = p * (1 - slip if correct else slip)
    unknown = (1 - p) * (guess if correct else 1 - guess)
    return known / max(known + unknown, 1e-9)


def learning_step(p: float, *, learn: float = LEARN, forget: float = FORGET) -> float:
    return p * (1 - forget) + (1 - p) * learn


def update(p: float, correct: bool, *, slip: float = SLIP, guess: float = GUESS) -> float:
    return learning_step(posterior(p, correct, slip=slip, guess=guess))


@lru_cache(maxsize=2_000)
def passes_to_reach(
    goal: float,
    p: float,
    options: tuple[int, ...],
    guesses: tuple[float, float],
    slip: float,
    learn: float,
    forget: float,
) -> int:
    """The first few questions have so many `options`. `guesses` are for the first answer, and for any later one."""
    for passes in range(MAX_PASSES):
        if p >= goal:
            return passes
        _, guess = noise(options=options[passes] if passes < len(options) else 0, guess=guesses[passes > 0])
        p = learning_step(posterior(p, True, slip=slip, guess=guess), learn=learn, forget=forget)
    return MAX_PASSES


def p_correct(p: float, *, slip: float = SLIP, guess: float = GUESS) -> float:
    return p * (1 - slip) + (1 - p) * guess


def entropy(p: float) -> float:
    """In bits."""
    return -p * log2(p) - (1 - p) * log2(1 - p) if 0 < p < 1 else 0.0
