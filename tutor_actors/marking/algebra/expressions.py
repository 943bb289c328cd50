"""Whether two expressions are equal.

As in school, they need agree only where both have a value: `x/x` is 1, and `ln(ab)` is `ln a + ln b`. The exception is
where the difference is the point of the exercise, as with `ln|x|` and `ln x`, or `√(ab)` and `√a √b`.
"""

from collections.abc import Mapping
from fractions import Fraction

from tutor_actors.marking.algebra import arithmetic
from tutor_actors.marking.algebra.arithmetic import ONE, OutOfRange, Undefined, Value
from tutor_actors.marking.algebra.points import Points
from tutor_actors.marking.algebra.tree import Node
from tutor_actors.marking.algebra.values import NO_VALUE, Evaluator, Point
from tutor_actors.marking.algebra.work import TooMuchWork, Work
from tutor_actors.marking.verdicts import RIGHT, WRONG, Mark

Bounds = Mapping[str, tuple[int, Fraction]]  # a variable lies above (1) or below (-1) a number


def infinite(node: Node) -> int:
    """1 for ∞, -1 for -∞, and otherwise 0."""
    return -infinite(node.args[0]) if node.kind == "neg" else node.is_a("∞")


def _is_even_root(node: Node) -> bool:
    exponent = node.args[1].unsigned() if node.kind == "pow" and node.args[0].names else None
    if exponent is None or exponent.kind not in ("div", "number"):
        return False
    return exponent.args[1].text.endswith(tuple("02468")) if exponent.args else "." in exponent.text


def _reaches_further(node: Node, gap: Undefined) -> bool:
    """Whether it matters that `node` has a value where the other expression has this gap."""
    has_bars = any(each.is_a("abs") and each.names for each in node.walk())
    return (gap.cause != "other" and has_bars) or (gap.cause == "root" and any(map(_is_even_root, node.walk())))


class Comparer:
    """`bounds` are what the question says of the variables."""

    def __init__(self, work: Work, bounds: Bounds | None = None) -> None:
        self.work, self._bounds = work, bounds or {}
        self.real, self._imaginary = Evaluator(work), Evaluator(work, imaginary=True)

    def _within_bounds(self, point: Point) -> Point:
        moved = {
            name: arithmetic.total([limit, side * abs(point[name])])
            for name, (side, limit) in self._bounds.items()
            if name in point
        }
        return {**point, **moved} if moved else point

    def evaluator(self, *nodes: Node) -> Evaluator:
        """Values are complex if one has `i` in it, or the root of a negative constant."""
        for node in nodes:
            if "i" in node.parts:
                return self._imaginary
            for each in node.walk() if "neg" in node.parts and "pow" in node.parts else ():
                try:
                    if each.kind == "pow" and not each.names:
                        self.real.value(each, {})
                except NO_VALUE as gap:
                    if isinstance(gap, Undefined) and gap.cause == "root":
                        return self._imaginary
        return self.real

    def _pair(self, evaluator: Evaluator, key: Node, answer: Node, point: Point) -> tuple[Value, Value] | bool:
        """Both values. Failing that, whether the two may still be equal."""
        found: list[Value] = []
        for node in (key, answer):
            try:
                found.append(evaluator.value(node, point))
            except Undefined as gap:
                found.append(gap.with_traceback(None))
        ours, theirs = found
        if isinstance(ours, Undefined):
            return isinstance(theirs, Undefined) or not _reaches_further(answer, ours)
        return not _reaches_further(key, theirs) if isinstance(theirs, Undefined) else (ours, theirs)

    def _agreement(self, key: Node, answer: Node, scale: Value | None) -> tuple[Mark, Value | None]:
        """Whether `key` is `scale` times `answer`. With no scale, any constant but 0 will do, and is returned."""
        evaluator = self.evaluator(key, answer)
        points, out_of_range = Points((key, answer), evaluator), False
        for point in points:
            try:
                pair = self._pair(evaluator, key, answer, self._within_bounds(point))
                if pair is True:
                    continue
                self.work.spend(15)
                if pair and scale is None and all(pair):
                    scale = arithmetic.quotient(*pair)
                if not pair or not arithmetic.equal(pair[0], arithmetic.product(scale or ONE, pair[1])):
                    return Mark(False, "some_values" if points.found else None), None
            except OutOfRange:
                out_of_range = True
                continue
            points.found.append(point)
            if points.are_conclusive:
                break
        if points.are_enough:
            return RIGHT, scale
        if out_of_range:
            raise TooMuchWork
        return WRONG, None

    def compare(self, key: Node, answer: Node) -> Mark:
        if key.shape == answer.shape:
            return RIGHT
        if infinite(key) or infinite(answer):
            return Mark(infinite(key) == infinite(answer))
        return self._agreement(key, answer, ONE)[0]

    def ratio(self, key: Node, answer: Node) -> Value | None:
        """The constant that one is of the other, if there is one and they are not both 0."""
        return self._agreement(key, answer, None)[1]

    def has_a_value(self, node: Node) -> bool:
        evaluator, out_of_range = self.evaluator(node), False
        for point in (points := Points((node,), evaluator)):
            try:
                evaluator.value(node, point)
            except NO_VALUE as gap:
                out_of_range |= isinstance(gap, OutOfRange)
                continue
            points.found.append(point)
            if points.are_enough:
                return True
        if out_of_range:
            raise TooMuchWork
        return False
