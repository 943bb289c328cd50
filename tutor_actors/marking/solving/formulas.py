"""The trees of a task and of its key, in each way that they can be read."""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

from tutor_actors.marking import numbers, quantities
from tutor_actors.marking.algebra import provisos, reading
from tutor_actors.marking.algebra.tree import Node, number
from tutor_actors.marking.algebra.work import Work
from tutor_actors.refusals import Refused

_ANGLES = frozenset(("sin", "cos", "tan", "sec", "csc", "cot"))
TRIGONOMETRY = _ANGLES | {"asin", "acos", "atan"}
_GROUP = re.compile(r"(?:[(\[{]|√\[) [^(\[{}\])]*[)\]}]|<\| [^(\[{}\])|]*\|>")
_OPERAND = r"(?:[\d.]+|@\S+|[πeiG])"
_FACTOR = rf"(?:- )?(?:frac G G|mixed \d+ \d+ \d+|√ {_OPERAND}|#\w+ G|{_OPERAND})(?: \^ (?:- )?{_OPERAND})?"
# Each bracket has become a G. Readers differ on 6/2(1+2) and 1/2/3, and on 2^3^2, sin x/2 and ln(x)^2.
_UNDER_A_STROKE = re.compile(rf"/ (?>{_FACTOR}) (?:{_OPERAND}|[√#f])")
_TWO_STROKES = re.compile(rf"/ (?>{_FACTOR}) /")
_UNCLEAR_REACH = re.compile(
    rf"\^ \S+ \^|#\w+(?: [\^_] \S+)?(?: (?!G){_OPERAND})+(?: \^ \S+)? (?:[/*] (?!#|e)|G)|#\w+(?: _ \S+)? G \^"
)
_TIGHT_COMMA = re.compile(r"(?<=\d),(?=\d)")
_SEPARATORS = ((_TIGHT_COMMA, "."), (_TIGHT_COMMA, ", "), (re.compile(r"(?<=\d)[,.](?=\d{3}\b)"), ""))


class LeftAlone(Exception):
    """Nothing can be proved."""


def _levels(tokens: str) -> Iterator[str]:
    """What each pair of brackets holds, from the inside out."""
    while group := _GROUP.search(tokens):
        yield group[0]
        tokens = f"{tokens[: group.start()]}G{tokens[group.end() :]}"
    yield tokens


def _is_disputed(tokens: str, *, has_strokes: bool) -> bool:
    patterns = (_UNDER_A_STROKE, _UNCLEAR_REACH, *([_TWO_STROKES] if has_strokes else []))
    return any(pattern.search(level) for level in _levels(tokens) for pattern in patterns)


def _is_unclear_angle(node: Node) -> bool:
    """It may be in degrees, as in sin(30) and cos(90 - x), or count whole turns, as in sin(nπ)."""
    if node.kind != "call" or node.text not in TRIGONOMETRY:
        return False
    if node.parts & {"π", "degrees"}:
        return node.text not in _ANGLES or not node.names.isdisjoint("kmn")
    return not node.names or any(each.text in ("30", "45", "60", "90", "180", "270", "360") for each in node.walk())


def of_task(texts: tuple[str, ...], work: Work) -> list[Node]:
    found = []
    for text in texts:
        formula = reading.read_key(text, work)
        work.spend(len(formula.tokens))
        if _is_disputed(formula.tokens, has_strokes="/" in text) or any(map(_is_unclear_angle, formula.tree.walk())):
            raise LeftAlone
        if any(int(above) >= int(below) for above, below in re.findall(r"mixed \d+ (\d+) (\d+)", formula.tokens)):
            raise LeftAlone
        if "degrees" in formula.tree.parts and not formula.tree.parts & _ANGLES:
            raise LeftAlone
        found += [each.tree for each in (formula, *reading.stretched(formula, work))]
    return found


def exactly(value: Fraction) -> Node:
    size = number(abs(value.numerator))
    size = Node("div", size, number(value.denominator)) if value.denominator > 1 else size
    return Node("neg", size) if value < 0 else size


def of_key(key: str, work: Work) -> list[Node]:
    """Without the values that it rules out. A comma may part a list, or mark decimals or thousands."""
    if re.search(r"≈|~|approx|\.\.\.|…", key):
        raise LeftAlone
    found = []
    for text in dict.fromkeys((key, *(pattern.sub(mark, key) for pattern, mark in _SEPARATORS))):
        with suppress(Refused):
            formula = reading.read_key(text, work)
            if formula.unit or formula.whole_number or any(map(_UNDER_A_STROKE.search, _levels(formula.tokens))):
                raise LeftAlone
            found += [provisos.split(each.tree)[0] for each in (formula, *reading.stretched(formula, work))]
    if (plain := quantities.read(key)) and plain.unit in ("", "%"):
        printed = numbers.printed_fraction(plain.number.values[0], plain.number.last_place)
        found += map(exactly, (*plain.number.values, *filter(None, (printed,))))
    return found


def _swapped(tree: Node, old: Node, new: Node) -> Node:
    return tree.rewritten(lambda node: new if node is old else node)


def nudged(key: Node, *, roughly: bool) -> list[Node]:
    """With each decimal that may have been rounded one higher in its last place. Only `roughly` may 0.3 have been."""
    found = []
    for node in key.walk():
        if node.kind == "number" and "." in node.text:
            _, digits, place = Decimal(node.text).as_tuple()
            if roughly or len(digits) > 1:
                higher = exactly(Fraction(node.text) + Fraction(10) ** int(place))
                found.append(_swapped(key, node, higher))
    return found
