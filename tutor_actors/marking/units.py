"""Reading a unit such as `km/h`, `J kg^-1` or `square metres`, and converting between two."""

import re
from fractions import Fraction

from tutor_actors.marking import unit_names
from tutor_actors.marking.unit_names import Unit

_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in (
        (r"(?:°|\bdeg(?:r[eé]+s?)?|\bgrad(?:os)?) ?(?=[CFС]\b|celsius|centigrade|fahrenheit)", "°"),
        (r"°(?=\w\w)", ""),
        (r"(?<=μ) ", ""),
        (r"^\[(.+)\]$", r"\1"),
        (r"\\frac ?\{([^{}]+)\} ?\{((?:[^{}]|\{[^{}]*\})+)\}", r"\1/\2"),
        (r" (?:per|par|por|pro|an?(?= [a-z]{3})|в(?= (?:час|сек|мин))) |^per |^1 ?/|每", "/"),
        (r"\b(?:square |sq\.? |quadrat|平方)(\w+)", r"\1^2"),
        (r"\b(?:cubic |cu\.? |kubik|立方)(\w+)", r"\1^3"),
        (r" (?:squared|carrés?|cuadrados?)\b", "^2"),
        (r" (?:cubed|cubes?|cúbicos?)\b", "^3"),
        (r"\blight[ -]year", "lightyear"),
    )
]
_POWER = r"(?: ?(?:\^|\*\*) ?[({]?([-+]?\d)[)}]?|(-?\d))?"
_FACTOR = re.compile(rf" ?([/*.-]?) ?\(? ?([^\s\d/*.^(){{}}-]+){_POWER}(?: ?\)(?! ?[\^\d]))?")
MAX_FACTORS = 8


def _factors(word: str, power: int) -> list[tuple[Unit, int]] | None:
    """Before a negative power, symbols are often run together: `ms^-1` is metres a second."""
    for cut in range(1, len(word)) if power < 0 and (word == "ms" or not unit_names.symbol(word)) else ():
        first, second = unit_names.symbol(word[:cut]), unit_names.symbol(word[cut:])
        if first and second and word[cut:] != "ms":
            return [(first, 1), (second, power)]
    unit = unit_names.symbol(word) or unit_names.named(word)
    return [(unit, power)] if unit else None


def _is_a_temperature(unit: Unit | None) -> bool:
    kelvin = unit_names.symbol("K")
    return bool(unit and kelvin and unit.dimension == kelvin.dimension)


def names_no_scale(unit: Unit | None, *, like: Unit | None) -> bool:
    """Of a temperature, "degrees" is half a unit, and not an angle."""
    return _is_a_temperature(like) and unit == unit_names.symbol("°")


def read(text: str, *, like: Unit | None = None) -> Unit | None:
    """All that follows a stroke divides, as in `J/kg·K`. Where a temperature is expected, C is not the coulomb."""
    if _is_a_temperature(like) and (scale := text.lstrip("° ").upper()) in ("C", "F"):
        text = f"°{scale}"
    for pattern, plain in _REWRITES:
        text = pattern.sub(plain, text)
    factors: list[tuple[Unit, int]] = []
    at, side = 0, 1
    while at < len(text):
        match = _FACTOR.match(text, at)
        found = _factors(match[2], int(match[3] or match[4] or 1)) if match else None
        if not match or not found or len(factors) >= MAX_FACTORS:
            return None
        at, side = match.end(), -1 if match[1] == "/" else side
        factors += [(unit, power * side) for unit, power in found]
    if len(factors) == 1 and factors[0][1] == 1:
        return factors[0][0]
    product = Unit()
    for unit, power in factors:
        product = product.times(unit, power)
    return product if factors else None


def same(first: str, second: str) -> bool:
    """What is no known unit, such as "apples", is compared as a word."""
    if unit := read(first):
        return unit == read(second)
    return bool(first) and first.lower().removesuffix("s") == second.lower().removesuffix("s")


def converted(value: Fraction, unit: Unit, to: Unit) -> Fraction:
    return (value * unit.size + unit.zero - to.zero) / to.size
