"""The points at which two expressions are compared.

Two that are smooth everywhere and agree at a few arbitrary points are the same. Others are also tried at every size
and sign, on each side of every bend, and at whole numbers, where alone `(-2)^n` and `n!` have values.
"""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from tutor_actors.teaching.marking.algebra import functions, roots
from tutor_actors.teaching.marking.algebra.tree import Node
from tutor_actors.teaching.marking.algebra.values import NO_VALUE, Evaluator, Point

_SMOOTH = frozenset(("sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "coth", "sech", "csch", "f"))
_PRIME = 10_007
_SIZES = (Fraction(1), Fraction(6), Fraction(1, 30), Fraction(400))
_STEPPED = functions.OF_WHOLE_NUMBERS | {"floor", "ceil"}


def _is_smooth(node: Node) -> bool:
    if node.kind == "pow":
        base, exponent = node.args
        is_whole = exponent.unsigned().kind == "number" and exponent.unsigned().text.isdigit()
        return is_whole or base.kind == "number" or base.is_a("e") or not node.names
    return node.kind != "call" or node.text in _SMOOTH or not node.names


class Points:
    """The same for the same expressions. They seed the draws, so no answer can be made to fit the points."""

    def __init__(self, nodes: Sequence[Node], evaluator: Evaluator) -> None:
        self._nodes, self._evaluator = nodes, evaluator
        self._names = sorted(frozenset().union(*(node.names for node in nodes)))
        self._rough = [each for node in nodes for each in node.walk() if not _is_smooth(each)]
        self._random = random.Random(" ".join(node.shape for node in nodes)).random
        evaluator.work.spend(30 + sum(node.size for node in nodes))

    def _point(self, size: Fraction, signs: Sequence[int]) -> Point:
        self._evaluator.work.spend(5 * len(self._names))
        return {
            name: size * Fraction(sign * int(_PRIME * (0.2 + 0.79 * self._random())), _PRIME)
            for name, sign in zip(self._names, signs, strict=True)
        }

    def _signs(self) -> list[list[int]]:
        """Any two of the first four variables take every pair of signs."""
        count = len(self._names)
        patterns = [[1] * count, *([(-1) ** (at >> bit & 1) for at in range(count)] for bit in (0, 1)[: count - 1])]
        return [*patterns, *([-sign for sign in pattern] for pattern in patterns)]

    def arbitrary(self) -> Iterator[Point]:
        for size in _SIZES:
            for signs in self._signs():
                yield self._point(size, signs)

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

    @property
    def enough(self) -> int | None:
        """How many agreements settle it, if not all are needed."""
        return None if self._rough else 4
