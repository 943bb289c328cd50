"""General solutions such as `x = π/6 + 2kπ, k ∈ Z`, which can be written from any starting point."""

from collections.abc import Sequence
from fractions import Fraction

from tutor_actors.marking.algebra import arithmetic
from tutor_actors.marking.algebra.tree import Node
from tutor_actors.marking.algebra.values import NO_VALUE, Evaluator

LETTERS = frozenset("kmn")
_TRIED = range(-4, 8)


def _progressions(node: Node, evaluator: Evaluator) -> list[tuple[float, float]] | None:
    """Its values for even and for odd k, each as a start and a step, since `(-1)^k` may be in it."""
    values = [evaluator.value(node, dict.fromkeys(node.names, Fraction(k))) for k in range(6)]
    if any(map(arithmetic.is_complex, values)):
        return None
    terms = [float(arithmetic.as_fraction(value)) for value in values]
    found = [(terms[k], terms[k + 2] - terms[k]) for k in (0, 1)]
    is_even = all(step and abs(terms[k + 4] - start - 2 * step) < 1e-9 for k, (start, step) in enumerate(found))
    return found if is_even else None


def _covers(ours: Sequence[tuple[float, float]], theirs: Sequence[tuple[float, float]]) -> bool:
    def has(value: float) -> bool:
        return any(abs((count := (value - start) / step) - round(count)) < 1e-9 for start, step in ours)

    return all(has(start + k * step) for start, step in theirs for k in _TRIED)


def same(keys: Sequence[Node], answers: Sequence[Node], evaluator: Evaluator) -> bool:
    sides = []
    for nodes in (keys, answers):
        side = []
        for node in nodes:
            evaluator.work.spend(150)
            try:
                found = _progressions(node, evaluator) if len(node.names) == 1 and node.names <= LETTERS else None
            except NO_VALUE:
                return False
            if not found:
                return False
            side += found
        sides.append(side)
    return _covers(*sides) and _covers(*sides[::-1])
