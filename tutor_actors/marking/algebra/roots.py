"""Where, along one variable, an expression is zero, and where it may bend, jump or stop having a value."""

from collections.abc import Iterator
from itertools import pairwise

from tutor_actors.marking.algebra import arithmetic, polynomials
from tutor_actors.marking.algebra.arithmetic import ONE, ZERO, OutOfRange, Undefined, Value, mp
from tutor_actors.marking.algebra.polynomials import Polynomial
from tutor_actors.marking.algebra.tree import Node, difference, number
from tutor_actors.marking.algebra.values import Evaluator, Point
from tutor_actors.marking.algebra.work import Work

_SMOOTH = frozenset(("sin", "cos", "sinh", "cosh", "tanh", "atan", "asinh", "f"))
_ENDS_AT_ONE = frozenset(("asin", "acos", "atanh", "acosh", "asec", "acsc"))
_BREAKS_AT_ZERO = frozenset(("abs", "sign", "ln", "log", "acot"))


def _at(coefficients: list[Value], x: Value) -> tuple[Value, Value]:
    """The value and the slope."""
    value = slope = mp.zero
    for coefficient in reversed(coefficients):
        value, slope = value * x + coefficient, slope * x + value
    return value, slope


def _root_between(coefficients: list[Value], low: Value, high: Value, *, rising: bool, work: Work) -> Value:
    """Newton's method, halving the bracket where a step would leave it."""
    x = (low + high) / 2
    while True:
        work.spend(40 + 12 * len(coefficients))
        value, slope = _at(coefficients, x)
        step = value / slope if slope else high - low
        if not value or mp.mag(step) < mp.mag(x) - arithmetic.TRUSTED_BITS:
            return x - step if value else x
        low, high = (low, x) if (value > 0) == rising else (x, high)
        x = x - step if low < x - step < high else (low + high) / 2


def real_roots(polynomial: Polynomial, work: Work) -> list[Value]:
    """In order. There is at most one between two turning points, and a repeated one is a turning point."""
    if len(polynomial) < 2:
        return []
    if not polynomial[0]:
        return sorted({mp.zero, *real_roots(polynomial[1:], work)})
    work.spend(20 * len(polynomial))
    coefficients = [arithmetic.rounded(coefficient) for coefficient in polynomials.monic(polynomial)]
    if len(coefficients) == 2:
        return [-coefficients[0]]
    degree = len(coefficients) - 1
    reach = mp.ldexp(1, 2 + max(mp.mag(each) // (degree - at) for at, each in enumerate(coefficients[:-1]) if each) + 1)
    stops = [(-reach, (-1) ** degree)]
    for x in real_roots(polynomials.derivative(polynomial), work):
        work.spend(30 * len(polynomial))
        value, size = _at(coefficients, x)[0], _at([abs(each) for each in coefficients], abs(x))[0]
        stops.append((x, 0 if mp.mag(value) < mp.mag(size) - arithmetic.ROUNDING_BITS else mp.sign(value)))
    found = [x for x, sign in stops if not sign]
    for (low, before), (high, after) in pairwise([*stops, (reach, 1)]):
        if before * after < 0 and degree == 2:
            half = mp.sqrt(coefficients[1] ** 2 / 4 - coefficients[0])
            found.append(after * half - coefficients[1] / 2)
        elif before * after < 0:
            found.append(_root_between(coefficients, low, high, rising=after > 0, work=work))
    return sorted(found)


class Axis:
    """One variable, with the others held at `point`. What cannot be solved along it raises `OutOfRange`."""

    def __init__(self, name: str, point: Point, evaluator: Evaluator) -> None:
        self.name, self.point, self._evaluator = name, point, evaluator

    def _fixed(self, node: Node) -> Value:
        return self._evaluator.value(node, self.point)

    def _leaf(self, node: Node) -> Polynomial | None:
        if self.name not in node.names:
            value = self._fixed(node)
            return [arithmetic.as_fraction(value)] if value else []
        if node.kind == "variable":
            return [ZERO, ONE]
        if polynomials.comes_apart(node, self._evaluator):
            return None
        raise OutOfRange

    def _inner_targets(self, node: Node, inner: Node, target: Value) -> list[Value]:
        """What `inner`, the only part of `node` that varies, may be for `node` to be `target`."""
        others = [self._fixed(arg) for arg in node.args if arg is not inner]
        first = inner is node.args[0]
        self._evaluator.work.spend(20 if node.kind in ("add", "neg", "mul", "div") else 120)
        target = arithmetic.settled(target)
        match node.text or node.kind:
            case "neg":
                return [-target]
            case "add":
                return [arithmetic.total([target, *(-other for other in others)])]
            case "mul":
                for other in others:
                    target = arithmetic.quotient(target, other)
                return [target]
            case "div":
                return [arithmetic.product(target, *others) if first else arithmetic.quotient(others[0], target)]
            case "pow" if first:
                size = arithmetic.power(abs(target), arithmetic.quotient(ONE, *others), imaginary=False)
                return [size, -size]
            case "pow" if others[0] > 0:
                logs = [mp.ln(arithmetic.rounded(each)) for each in (target, *others) if each > 0]
                return [arithmetic.quotient(*logs)] if len(logs) == 2 else []
            case "ln" | "log" if first:
                return [arithmetic.power(others[0] if others else +mp.e, target, imaginary=False)]
        raise OutOfRange

    def _solved(self, node: Node, target: Value) -> list[Value]:
        work = self._evaluator.work
        work.spend(2 * node.size)
        varying = [arg for arg in node.args if self.name in arg.names]
        hard = [each for each in node.walk() if self.name in each.names and each.kind != "variable"]
        hard = [each for each in hard if not polynomials.comes_apart(each, self._evaluator)]
        if not hard:
            above, below = polynomials.as_quotient(node, self._leaf, self._evaluator)
            shift = polynomials.times([-arithmetic.as_fraction(target)], below, work) if target else []
            return real_roots(polynomials.plus(above, shift), work)
        if bars := next((each for each in hard if each.is_a("abs")), None):
            work.spend(10 * node.size)
            branches = (_replaced(node, bars, inner) for inner in (bars.args[0], Node("neg", bars.args[0])))
            return [root for branch in branches for root in self.solutions(branch, target)]
        if not target and node.kind in ("mul", "div"):
            return [root for arg in varying for root in self.solutions(arg)]
        if len(varying) != 1:
            raise OutOfRange
        inner = varying[0]
        return [root for each in self._inner_targets(node, inner, target) for root in self.solutions(inner, each)]

    def solutions(self, node: Node, target: Value = ZERO) -> list[Value]:
        """All the places where it is `target`, and perhaps some where it is not."""
        try:
            return self._solved(node, target) if self.name in node.names else []
        except Undefined:
            return []

    def edges(self, node: Node) -> Iterator[Node]:
        """Expressions whose zeros are the places where `node` is not smooth."""
        for each in node.walk():
            if self.name not in each.names:
                continue
            if each.kind == "div":
                yield each.args[1]
            elif each.kind == "pow" and (polynomials.whole_exponent(each, self._evaluator) or -1) < 0:
                yield each.args[0]
            elif each.kind == "call" and each.text in _BREAKS_AT_ZERO:
                yield from each.args
            elif each.kind == "call" and each.text in _ENDS_AT_ONE:
                yield from (difference(each.args[0], number(1)), Node("add", each.args[0], number(1)))
            elif each.kind == "call" and each.text in ("min", "max"):
                yield from (difference(*pair) for pair in pairwise(each.args))
            elif each.kind == "call" and each.text not in _SMOOTH:
                yield each  # it has no end of them, and cannot be solved


def _replaced(tree: Node, old: Node, new: Node) -> Node:
    return tree.rewritten(lambda node: new if node.shape == old.shape else node)


def around(places: list[Value]) -> tuple[list[Value], list[Value]]:
    """The distinct places in order, and a point in each stretch that they leave."""
    distinct: list[Value] = []
    for place in sorted(places):
        if not distinct or not arithmetic.equal(place, distinct[-1]):
            distinct.append(place)
    if not distinct:
        return [], [mp.mpf(0.7318)]
    ends = [distinct[0] - 1 - abs(distinct[0]), *distinct, distinct[-1] + 1 + abs(distinct[-1])]
    return [arithmetic.settled(place) for place in distinct], [
        low + (high - low) * 0.4371 for low, high in pairwise(ends)
    ]
