"""Performance factors (Pavlik, Cen and Koedinger, 2009), with counts that decay so that recent answers lead."""

from math import log

from msgspec import Struct

__all__ = ["Counts", "log_odds", "update"]

DECAY = 0.8


class Counts(Struct, frozen=True, array_like=True, gc=False):
    wins: float = 0.0
    fails: float = 0.0


def update(counts: Counts, correct: bool) -> Counts:
    return Counts(counts.wins * DECAY + correct, counts.fails * DECAY + (not correct))


def log_odds(counts: Counts) -> float:
    return log((counts.wins + 1) / (counts.fails + 1))
