"""Results as Markdown tables, ready for the docs."""

from collections.abc import Sequence
from statistics import fmean, stdev


def print_header(*titles: str) -> None:
    print()
    print_row(*titles)
    print("|" + "---|" * len(titles))


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def spread(values: Sequence[float], digits: int = 1) -> str:
    """The mean and the standard deviation."""
    return f"{fmean(values):.{digits}f} ± {stdev(values) if len(values) > 1 else 0:.{digits}f}"
