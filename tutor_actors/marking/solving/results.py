"""What the server gets, written as a person would, in no language."""

import math
from contextlib import suppress
from decimal import Context, Decimal
from fractions import Fraction

from tutor_actors.marking.algebra import arithmetic, polynomials, roots
from tutor_actors.marking.algebra.arithmetic import ONE, ZERO, OutOfRange, Value, mp
from tutor_actors.marking.algebra.polynomials import Polynomial
from tutor_actors.marking.algebra.tree import Node
from tutor_actors.marking.algebra.values import Evaluator
from tutor_actors.marking.algebra.work import Work

Terms = dict[str, Fraction]  # 3x²y is {"xxy": 3}


def simplest(value: Value) -> Value:
    """The fraction that a root or a sine turns out to be, if it does."""
    if arithmetic.is_exact(value) or arithmetic.is_complex(value):
        return value
    near = arithmetic.as_fraction(value).limit_denominator(10**12)
    return near if arithmetic.equal(near, value) else value


def ends(value: Value) -> bool:
    """Whether it can be written in full as a decimal."""
    return arithmetic.is_exact(value) and 10**30 % value.denominator == 0


def number(value: Value, *, decimal: bool = False) -> str:
    if arithmetic.is_complex(value):
        real, imaginary = (number(simplest(arithmetic.settled(part))) for part in (value.real, value.imag))
        return f"{real} + {imaginary}*i".replace("+ -", "- ").removeprefix("0 + ")
    if not arithmetic.is_exact(value) or arithmetic.bits(value) > 200:
        return f"{mp.nstr(arithmetic.rounded(value), 10)}…"
    if decimal and ends(value):
        return f"{Context(prec=100).divide(Decimal(value.numerator), value.denominator):f}"
    return str(value)


def _times(left: Terms, right: Terms, work: Work) -> Terms:
    found: Terms = {}
    for ours, a in left.items():
        for theirs, b in right.items():
            work.spend(6 + len(ours + theirs) // 4 + (arithmetic.bits(a) + arithmetic.bits(b)) // 32)
            letters = "".join(sorted(ours + theirs))
            found[letters] = found.get(letters, ZERO) + a * b
    return found


def terms(node: Node, evaluator: Evaluator) -> Terms:
    """Raises `OutOfRange` unless it is a polynomial with fractions for coefficients."""
    if not node.names:
        if not arithmetic.is_exact(value := simplest(evaluator.value(node, {}))):
            raise OutOfRange
        return {"": value}
    if node.kind == "variable":
        return {node.text: ONE}
    found: Terms = {}
    if node.kind == "add":
        for arg in node.args:
            for letters, size in terms(arg, evaluator).items():
                found[letters] = found.get(letters, ZERO) + size
        return found
    if node.kind in ("mul", "neg"):
        factors = [terms(arg, evaluator) for arg in node.args]
    elif node.kind == "div" and not node.args[1].names:
        factors = [terms(node.args[0], evaluator), {"": arithmetic.quotient(ONE, terms(node.args[1], evaluator)[""])}]
    elif 0 <= (count := polynomials.whole_exponent(node, evaluator) or -1) <= 100:
        factors = [terms(node.args[0], evaluator)] * count
    else:
        raise OutOfRange
    found = {"": -ONE if node.kind == "neg" else ONE}
    for factor in factors:
        found = _times(found, factor, evaluator.work)
    return found


def expanded(found: Terms) -> str:
    parts = []
    for letters, size in sorted(found.items(), key=lambda term: (-len(term[0]), term[0])):
        powers = "".join(
            f"{each}^{letters.count(each)}" if letters.count(each) > 1 else each for each in dict.fromkeys(letters)
        )
        factor = number(abs(size))
        factor = factor if not letters else "" if factor == "1" else f"({factor})" if "/" in factor else factor
        parts += ["-" if size < 0 else "+", factor + powers] if size else []
    return ("-" if parts[0] == "-" else "") + " ".join(parts[1:]) if parts else "0"


def _written(polynomial: Polynomial, name: str) -> str:
    return expanded({name * power: size for power, size in enumerate(polynomial)})


def _bracketed(polynomial: Polynomial, name: str) -> str:
    text = _written(polynomial, name)
    return text if text.isdigit() or text == name else f"({text})"


def _quotient(node: Node, evaluator: Evaluator) -> polynomials.Quotient:
    def leaf(part: Node) -> Polynomial | None:
        if not part.names:
            return [terms(part, evaluator)[""]]
        if part.kind != "variable" and not polynomials.comes_apart(part, evaluator):
            raise OutOfRange
        return [ZERO, ONE] if part.kind == "variable" else None

    if len(node.names) != 1:
        raise OutOfRange
    return polynomials.as_quotient(node, leaf, evaluator)


def simplified(node: Node, evaluator: Evaluator) -> str:
    """A polynomial, or a quotient of two in one variable. Anything else raises `OutOfRange`."""
    with suppress(OutOfRange):
        return expanded(terms(node, evaluator))
    both, name = _quotient(node, evaluator), min(node.names)
    common = polynomials.common_factor(*both, evaluator.work)
    above, below = (polynomials.divided(each, common, evaluator.work)[0] for each in both)
    scale = math.lcm(*((size / below[-1]).denominator for size in above + below)) / below[-1]
    if len(below) == 1:
        return _written([size / below[0] for size in above], name)
    return "/".join(_bracketed([size * scale for size in each], name) for each in (above, below))


def factorised(node: Node, evaluator: Evaluator) -> str:
    """By its rational roots. It raises `OutOfRange` if what is left may have further factors."""
    (rest, below), name, factors = _quotient(node, evaluator), min(node.names), ""
    if len(below) > 1 or not rest:
        raise OutOfRange
    rest = [size / below[0] for size in rest]
    for root in sorted(map(simplest, map(arithmetic.settled, roots.real_roots(rest, evaluator.work))), key=bool):
        factor, count = [Fraction(-root.numerator), Fraction(root.denominator)] if arithmetic.is_exact(root) else [], 0
        while factor and not (division := polynomials.divided(rest, factor, evaluator.work))[1]:
            rest, count = division[0], count + 1
        factors += _bracketed(factor, name) + (f"^{count}" if count > 1 else "") if count else ""
    if not factors or len(rest) > 4:
        raise OutOfRange
    common = Fraction(math.gcd(*(size.numerator for size in rest)), math.lcm(*(size.denominator for size in rest)))
    common *= 1 if rest[-1] > 0 else -1
    lead = {"1": "", "-1": "-"}.get(str(common), str(common) if common.denominator == 1 else f"({common})")
    return lead + factors + (_bracketed([size / common for size in rest], name) if rest[1:] else "")
