"""Putting values in the place of a formula's variables, and doing the sums that this leaves."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from decimal import Context, Decimal
from fractions import Fraction

from tutor_actors.marking.algebra import arithmetic, reading
from tutor_actors.marking.algebra.marker import Marker
from tutor_actors.marking.algebra.tokens import MAX_DIGITS
from tutor_actors.marking.algebra.tree import Node, joined, number
from tutor_actors.marking.algebra.values import NO_VALUE, Evaluator
from tutor_actors.marking.algebra.work import TooMuchWork, Work
from tutor_actors.marking.algebra.writing import written
from tutor_actors.marking.verdicts import bad_key
from tutor_actors.model.questions import Question
from tutor_actors.refusals import Refused

_WORD = re.compile(r"(?<!\\)(?<![^\W\d])[^\W\d_][A-Za-z0-9_]*")
_MAX_DENOMINATOR = 10**12  # of a fraction that a root or a sine may turn out to be


class _Sums:
    def __init__(self, work: Work, *, decimals: bool) -> None:
        self._evaluator, self._decimals = Evaluator(work), decimals

    def node(self, value: Fraction) -> Node:
        if arithmetic.bits(value) > 3 * MAX_DIGITS:
            raise TooMuchWork
        above, below = abs(value).as_integer_ratio()
        if below == 1 or (self._decimals and 10**30 % below == 0):
            size = number(f"{Context(prec=2 * MAX_DIGITS).divide(Decimal(above), below):f}")
        else:
            size = Node("div", number(above), number(below))
        return Node("neg", size) if value < 0 else size

    def _exact(self, node: Node) -> Fraction | None:
        if node.names or not node.is_expression or "i" in node.parts or node.kind in ("percent", "degrees"):
            return None
        with suppress(*NO_VALUE):
            if arithmetic.is_exact(value := self._evaluator.value(node, {})):
                return Fraction(value)
            self._evaluator.work.spend(80)
            near = arithmetic.as_fraction(value).limit_denominator(_MAX_DENOMINATOR)
            return near if arithmetic.equal(near, value) else None
        return None

    def _gathered(self, node: Node) -> Node:
        """A sum or a product with its numbers made one, and left out if that changes nothing."""
        found = [(arg, self._exact(arg)) for arg in joined(node.kind, *node.args).args]
        rest, values = (
            [arg for arg, value in found if value is None],
            [value for _, value in found if value is not None],
        )
        if node.kind == "add":
            rest += [self.node(total)] if (total := sum(values, Fraction(0))) else []
            return rest[0] if len(rest) == 1 else Node("add", *rest)
        factor = math.prod(values, start=Fraction(1))
        if not factor:
            return number(0)
        rest = rest if abs(factor) == 1 else [self.node(abs(factor)), *rest]
        product = rest[0] if len(rest) == 1 else Node("mul", *rest)
        return Node("neg", product) if factor < 0 else product

    def done(self, node: Node) -> Node:
        """Its parts are done already."""
        self._evaluator.work.spend(20 + 2 * node.size)
        if (value := self._exact(node)) is not None:
            return self.node(value)
        if node.kind == "neg" and node.args[0].kind == "neg":
            return node.args[0].args[0]
        if node.kind in ("pow", "div") and node.args[1].shape == number(1).shape:
            return node.args[0]
        return self._gathered(node) if node.kind in ("add", "mul") else node


def tidied(tree: Node) -> str:
    """As text, with its sums done."""
    return written(tree.rewritten(_Sums(Work(), decimals=False).done))


def _filled_in(expression: str, values: Mapping[str, int | float | Fraction]) -> str:
    # The grammar would split `price` into letters, and take `e` for the constant, so each name gets a stand-in.
    stand_ins = {name: f"ω_{{{at}}}" for at, name in enumerate(values)}
    text = _WORD.sub(lambda word: stand_ins.get(word[0], word[0]), expression[: reading.MAX_CHARACTERS + 1])
    key = reading.read_key(text, work := Work())
    has_decimals = "." in key.tokens or any(isinstance(value, float) for value in values.values())
    sums, nodes = _Sums(work, decimals=has_decimals), {}
    for at, (name, value) in enumerate(values.items()):
        work.spend(20)
        if isinstance(value, float) and not math.isfinite(value):
            raise bad_key("key_undefined", expression)
        nodes[name] = nodes[f"ω_{at}"] = sums.node(Fraction(str(value) if isinstance(value, float) else value))
    text = written(key.tree.replaced(nodes).rewritten(sums.done))
    return text + (f", {key.whole_number} ∈ Z" if key.whole_number else "") + (key.unit and f"\\text{{ {key.unit}}}")


def substituted(expression: str, values: Mapping[str, int | float | Fraction]) -> str:
    try:
        key = _filled_in(expression, values)
    except TooMuchWork:
        raise bad_key("key_too_large", expression) from None
    except Refused as refused:
        raise bad_key(refused.facts["cause"] if refused.code == "bad_key" else "key_unreadable", expression) from None
    Marker(Question("", "math", 0, key)).check_keys()
    return key
