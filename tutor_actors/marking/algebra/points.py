"""The points at which two expressions are compared.

Two that are smooth everywhere and agree at a few arbitrary points are the same. Others are also tried at every size
and sign, on each side of every bend, and at whole numbers, where alone `(-2)^n` and `n!` have values.
"""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from tutor_actors.marking.algebra import arithmetic, functions, polynomials, roots
from tutor_actors.marking.algebra.tree import Node
from tutor_actors.marking.algebra.values import NO_VALUE, Evaluator, Point

_SMOOTH = frozenset(("sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "coth", "sech", "csch", "f"))
FEWEST = 3
_PRIME = 10_007
_SIZES = (Fraction(1), Fraction(6), Fraction(1, 30), Fraction(400))
_STEPPED = functions.OF_WHOLE_NUMBERS | {"floor", "ceil"}


def _is_smooth(node: Node, evaluator: Evaluator) -> bool:
    if not node.names or node.kind != "pow":
        return not node.names or node.kind != "call" or node.text in _SMOOTH
    with suppress(*NO_VALUE):
        if node.args[0].names:
            return polynomials.whole_exponent(node, evaluator) is not None
        base = evaluator.value(node.args[0], {})
        return arithmetic.is_complex(base) or bool(base > 0)
    return False


class Points:
    """The same for the same expressions. They seed the draws, so no answer can be made to fit the points."""

    def __init__(self, nodes: Sequence[Node], evaluator: Evaluator) -> None:
        self.found: list[Point] = []  # the caller adds those that it could use
        self._evaluator = evaluator
        self._names = sorted(frozenset().union(*(node.names for node in nodes)))
        self._rough = [each for node in nodes for each in node.walk() if not _is_smooth(each, evaluator)]
        self._random = random.Random(" ".join(node.shape for node in nodes)).random
        evaluator.work.spend(50 + 2 * sum(node.size for node in nodes))

    def _point(self, size: Fraction, signs: Sequence[int]) -> Point:
        self._evaluator.work.spend(7 * len(self._names))
        return {
            name: size * Fraction(sign * int(_PRIME * (0.2 + 0.79 * self._random())), _PRIME)
            for name, sign in zip(self._names, signs, strict=True)
        }

    def arbitrary(self) -> Iterator[Point]:
        """At each size: all positive, all negative, and each variable against the rest."""
        count = len(self._names)
        alone = [[-1 if at == odd else 1 for at in range(count)] for odd in range(count if count > 1 else 0)]
        for turn, size in enumerate(_SIZES):
            for signs in ([1] * count, [-1] * count, *(alone if turn < 2 or count < 3 else ())):
                yield self._point(size * (-1) ** (turn % 2), signs)

    def _whole(self) -> Iterator[Point]:
        stepped: set[str] = set()
        for node in self._rough:
            stepped |= node.args[1].names if node.kind == "pow" else node.names if node.text in _STEPPED else set()
        for turn, count in enumerate((2, 3, 4, 5, 1, 6, 7, 8, 13, 40, 0, -1, -2) if stepped else ()):
            point = dict(self._point(_SIZES[1], [(-1) ** (turn // 2)] * len(self._names)))
            for at, name in enumerate(sorted(stepped)):
                point[name] = Fraction(int(self._random() * 10) if (at + turn) % len(stepped) else count)
            yield point

    def _beside_bends(self) -> Iterator[Point]:
        start = self._point(_SIZES[1], [1] * len(self._names))
        places: dict[str, list[object]] = {}
        for node in {node.shape: node for node in self._rough}.values():
            axis = roots.Axis(min(node.names), start, self._evaluator)
            with suppress(*NO_VALUE):
                for edge in axis.edges(node):
                    places.setdefault(axis.name, []).extend(axis.solutions(edge))
        for name, found in places.items():
            with suppress(*NO_VALUE):
                yield from ({**start, name: x} for x in (roots.around(found)[1] if any(found) else ()))

    def __iter__(self) -> Iterator[Point]:
        if not self._names:
            yield {}
            return
        yield from self.arbitrary()
        yield from self._whole()
        if not self._evaluator.imaginary:
            yield from self._beside_bends()
        for step in range(1, 7):  # where few points have a value, there may be more close to one that has
            if 0 < len(self.found) < FEWEST:
                shifts = {name: Fraction(int(step * 50 * self._random()) + 1, _PRIME) for name in self._names}
                yield {name: arithmetic.total([x, shifts[name]]) for name, x in self.found[0].items()}

    @property
    def are_enough(self) -> bool:
        return len(self.found) >= (FEWEST if self._names else 1)

    @property
    def are_conclusive(self) -> bool:
        """Whether no further point could show a difference."""
        return not self._rough and len(self.found) > FEWEST
