"""Names of quantities that look like formulas: the left sides of `C(x) = 5x`, `dV/dt = 3`, `AB = 5` and `∠A = 40°`.

Each becomes one variable, so that an answer may give the value alone.
"""

import re

from tutor_actors.marking.algebra.tree import Node, variable

_ARGUMENTS = r"\(-?(?:[\w.,|∩∪' ]|\(\w\))++\)"
_CONSTANT = r"(?:[^A-Za-z,;=∨∧]|\\?sqrt|\\frac|pi)++(?:$|[,;∨∧])"
_POINTS = r"[A-Z]{2,3}"
_NAMED = rf"[A-Za-z](?:'*|\^-1){_ARGUMENTS}(?= ?=)|(?:∠\w{{1,3}}|Δ ?[A-Za-z])(?= ?=)|{_POINTS}(?= ?={_CONSTANT})"
LABEL = rf"(?:^|(?<=[,;∨∧])) *+(?:{_NAMED})"
REWRITES = (
    (r"\\frac\{ ?d ?([^\W\d]) ?\}\{ ?d ?[^\W\d] ?\}(?= ?=)|^d([^\W\d]) ?/ ?d[^\W\d](?= ?=)", r"\1\2'"),
    (r"^([A-Za-z])\^(?:\{-1\}|\(-1\))(?=\(\w\) ?=)", r"\1^-1"),
    (r"^[fy]('*)\(x\)(?= ?[=<>≤≥])", r"y\1"),
    (r"^([a-z])\(n\)(?= ?=)", r"\1_n"),
    (r"m? ?∠ ?", "∠"),
    (rf"^(?:\|({_POINTS})\||\\overline\{{({_POINTS})\}})(?= ?=)", r"\1\2"),
    (r"^([^\W\d])(?:_\{1, ?2\}|_\{1\},_\{2\}|1[,/]2)(?= ?=)", r"\1"),
    (r"^[LS] ?= ?(?=\{)", ""),
)


def name(label: str) -> str:
    """`AB` is `BA`."""
    label = label.replace(" ", "")
    return min(label, label[::-1]) if label.isalpha() else label


def as_product(node: Node) -> Node:
    """The `PV` of `PV = 10` may have been a product after all."""
    if node.kind != "variable" or not re.fullmatch(r"[^\W\d_]{2,3}|[^\W\d]\([^\W\d]\)", node.text):
        return node
    return Node("mul", *map(variable, filter(str.isalpha, node.text)))


def may_stand_for(plain: str, label: str) -> bool:
    """An answer may write `y =` or `C =` for `C(x) =`."""
    return bool(re.fullmatch(r"\w(?:\^-1)?\([a-z]\)", label)) and plain in ("y", label[0])
