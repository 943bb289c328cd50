"""FSRS-6 review scheduling, by the `fsrs` library, on a compact immutable card."""

from datetime import UTC, datetime, timedelta

import fsrs
from fsrs import Rating
from msgspec import Struct

__all__ = ["Card", "Rating", "falls_below", "retrievability", "review"]

DAY = 86_400.0

_SCHEDULER = fsrs.Scheduler(
    desired_retention=0.9, learning_steps=(), relearning_steps=(timedelta(minutes=10),), enable_fuzzing=False
)
_DECAY: float = -_SCHEDULER.parameters[20]
_FACTOR: float = 0.9 ** (1 / _DECAY) - 1


class Card(Struct, frozen=True, array_like=True, gc=False):
    stability: float
    difficulty: float
    reviewed_at: float
    due: float
    relearning: bool = False
    lapses: int = 0


def review(card: Card | None, rating: Rating, now: float) -> Card:
    """The card after a review; `None` is a card never reviewed."""
    moment = datetime.fromtimestamp(now, UTC)
    before = fsrs.Card(card_id=1, due=moment)  # without an id, the library sleeps a millisecond to make one
    lapses = 0
    if card is not None:
        before.state = fsrs.State.Relearning if card.relearning else fsrs.State.Review
        before.stability, before.difficulty = card.stability, card.difficulty
        before.last_review = datetime.fromtimestamp(card.reviewed_at, UTC)
        lapses = card.lapses + (rating == Rating.Again and not card.relearning)
    after, _ = _SCHEDULER.review_card(before, rating, moment)
    assert after.stability is not None and after.difficulty is not None
    due = now + (after.due - moment).total_seconds()
    return Card(after.stability, after.difficulty, now, due, after.state == fsrs.State.Relearning, lapses)


def retrievability(card: Card, now: float, *, days_later: int = 0) -> float:
    """The chance of recall. Like the library, it counts whole days since the last review."""
    days = max(0.0, (now - card.reviewed_at) // DAY) + days_later
    chance: float = (1 + _FACTOR * days / card.stability) ** _DECAY
    return chance


def falls_below(card: Card, retention: float) -> float:
    """The first time at which retrievability is under `retention`."""
    days: float = card.stability * (retention ** (1 / _DECAY) - 1) / _FACTOR
    return card.reviewed_at + (days // 1 + 1) * DAY
