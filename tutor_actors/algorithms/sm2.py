"""SM-2 review scheduling (Wozniak, 1990), with the same `review` as `fsrs`."""

from math import ceil

from msgspec import Struct

from tutor_actors.algorithms.fsrs import DAY, Rating

__all__ = ["Card", "Rating", "review"]

QUALITY = {Rating.Again: 1, Rating.Hard: 3, Rating.Good: 4, Rating.Easy: 5}
MIN_EASE = 1.3
MAX_INTERVAL_DAYS = 36_500  # as in FSRS; unbounded, a daily review would outgrow the calendar in a month


class Card(Struct, frozen=True, array_like=True, gc=False):
    ease: float = 2.5
    repetitions: int = 0
    interval_days: int = 0
    due: float = 0.0


def review(card: Card | None, rating: Rating, now: float) -> Card:
    """The card after a review; `None` is a card never reviewed."""
    card = card or Card()
    if rating == Rating.Again:
        return Card(card.ease, 0, 1, now + DAY)
    # Rounding first keeps 10 × 2.3 from becoming 24 days by a floating-point hair.
    days = (1, 6)[card.repetitions] if card.repetitions < 2 else ceil(round(card.interval_days * card.ease, 6))
    days = min(days, MAX_INTERVAL_DAYS)
    miss = 5 - QUALITY[rating]
    ease = max(MIN_EASE, card.ease + 0.1 - miss * (0.08 + 0.02 * miss))
    return Card(ease, card.repetitions + 1, days, now + days * DAY)
