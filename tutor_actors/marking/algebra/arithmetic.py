"""Arithmetic that is exact on fractions of a fair size, and otherwise keeps 256 bits.

A sum that cancels to within rounding is exactly zero. One in which a term is lost to rounding is not trusted, so that
`2^9999 + 1` is never taken for `2^9999`.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal

from mpmath import MPContext

mp: Any = MPContext()
mp.prec = 256
Value = Any  # a Fraction, or a real or complex number of `mp`

EXACT_BITS = 2_048
ROUNDING_BITS = 176  # what is this many bits smaller than its terms is rounding
TRUSTED_BITS = 128
MAX_MAGNITUDE = 2**24  # in bits
ZERO, ONE = Fraction(0), Fraction(1)


class Undefined(Exception):
    """There is no value here. `cause` is `root` or `log` where that was taken of a negative number."""

    def __init__(self, cause: Literal["root", "log", "other"] = "other") -> None:
        self.cause = cause


class OutOfRange(Exception):
    """There is a value, but it cannot be had cheaply or precisely."""


def is_exact(value: Value) -> bool:
    return type(value) is Fraction


def is_complex(value: Value) -> bool:
    return type(value) is mp.mpc


def bits(value: Fraction) -> int:
    return value.numerator.bit_length() + value.denominator.bit_length()


@lru_cache(maxsize=256)  # mostly the few constants of one formula
def _rounded(above: int, below: int) -> Value:
    return mp.mpf(above) / below


def rounded(value: Value) -> Value:
    return _rounded(*value.as_integer_ratio()) if type(value) is Fraction else value


def as_fraction(value: Value) -> Fraction:
    if is_complex(value) or (bits(value) if is_exact(value) else abs(mp.mag(value))) > 600:
        raise OutOfRange
    if is_exact(value):
        return Fraction(value)
    shift = mp.prec - mp.mag(value)
    return Fraction(int(mp.ldexp(value, shift))) / Fraction(2) ** int(shift)


def settled(value: Value) -> Value:
    """Within bounds, with no part that is only rounding."""
    if type(value) is Fraction:
        return value if bits(value) <= EXACT_BITS else rounded(value)
    if not value:
        return ZERO
    if not mp.isfinite(value):
        raise Undefined
    magnitude = mp.mag(value)
    if abs(magnitude) > MAX_MAGNITUDE:
        raise OutOfRange
    return value.real if is_complex(value) and mp.mag(value.imag) < magnitude - ROUNDING_BITS else value


def total(terms: Sequence[Value]) -> Value:
    exact = ZERO
    inexact = []
    for term in terms:
        if type(term) is Fraction and type(exact) is Fraction:
            exact = settled(exact + term) if exact else term
        elif term:
            inexact.append(rounded(term))
    if not inexact:
        return exact
    inexact += [rounded(exact)] if exact else []
    magnitudes = [mp.mag(term) for term in inexact]
    result, largest = mp.fsum(inexact), max(magnitudes)
    if min(magnitudes) < largest - TRUSTED_BITS:
        raise OutOfRange
    if not result or (magnitude := mp.mag(result)) < largest - ROUNDING_BITS:
        return ZERO
    if magnitude < largest - (mp.prec - ROUNDING_BITS - 16):
        raise OutOfRange
    return settled(result)


def product(left: Value, right: Value) -> Value:
    both_exact = type(left) is Fraction and type(right) is Fraction
    return settled(left * right if both_exact else rounded(left) * rounded(right))


def quotient(above: Value, below: Value) -> Value:
    if not below:
        raise Undefined
    both_exact = type(above) is Fraction and type(below) is Fraction
    return settled(above / below if both_exact else rounded(above) / rounded(below))


def equal(left: Value, right: Value) -> bool:
    if type(left) is Fraction and type(right) is Fraction:
        return left == right
    left, right = rounded(left), rounded(right)
    gap = mp.mag(left) - mp.mag(left - right) if left != right else mp.prec
    if TRUSTED_BITS < gap < ROUNDING_BITS:
        raise OutOfRange
    return bool(gap >= ROUNDING_BITS)


def whole(value: Value) -> int | None:
    if is_exact(value):
        return int(value) if value.denominator == 1 else None
    if is_complex(value):
        return None
    if mp.mag(value) > TRUSTED_BITS:
        raise OutOfRange
    nearest = mp.nint(value)
    return int(nearest) if equal(value, nearest) else None


def power(base: Value, exponent: Value, *, imaginary: bool) -> Value:
    """An odd root of a negative number is real. Any other has a value only if `imaginary`."""
    if not base:
        if is_complex(exponent) or exponent <= 0:
            raise Undefined
        return ZERO
    if exponent and mp.mag(rounded(exponent)) > 24:
        raise OutOfRange
    if (count := whole(exponent)) is not None:
        fits = is_exact(base) and (bits(base) - 2) * abs(count) <= EXACT_BITS
        return settled(base**count if fits else rounded(base) ** count)
    if not is_complex(base) and base < 0:
        if is_exact(exponent) and exponent.denominator % 2:
            return (-1) ** (exponent.numerator % 2) * power(-base, exponent, imaginary=imaginary)
        if not imaginary:
            raise Undefined("root")
    return settled(rounded(base) ** rounded(exponent))
