"""Numbers as people type them, read exactly. A sum is not a number, so nothing is evaluated."""

import re
from fractions import Fraction
from math import gcd
from typing import Literal

from msgspec import Struct

from tutor_actors.model.questions import Form

Notation = Literal["plain", "fraction", "mixed", "power"]

_DIGITS = r"(?:\d++(?:[.,']\d++| \d{3}(?![\d/]))*+|[.,]\d++)(?:\{\.\}\d++)?"
_EXPONENT = r"(?:[-+]? ?\d{1,3}|\( ?[-+]? ?\d{1,3} ?\)|\{ ?[-+]? ?\d{1,3} ?\})(?![\d.,]?\d)"
_TEN = rf"10 ?(?:\^|\*\*) ?{_EXPONENT}"
NUMBER = re.compile(
    r"(?P<sign>[-+]?) ?(?:"
    r"(?:(?P<whole>\d++)(?: and | |(?=\\)))?"
    r"(?P<fraction>\d++ ?/ ?(?:-?\d++|\(-?\d++\))|\\frac ?\{ ?-?\d++ ?\} ?\{ ?-?\d++ ?\})"
    rf"|(?P<ten>{_TEN})"
    r"|(?P<start>\d*+[.,]\d*+)\(~?(?P<recurring>\d++)\)"
    rf"|(?P<digits>{_DIGITS})(?P<exponent> ?[eE]{_EXPONENT}| ?[xXх*] ?{_TEN})?)"
)
_GROUPED = re.compile(r"([1-9]\d{0,2}([ ',.])(?:(?:\d\d\2)+\d{3}|\d{3}(?:\2\d{3})*))(?:(?!\2)(?:[.,]|\{\.\})(\d+))?")
_PLAIN = re.compile(r"(\d*)(?:(?:[.,]|\{\.\})(\d+(?: \d{3})*))?")
_FLOAT_DIGITS = 12


class Number(Struct, frozen=True):
    values: tuple[Fraction, ...]  # two for the likes of `1,000`, with the decimal reading first
    notation: Notation
    forms: tuple[Form, ...]  # those that it is written in
    last_place: Fraction = Fraction(0)  # what a 1 in its last digit is worth, if it could have been rounded

    @property
    def is_a_fraction(self) -> bool:
        return self.notation in ("fraction", "mixed")


def recurring(start: str, digits: str) -> Fraction:
    whole, _, decimals = start.replace(",", ".").partition(".")
    return (int(whole + decimals or 0) + Fraction(int(digits), 10 ** len(digits) - 1)) / Fraction(10) ** len(decimals)


def _fraction(sign: int, whole: str | None, text: str) -> Number | None:
    above, below = map(int, re.findall(r"-?\d+", text))
    if not below or (whole and min(above, below) < 0):
        return None
    lowest = gcd(above, below) == 1 and below > 1 and (not whole or above < below) and (sign > 0 or above > 0)
    value = sign * (int(whole or 0) + Fraction(above, below))
    return Number((value,), "mixed" if whole else "fraction", ("lowest_terms",) if lowest else ())


def _shifted(digits: int, places: int) -> Fraction:
    return Fraction(digits * 10**places) if places >= 0 else Fraction(digits, 10**-places)


def _decimal(sign: int, digits: str, exponent: str | None) -> Number | None:
    readings = []
    if plain := _PLAIN.fullmatch(digits):
        readings.append((plain[1], (plain[2] or "").replace(" ", "")))
    if (grouped := _GROUPED.fullmatch(digits)) and not (readings and exponent):
        readings.append((grouped[1].replace(grouped[2], ""), grouped[3] or ""))
    if not readings:
        return None
    power = int(re.findall(r"-?\d+", exponent.replace(" ", ""))[-1]) if exponent else 0
    values = tuple([_shifted(sign * int(whole + decimals), power - len(decimals)) for whole, decimals in readings])
    forms: tuple[Form, ...]
    if exponent:
        forms = ("scientific",) if 1 <= int(readings[0][0] or 0) < 10 else ()
    else:
        forms = ("decimal", "lowest_terms") if values[-1].denominator == 1 else ("decimal",)
    return Number(values, "power" if exponent else "plain", forms, _shifted(1, power - len(readings[0][1])))


def number_of(match: re.Match[str]) -> Number | None:
    """`match` is one of `NUMBER`."""
    sign = -1 if match["sign"] == "-" else 1
    if match["fraction"]:
        return _fraction(sign, match["whole"], match["fraction"])
    if match["recurring"]:
        return Number((sign * recurring(match["start"], match["recurring"]),), "plain", ("decimal",))
    return _decimal(sign, match["digits"] or "1", match["ten"] or match["exponent"])


def printed_fraction(value: Fraction, last_place: Fraction) -> Fraction | None:
    """The fraction that a float's print-out stands for: 1/3 for 0.3333333333333333, 3/10 for 0.30000000000000004."""
    if not last_place or value.denominator == 1 or abs(value) < last_place * 10 ** (_FLOAT_DIGITS - 1):
        return None
    error, simple = max(last_place, abs(value) / 10**15), value.limit_denominator(10**6)
    no_accident = simple.denominator**2 * error < Fraction(1, 1_000)
    return simple if no_accident and abs(simple - value) < error else None
