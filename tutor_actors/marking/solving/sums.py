"""The four operations and small powers, with no library. This only ever confirms a key, so that sums cost little."""

import re
from fractions import Fraction

_TOKEN = re.compile(r"\d+(?:\.\d+)?|\S")
_LATEX_FRACTION = re.compile(r"(?<!\d)(?<!\d )\\frac ?\{([^{}]+)\} ?\{([^{}]+)\}")
_BRACKETS = str.maketrans("{}[]÷×−", "()()/*-")
MAX_TOKENS = 60
MAX_BITS = 1_000


def _factor(tokens: list[str]) -> Fraction:
    token = tokens.pop()
    if token == "-":
        return -_factor(tokens)
    found = _sum(tokens) if token == "(" else Fraction(token if "." in token else int(token))
    if token == "(" and tokens.pop() != ")":
        raise ValueError
    if tokens[-1] != "^":
        return found
    tokens.pop()
    count = _factor(tokens)
    if count.denominator > 1 or abs(count) * (found.numerator * found.denominator or 1).bit_length() > MAX_BITS:
        raise ValueError
    return found**count.numerator


def _product(tokens: list[str]) -> Fraction:
    found = _factor(tokens)
    while tokens[-1] in "*/":
        found = found * _factor(tokens) if tokens.pop() == "*" else found / _factor(tokens)
    return found


def _sum(tokens: list[str]) -> Fraction:
    found = _product(tokens)
    while tokens[-1] in "+-":
        found = found + _product(tokens) if tokens.pop() == "+" else found - _product(tokens)
    return found


def value(formula: str) -> Fraction | None:
    tokens = ["end", *reversed(_TOKEN.findall(_LATEX_FRACTION.sub(r"((\1)/(\2))", formula).translate(_BRACKETS)))]
    try:
        found = _sum(tokens) if len(tokens) < MAX_TOKENS else None
    except (ValueError, ZeroDivisionError, IndexError):
        return None
    return found if tokens == ["end"] else None
