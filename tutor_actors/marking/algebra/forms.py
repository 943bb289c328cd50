"""Whether an expression is written in the form that was asked for. Its value is not at issue here."""

import math
from collections.abc import Iterator
from fractions import Fraction

from tutor_actors.marking.algebra import arithmetic, polynomials, roots
from tutor_actors.marking.algebra.tree import Node, number
from tutor_actors.marking.algebra.values import NO_VALUE, Evaluator
from tutor_actors.model.questions import Form

_HALF = Node("div", number(1), number(2))


def _is_whole(node: Node) -> bool:
    return node.kind == "number" and node.text.isdigit()


def _terms(node: Node) -> list[Node]:
    node = node.unsigned()
    return [term for arg in node.args for term in _terms(arg)] if node.kind == "add" else [node]


def _factors(node: Node, power: int = 1) -> Iterator[tuple[Node, int]]:
    """Each with its whole power, which is negative under a stroke."""
    node = node.unsigned()
    if node.kind in ("mul", "div"):
        for at, arg in enumerate(node.args):
            yield from _factors(arg, -power if node.kind == "div" and at else power)
    elif node.kind == "pow" and _is_whole(exponent := node.args[1].unsigned()) and len(exponent.text) < 5:
        yield from _factors(node.args[0], power * int(exponent.text) * (-1 if node.args[1].kind == "neg" else 1))
    else:
        yield node, power


def is_collected(node: Node) -> bool:
    """No two terms are alike, and none has a letter twice or two numbers to multiply."""
    kinds = []
    for term in _terms(node):
        factors = list(_factors(term))
        letters = [(each.shape, power) for each, power in factors if each.kind != "number"]
        numbers = [power for each, power in factors if each.kind == "number"]
        if len(dict(letters)) < len(letters) or sorted(numbers) not in ([], [1], [-1], [-1, 1]):
            return False
        kinds.append(tuple(sorted(letters)))
    return len(set(kinds)) == len(kinds)


def _is_expanded(node: Node) -> bool:
    if node.kind == "div" and not node.args[1].names:
        return _is_expanded(node.args[0])
    terms = node.args if node.kind == "add" else (node,)
    if any(term.kind == "neg" and term.unsigned().kind == "add" for term in terms):
        return False
    return not any(each.kind == "add" and power > 0 for term in terms for each, power in _factors(term))


def _content(node: Node) -> int:
    """The whole number that plainly divides it."""
    contents = []
    for term in _terms(node):
        factors = [(each, power) for each, power in _factors(term) if 0 < power < 9]
        sizes = (
            int(each.text) if _is_whole(each) else _content(each) if each.kind == "add" else 1 for each, _ in factors
        )
        contents.append(math.prod(size % 10**30 for size in sizes))
    return math.gcd(*contents)


def has_common_factor(node: Node) -> bool:
    """Whether it is a ratio such as 2:4:6, or a root with a square in it such as √12."""
    if node.kind == "pow" and node.args[1].shape == _HALF.shape and _is_whole(node.args[0]):
        return any(int(node.args[0].text) % prime**2 == 0 for prime in (2, 3, 5, 7, 11, 13))
    return node.kind == "ratio" and math.gcd(*map(_content, node.args)) > 1


def _is_in_lowest_terms(node: Node, key: Node, evaluator: Evaluator) -> bool:
    is_to_one = key.kind == "div" and key.args[1].text == "1"  # the ratio 3:1
    if not is_collected(node) or any(each.kind == "number" and not _is_whole(each) for each in node.walk()):
        return False
    for each in node.walk():
        if each.kind != "div":
            continue
        above, below = each.args
        line = polynomials.Line(evaluator)
        (top, under_top), (bottom, under_bottom) = line.quotient(above), line.quotient(below)
        is_nested = any(power < 0 for arg in each.args for term in _terms(arg) for _, power in _factors(term))
        if (
            is_nested
            or len(under_top + under_bottom) > 2
            or (below.text == "1" and not is_to_one)
            or below.kind == "neg"
        ):
            return False
        if math.gcd(_content(above), _content(below)) > 1 or not (is_collected(above) and is_collected(below)):
            return False
        if len(polynomials.common_factor(top, bottom, evaluator.work)) > 1:
            return False
    return "percent" not in node.parts


def _is_scientific(node: Node) -> bool:
    node = node.unsigned()
    if node.kind == "number":
        mantissa, _, exponent = node.text.partition("e")
        return bool(exponent) and 1 <= Fraction(mantissa) < 10
    *front, last = node.args if node.kind == "mul" else (node,)
    if last.kind != "pow" or last.args[0].text != "10" or not _is_whole(last.args[1].unsigned()):
        return False
    return not front or (len(front) == 1 and front[0].kind == "number" and 1 <= Fraction(front[0].text) < 10)


def _splits(node: Node, evaluator: Evaluator) -> bool:
    """Whether a sum has a linear or a repeated factor with rational coefficients."""
    polynomial, _ = polynomials.Line(evaluator).quotient(node)
    if len(polynomial) < 3:
        return False
    if len(polynomials.common_factor(polynomial, polynomials.derivative(polynomial), evaluator.work)) > 1:
        return True
    lead = polynomial[-1] * math.lcm(*(coefficient.denominator for coefficient in polynomial))
    found = roots.real_roots(polynomial, evaluator.work)
    return any(arithmetic.whole(arithmetic.product(root, lead)) is not None for root in found)


def _is_prime(whole: int) -> bool:
    return whole > 1 and all(whole % divisor for divisor in range(2, min(math.isqrt(whole) + 1, 2_000)))


def _divides_by_a_letter(node: Node) -> bool:
    return any(each.names and power < 0 for term in _terms(node) for each, power in _factors(term))


def _is_factored(node: Node, key: Node, evaluator: Evaluator) -> bool:
    """It goes at least as far as the key, and leaves no factor that splits unless the key leaves it too."""
    if not node.names:
        evaluator.work.spend(100 * node.size)
        return all(_is_whole(each) and _is_prime(int(each.text)) for each, _ in _factors(node))
    ours, theirs = ([(each, abs(power)) for each, power in _factors(tree) if each.names] for tree in (key, node))
    if sum(power for _, power in theirs) < sum(power for _, power in ours):
        return False
    left_by_key = [each for each, _ in ours] if key.unsigned().kind != "add" else []
    for each, _ in theirs:
        if each.kind != "add" or any(each.shape == other.shape for other in left_by_key):
            continue
        if _content(each) > 1 and all(_content(other) == 1 for other in left_by_key):
            return False
        if _divides_by_a_letter(each) and not any(map(_divides_by_a_letter, left_by_key)):
            return False
        if not (_is_expanded(each) and is_collected(each)) or _splits(each, evaluator):
            return False
    return True


def is_in(form: Form, node: Node, key: Node, evaluator: Evaluator) -> bool:
    evaluator.work.spend(6 * node.size)
    try:
        match form:
            case "decimal":
                written = (each for each in node.walk() if not each.names and each.kind != "neg")
                return all(each.kind == "number" and "e" not in each.text for each in written)
            case "scientific":
                return _is_scientific(node)
            case "lowest_terms":
                return _is_in_lowest_terms(node, key, evaluator)
            case "expanded":
                return _is_expanded(node)
            case "factored":
                return _is_factored(node, key, evaluator)
    except NO_VALUE:  # of too high a degree to take apart
        return form == "factored" and node.unsigned().kind != "add"
