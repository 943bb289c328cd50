"""The value of an expression at a point."""

from collections.abc import Mapping
from fractions import Fraction
from functools import reduce

from tutor_actors.marking.algebra import arithmetic, functions
from tutor_actors.marking.algebra.arithmetic import OutOfRange, Undefined, Value, mp
from tutor_actors.marking.algebra.tree import Node
from tutor_actors.marking.algebra.work import Work

Point = Mapping[str, Value]
NO_VALUE = (Undefined, OutOfRange)
_CONSTANTS = {"π": +mp.pi, "e": +mp.e, "i": mp.mpc(0, 1)}
_SCALES = {"percent": Fraction(1, 100), "degrees": mp.pi / 180}
_QUICK = frozenset(("abs", "sign", "min", "max", "floor", "ceil"))


class Evaluator:
    """`imaginary` allows values that are not real."""

    def __init__(self, work: Work, *, imaginary: bool = False) -> None:
        self.work, self.imaginary = work, imaginary
        self._constants: dict[str, Value] = {}
        self._point: Point = {}
        self._at_point: dict[str, Value] = {}

    def value(self, node: Node, point: Point) -> Value:
        """Two expressions that are compared share much, so what was worked out at the last point is kept."""
        if node.names and point is not self._point:
            self._point, self._at_point = point, {}
        return self._value(node)

    def _value(self, node: Node) -> Value:
        if node.kind == "variable":
            return self._point[node.text]
        known = self._at_point if node.names else self._constants
        if (value := known.get(node.shape)) is None:
            args = [self._value(arg) for arg in node.args]
            self.work.spend(_cost(node, args))
            value = known[node.shape] = self._worked_out(node, args)
        return value

    def _worked_out(self, node: Node, args: list[Value]) -> Value:
        match node.kind:
            case "number":
                return arithmetic.settled(Fraction(node.text))
            case "constant" if node.text in _CONSTANTS:
                return _CONSTANTS[node.text]
            case "add" | "mixed":
                return arithmetic.total(args)
            case "neg":
                return -args[0]
            case "mul":
                return reduce(arithmetic.product, args)
            case "div":
                return arithmetic.quotient(*args)
            case "pow":
                return self._power(node, *args)
            case "percent" | "degrees":
                return arithmetic.product(args[0], _SCALES[node.kind])
            case "call":
                return functions.apply(node.text, args, imaginary=self.imaginary)
        raise Undefined

    def _power(self, node: Node, base: Value, exponent: Value) -> Value:
        """`(-2)^n` has a value only where n is whole."""
        is_negative = not arithmetic.is_complex(base) and base < 0
        if is_negative and node.args[1].names and not self.imaginary and arithmetic.whole(exponent) is None:
            raise Undefined
        return arithmetic.power(base, exponent, imaginary=self.imaginary)


def _cost(node: Node, args: list[Value]) -> int:
    size = sum(3 + arithmetic.bits(arg) // 64 if type(arg) is Fraction else 7 for arg in args)
    if node.kind == "call" and node.text in functions.OF_WHOLE_NUMBERS:
        size += 15 + min(abs(int(args[0])), functions.MAX_FACTORIAL) // 3 if type(args[0]) is Fraction else 1_000
    elif node.kind == "call" and node.text not in _QUICK:
        size += 45 if node.text in ("sin", "cos", "ln") else 100
    elif node.kind == "pow":
        is_small = type(args[1]) is Fraction and arithmetic.bits(args[1]) < 8 and args[1].denominator < 3
        size += 18 if is_small else 70
    return 3 + size * (4 if any(map(arithmetic.is_complex, args)) else 1)
