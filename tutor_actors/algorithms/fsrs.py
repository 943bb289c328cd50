"""FSRS-6 review scheduling, by the `fsrs` library, on a compact immutable card."""

from datetime import UTC, datetime, timedelta
from functools import lru_cache

import fsrs
from fsrs import Rating
from msgspec import Struct

__all__ = ["Card", "Rating", "falls_below", "retrievability", "review"]

DAY = 86_400.0

_SCHEDULER = fsrs.Scheduler(
    desired_retention=0.9, learning_steps=(), relearning_steps=(timedelta(minutes=10),), enable_fuzzing=False
)
_ORIGIN = datetime(2000, 1, 1, tzinfo=UTC)
_DECAY: float = -_SCHEDULER.parameters[20]
_FACTOR: float = 0.9 ** (1 / _DECAY) - 1


class Card(Struct, frozen=True, array_like=True, gc=False):
    stability: float
    difficulty: float
    reviewed_at: float
    due: float
    relearning: bool = False
    lapses: int = 0


@lru_cache(maxsize=4_096)
def _step(memory: tuple[float, float, bool] | None, days: float, rating: Rating) -> tuple[float, float, float, bool]:
    """The library sees only whole days, so learners' early reviews are mostly the same few steps."""
    before = fsrs.Card(card_id=1, due=_ORIGIN)  # without an id, the library sleeps a millisecond to make one
    if memory is not None:
        before.stability, before.difficulty, relearning = memory
        before.state = fsrs.State.Relearning if relearning else fsrs.State.Review
        before.last_review = _ORIGIN - timedelta(days=days)
    after, _ = _SCHEDULER.review_card(before, rating, _ORIGIN)
    assert after.stability is not None and after.difficulty is not None
    return (
        after.stability,
        after.difficulty,
        (after.due - _ORIGIN).total_seconds(),
        after.state == fsrs.State.Relearning,
    )


def review(card: Card | None, rating: Rating, now: float) -> Card:
    """The card after a review; `None` is a card never reviewed."""
    memory, days, lapses = None, 0.0, 0
    if card is not None:
        memory, days = (card.stability, card.difficulty, card.relearning), max(0.0, (now - card.reviewed_at) // DAY)
        lapses = card.lapses + (rating == Rating.Again and not card.relearning)
    stability, difficulty, interval, relearning = _step(memory, days, rating)
    return Card(stability, difficulty, now, now + interval, relearning, lapses)


def recall_after(days: float, stability: float) -> float:
    chance: float = (1 + _FACTOR * days / stability) ** _DECAY
    return chance


def days_until(retention: float, stability: float) -> int:
    """The whole number of days, at least one, after which the chance of recall is nearest to `retention`."""
    days: float = stability * (retention ** (1 / _DECAY) - 1) / _FACTOR
    return max(1, min(_SCHEDULER.maximum_interval, round(days)))


def steepness(chance: float) -> float:
    """How fast the log-odds of recall rise with the log of stability, where recall has that chance, under 1."""
    slope: float = -_DECAY * (1 - chance ** (-1 / _DECAY)) / (1 - chance)
    return slope


def retrievability(card: Card, now: float, *, days_later: int = 0) -> float:
    """The chance of recall. Like the library, it counts whole days since the last review."""
    days = max(0.0, (now - card.reviewed_at) // DAY) + days_later
    return recall_after(days, card.stability) if days else 1.0


def falls_below(card: Card, retention: float) -> float:
    """The first time at which retrievability is under `retention`."""
    days: float = card.stability * (retention ** (1 / _DECAY) - 1) / _FACTOR
    return card.reviewed_at + (days // 1 + 1) * DAY
