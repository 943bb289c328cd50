"""Whether two sequences are one slip apart."""

from collections.abc import Sequence


def one_apart(first: Sequence[str], second: Sequence[str]) -> bool:
    """One item was left out, added or changed, or two neighbours were swapped."""
    if abs(len(first) - len(second)) > 1:
        return False
    shorter, longer = sorted((list(first), list(second)), key=len)
    at = next((at for at, item in enumerate(shorter) if item != longer[at]), len(shorter))
    shorter, longer = shorter[at:], longer[at:]
    swapped = [*longer[1::-1], *longer[2:]]
    return bool(longer) and (shorter in (longer[1:], swapped) or (bool(shorter) and shorter[1:] == longer[1:]))
