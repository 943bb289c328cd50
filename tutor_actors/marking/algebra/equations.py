"""Whether two equations say the same.

They do if one is a multiple of the other, once fractions are cleared. So `(x-2)^2 = 0` is not `x = 2`. With roots,
logarithms or bars in them, they also do if they have the same real solutions.
"""

from contextlib import suppress

from tutor_actors.marking.algebra import polynomials
from tutor_actors.marking.algebra.expressions import Comparer
from tutor_actors.marking.algebra.regions import Regions
from tutor_actors.marking.algebra.tree import Node, difference, number
from tutor_actors.marking.algebra.values import NO_VALUE


def as_zero(equation: Node) -> Node:
    return difference(equation.args[0], equation.args[-1])


def _is_rational(node: Node, comparer: Comparer) -> bool:
    varying = (each for each in node.walk() if each.names and each.kind != "variable")
    return all(polynomials.comes_apart(each, comparer.real) for each in varying)


def same_zeros(key: Node, answer: Node, comparer: Comparer) -> bool:
    if comparer.ratio(key, answer) is not None:
        return True
    with suppress(*NO_VALUE):
        if (key.parts | answer.parts) & {"div", "pow"}:
            line = polynomials.Line(comparer.real)
            if len(numerator := line.numerator(key)) > 1 and numerator == line.numerator(answer):
                return True
        if comparer.evaluator(key, answer).imaginary or (
            _is_rational(key, comparer) and _is_rational(answer, comparer)
        ):
            return False
        ours, theirs, regions = Node("test", key, text="="), Node("test", answer, text="="), Regions(comparer)
        has_solutions = len(key.names) > 1 or not regions.compare(ours, Node("or")).correct
        return has_solutions and regions.compare(ours, theirs).correct
    return False


def same(key: Node, answer: Node, comparer: Comparer) -> bool:
    """An identity, or a fact such as `2^3 = 8`, is not any other true one: its sides must match."""
    if not all(side.is_expression for side in (*key.args, *answer.args)):
        return False
    if len(key.args) == len(answer.args) == 2 and key.names and not comparer.compare(as_zero(key), number(0)).correct:
        return same_zeros(as_zero(key), as_zero(answer), comparer)
    if len(key.args) != len(answer.args):
        return False
    if len(key.args) == 2:  # equal values are a given here, so the sides must be written alike
        return sorted(side.shape for side in key.args) == sorted(side.shape for side in answer.args)
    orders = (answer.args, answer.args[::-1])
    return any(all(comparer.compare(*pair).correct for pair in zip(key.args, each, strict=True)) for each in orders)
