"""How good a set of probability forecasts is."""

from collections.abc import Sequence
from itertools import groupby
from math import log
from statistics import fmean
from typing import NamedTuple

Forecast = tuple[float, bool]  # the chance given beforehand, and what happened
BINS = 10
EDGE = 1e-6  # keeps the log of a certain forecast finite


class Bin(NamedTuple):
    predicted: float
    observed: float
    size: int


def auc(forecasts: Sequence[Forecast]) -> float:
    """The chance that a right answer was given a higher forecast than a wrong one. Ties count half."""
    rights = wrongs = 0
    ordered_pairs = 0.0
    for _, tied in groupby(sorted(forecasts), key=lambda forecast: forecast[0]):
        outcomes = [right for _, right in tied]
        right, wrong = sum(outcomes), outcomes.count(False)
        ordered_pairs += right * (wrongs + wrong / 2)
        rights, wrongs = rights + right, wrongs + wrong
    return ordered_pairs / (rights * wrongs)


def log_loss(forecasts: Sequence[Forecast]) -> float:
    return fmean(-log(max(EDGE, chance if right else 1 - chance)) for chance, right in forecasts)


def calibration(forecasts: Sequence[Forecast]) -> list[Bin]:
    """Bins of equal width, without the empty ones."""
    bins: list[list[Forecast]] = [[] for _ in range(BINS)]
    for chance, right in forecasts:
        bins[min(BINS - 1, int(chance * BINS))].append((chance, right))
    return [
        Bin(fmean(chance for chance, _ in held), fmean(right for _, right in held), len(held)) for held in bins if held
    ]


def calibration_error(forecasts: Sequence[Forecast]) -> float:
    return sum(size * abs(predicted - observed) for predicted, observed, size in calibration(forecasts)) / len(
        forecasts
    )
