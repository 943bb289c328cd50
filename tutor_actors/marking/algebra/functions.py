"""The school functions."""

import math
from collections.abc import Sequence
from fractions import Fraction

from tutor_actors.marking.algebra import arithmetic
from tutor_actors.marking.algebra.arithmetic import ONE, ZERO, OutOfRange, Undefined, Value, mp

MAX_FACTORIAL = 3_000
_QUOTIENTS = {
    "tan": ("sin", "cos"),
    "cot": ("cos", "sin"),
    "sec": (None, "cos"),
    "csc": (None, "sin"),
    "tanh": ("sinh", "cosh"),
    "coth": ("cosh", "sinh"),
    "sech": (None, "cosh"),
    "csch": (None, "sinh"),
}
_OF_RECIPROCAL = {"acot": "atan", "asec": "acos", "acsc": "asin"}
OF_WHOLE_NUMBERS = frozenset(("factorial", "double_factorial", "binom", "gcd", "lcm"))


def _of_whole_numbers(name: str, args: Sequence[Value]) -> Value:
    counts = [count for arg in args if (count := arithmetic.whole(arg)) is not None and count >= 0]
    if len(counts) < len(args):
        raise Undefined
    if max(counts) > (2**64 if name in ("gcd", "lcm") else MAX_FACTORIAL):
        raise OutOfRange
    if name == "double_factorial":
        return Fraction(math.prod(range(counts[0], 0, -2)))
    return Fraction(getattr(math, "comb" if name == "binom" else name)(*counts))


def _of_reals(name: str, args: Sequence[Value]) -> Value:
    if any(map(arithmetic.is_complex, args)):
        raise Undefined
    if name in ("min", "max"):
        return (min if name == "min" else max)(args, key=arithmetic.rounded)
    if name == "sign":
        return Fraction((args[0] > 0) - (args[0] < 0))
    count = arithmetic.whole(args[0])
    return Fraction(getattr(math, name)(arithmetic.as_fraction(args[0])) if count is None else count)


def _analytic(name: str, arg: Value, *, imaginary: bool) -> Value:
    arg = arithmetic.rounded(arg)
    if arg and abs(mp.mag(arg)) > (arithmetic.MAX_MAGNITUDE if name == "ln" else 200):
        raise OutOfRange
    if name in ("sin", "cos", "sinh", "cosh") and arg and mp.mag(arg) > 22:
        raise OutOfRange
    if name[0] in "al" and arithmetic.equal(abs(arg), ONE) and not arithmetic.is_complex(arg):
        arg = mp.sign(arg)  # rounding must not take it off the edge of the domain
    if name == "ln" and not imaginary and arg < 0:
        raise Undefined("log")
    result = arithmetic.settled(getattr(mp, name)(arg))
    if arithmetic.is_complex(result) and not imaginary:
        raise Undefined
    is_rounding = result and arg and mp.mag(result) < min(0, mp.mag(arg)) - arithmetic.ROUNDING_BITS
    return ZERO if is_rounding else result


def apply(name: str, args: Sequence[Value], *, imaginary: bool) -> Value:
    def of(other: str, arg: Value = args[0]) -> Value:
        return _analytic(other, arg, imaginary=imaginary)

    if name in OF_WHOLE_NUMBERS:
        return arithmetic.settled(_of_whole_numbers(name, args))
    if name in ("min", "max", "sign", "floor", "ceil"):
        return _of_reals(name, args)
    if name in _QUOTIENTS:
        above, below = _QUOTIENTS[name]
        return arithmetic.quotient(of(above) if above else ONE, of(below))
    if name in _OF_RECIPROCAL:
        return of(_OF_RECIPROCAL[name], arithmetic.quotient(ONE, args[0]))
    match name:
        case "abs":
            return abs(args[0])
        case "log":
            return arithmetic.quotient(of("ln"), of("ln", args[1])) if args[1:] else of("ln")
        case "f":  # any function at all: this one has no symmetry, and obeys no law
            return arithmetic.total([of("atan", arithmetic.total([args[0], Fraction(37, 101)])), Fraction(211, 97)])
    return of(name)
