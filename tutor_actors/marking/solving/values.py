"""Whether a key differs from the expression that it should equal."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from tutor_actors.marking.algebra import arithmetic
from tutor_actors.marking.algebra.arithmetic import Value
from tutor_actors.marking.algebra.tree import Node
from tutor_actors.marking.algebra.values import NO_VALUE, Evaluator, Point
from tutor_actors.marking.solving import formulas, results

# Small and large, as √(x²) may be x and √((x-9)²) may be x - 9 to one who takes the variables to be positive.
_PLACES = tuple(Fraction(each, 1_009) for each in (1_733, 419, 7_451, 131_713, -2_377))
FEWEST = 2


def is_near(key: Node, value: Value, point: Point, evaluator: Evaluator) -> bool:
    """Whether the key has that value, but for rounding in its decimals."""
    given = evaluator.value(key, point)
    if arithmetic.equal(given, value):
        return True
    if "." not in key.shape:
        return False
    evaluator.work.spend(3 * key.size * key.shape.count("."))
    higher = formulas.nudged(key, roughly=not key.names and not results.ends(value))
    slack = [abs(arithmetic.total([evaluator.value(each, point), -given])) for each in higher]
    gap, allowed = abs(arithmetic.total([given, -value])), arithmetic.total(slack)
    return bool(arithmetic.rounded(gap) < arithmetic.rounded(allowed)) and not arithmetic.equal(gap, allowed)


def _points(names: frozenset[str]) -> Iterator[Point]:
    for place in _PLACES if names else _PLACES[:1]:
        yield {name: place * Fraction(97 + 13 * at**2, 97 + 2 * at) for at, name in enumerate(sorted(names))}


def _is_roughly(given: Value, value: Value) -> bool:
    """As when π is taken to be 3.14 or 22/7."""
    return bool(abs(arithmetic.rounded(given) - arithmetic.rounded(value)) * 500 < abs(arithmetic.rounded(value)))


def differ(wanted: Node, key: Node, evaluator: Evaluator) -> bool:
    """They must at every point where both have a value, so a key that holds only for some values stands."""
    count, names = 0, wanted.names | key.names
    for point in _points(names):
        with suppress(*NO_VALUE):
            value = evaluator.value(wanted, point)
            if is_near(key, value if wanted.names else results.simplest(value), point, evaluator):
                return False
            if "π" in wanted.parts - key.parts and not names and _is_roughly(evaluator.value(key, point), value):
                return False
            count += 1
    return count >= (FEWEST if names else 1)


def witness(wanted: Node, key: Node, evaluator: Evaluator) -> dict[str, str]:
    """Simple values for which they differ, and what each then gives."""
    for first in (*map(Fraction, (2, 3, 5, 11)), Fraction(1, 2), *_PLACES):
        point = {name: first + at for at, name in enumerate(sorted(wanted.names))}
        with suppress(*NO_VALUE):
            ours, theirs = (results.number(results.simplest(evaluator.value(each, point))) for each in (wanted, key))
            if ours != theirs:
                return {"at": ", ".join(f"{name} = {x}" for name, x in point.items()), "got": f"{ours} ≠ {theirs}"}
    raise formulas.LeftAlone
