"""The values that a template's variables may take: a range such as "2..9 step 0.5", or a list such as "2, 3, 1/2"."""

import math
import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

from msgspec import Struct

from tutor_actors.model.questions import Question
from tutor_actors.refusals import Refused

MAX_VALUES = 1_000_000
_DECIMAL = r"-?(?:\d{1,9}(?:\.\d{1,6})?|\.\d{1,6})"
_RANGE = re.compile(rf"({_DECIMAL}) ?(?:\.\.\.?|to|-) ?({_DECIMAL})(?:,? (?:step|by) ({_DECIMAL}))?", re.ASCII)
_VALUE = re.compile(rf"{_DECIMAL}|-?\d{{1,6}}/[1-9]\d{{0,5}}", re.ASCII)
_DASHES = str.maketrans("−–—", "---")


class _Values(Struct, frozen=True):
    count: int
    at: Callable[[int], str]


def _values(name: str, given: str) -> _Values:
    text = " ".join(unicodedata.normalize("NFKC", given).lower().translate(_DASHES).split())
    if match := _RANGE.fullmatch(text):
        low, high = Decimal(match[1]), Decimal(match[2])
        last_digit = min(int(low.as_tuple().exponent), int(high.as_tuple().exponent))
        step = Decimal(match[3]) if match[3] else Decimal(1).scaleb(last_digit)
        if step > 0 and 0 <= (high - low) / step < MAX_VALUES:
            return _Values(int((high - low) / step) + 1, lambda index: f"{low + index * step:f}")
    elif not (re.search(r"\d,\d", text) and re.search(r", |;|,0\d", text)):  # a comma inside a number
        listed = [each.strip() for each in re.split("[,;]", text.strip("[]{},; "))]
        if all(map(_VALUE.fullmatch, listed)):
            distinct = list({Fraction(each): each for each in listed}.values())
            return _Values(len(distinct), distinct.__getitem__)
    raise Refused("bad_variable", cause="values", name=name)


def number(value: str) -> Fraction | float:
    """A decimal stays one, so that the key is written as one."""
    return float(value) if "." in value else Fraction(value)


class Combinations:
    """All the ways to give a template its values, numbered from 0."""

    def __init__(self, template: Question) -> None:
        self._variables = [_values(name, given) for name, given in template.variables]
        self.count = math.prod(each.count for each in self._variables)

    def at(self, index: int) -> tuple[str, ...]:
        values = []
        for each in self._variables:
            index, place = divmod(index, each.count)
            values.append(each.at(place))
        return tuple(values)
