"""Exact polynomials in one unknown, as coefficients from the constant up, and expressions as quotients of two."""

from collections.abc import Callable
from fractions import Fraction
from itertools import zip_longest

from tutor_actors.marking.algebra import arithmetic
from tutor_actors.marking.algebra.arithmetic import ONE, ZERO, OutOfRange, Undefined
from tutor_actors.marking.algebra.tree import Node
from tutor_actors.marking.algebra.values import Evaluator
from tutor_actors.marking.algebra.work import Work

Polynomial = list[Fraction]
Quotient = tuple[Polynomial, Polynomial]
MAX_DEGREE = 12


def _trimmed(coefficients: Polynomial) -> Polynomial:
    while coefficients and not coefficients[-1]:
        coefficients.pop()
    return coefficients


def _spend(work: Work, left: Polynomial, right: Polynomial) -> None:
    size = 1 + max(map(arithmetic.bits, left + right), default=0) // 200
    work.spend(4 + (3 + size * size // 2) * len(left) * len(right))


def plus(left: Polynomial, right: Polynomial) -> Polynomial:
    return _trimmed([ours + theirs for ours, theirs in zip_longest(left, right, fillvalue=ZERO)])


def times(left: Polynomial, right: Polynomial, work: Work) -> Polynomial:
    if right == [ONE] or left == [ONE]:
        return left if right == [ONE] else right
    if len(left) + len(right) - 2 > MAX_DEGREE:
        raise OutOfRange
    _spend(work, left, right)
    result = [ZERO] * (len(left) + len(right))
    for at, ours in enumerate(left):
        for offset, theirs in enumerate(right):
            result[at + offset] += ours * theirs
    return _trimmed(result)


def divided(above: Polynomial, below: Polynomial, work: Work) -> tuple[Polynomial, Polynomial]:
    """The quotient and the remainder."""
    _spend(work, above, below)
    rest, quotient = list(above), []
    for at in range(len(above) - len(below), -1, -1):
        quotient.append(rest[at + len(below) - 1] / below[-1])
        for offset, coefficient in enumerate(below):
            rest[at + offset] -= quotient[-1] * coefficient
    return quotient[::-1], _trimmed(rest)


def monic(polynomial: Polynomial) -> Polynomial:
    return [coefficient / polynomial[-1] for coefficient in polynomial]


def common_factor(left: Polynomial, right: Polynomial, work: Work) -> Polynomial:
    while right:
        left, right = right, monic(divided(left, right, work)[1])
    return left


def derivative(polynomial: Polynomial) -> Polynomial:
    return [at * coefficient for at, coefficient in enumerate(polynomial)][1:]


def whole_exponent(node: Node, evaluator: Evaluator) -> int | None:
    if node.kind != "pow" or node.args[1].names:
        return None
    return arithmetic.whole(evaluator.value(node.args[1], {}))


def as_quotient(node: Node, leaf: Callable[[Node], Polynomial | None], evaluator: Evaluator) -> Quotient:
    """`leaf` says what stands for a part. It gives `None` to have a sum, product or whole power taken apart."""
    work = evaluator.work
    work.spend(8)
    if (found := leaf(node)) is not None:
        return _trimmed(found), [ONE]
    count = whole_exponent(node, evaluator)
    (above, below), *others = (as_quotient(arg, leaf, evaluator) for arg in node.args[: None if count is None else 1])
    if node.kind == "neg":
        return [-coefficient for coefficient in above], below
    if count is not None:
        if abs(count) > MAX_DEGREE:
            raise OutOfRange
        others, above, below = [(above, below) if count > 0 else (below, above)] * abs(count), [ONE], [ONE]
    for top, bottom in others:
        if node.kind in ("add", "mixed") and bottom == below:
            above = plus(above, top)
        elif node.kind in ("add", "mixed"):
            above, below = plus(times(above, bottom, work), times(top, below, work)), times(below, bottom, work)
        else:
            top, bottom = (bottom, top) if node.kind == "div" else (top, bottom)
            above, below = times(above, top, work), times(below, bottom, work)
        work.spend(2 * len(above))
    if not below:
        raise Undefined
    return above, below


def comes_apart(node: Node, evaluator: Evaluator) -> bool:
    return node.kind in ("add", "mixed", "neg", "mul", "div") or whole_exponent(node, evaluator) is not None


class Line:
    """Expressions in several unknowns, along one line through their space. Factors there are factors everywhere,
    but for a chance that is small for coefficients of this size. A root, a sine or π is one more unknown."""

    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._unknowns: dict[str, Polynomial] = {}

    def _leaf(self, node: Node) -> Polynomial | None:
        if node.kind == "number":
            return [arithmetic.as_fraction(self._evaluator.value(node, {}))]
        if comes_apart(node, self._evaluator):
            return None
        place = len(self._unknowns) + 3
        return self._unknowns.setdefault(node.shape, [Fraction(pow(7, place, 1_009)), Fraction(pow(11, place, 997))])

    def quotient(self, node: Node) -> Quotient:
        return as_quotient(node, self._leaf, self._evaluator)

    def numerator(self, node: Node) -> Polynomial:
        """In lowest terms, and monic."""
        above, below = self.quotient(node)
        work = self._evaluator.work
        return monic(divided(above, common_factor(above, below, work), work)[0])
