"""The real solutions of an equation or an inequality in one unknown, and of two linear equations in two."""

import operator
from itertools import groupby, pairwise

from tutor_actors.marking.algebra import arithmetic, roots
from tutor_actors.marking.algebra.arithmetic import ZERO, Undefined, Value
from tutor_actors.marking.algebra.tree import Node, difference
from tutor_actors.marking.algebra.values import Evaluator
from tutor_actors.marking.solving import results
from tutor_actors.marking.solving.formulas import LeftAlone

_TESTS = {"=": operator.eq, "<": operator.lt, ">": operator.gt, "≤": operator.le, "≥": operator.ge}


def _holds(relation: Node, x: Value, evaluator: Evaluator) -> bool:
    point = {min(relation.names): x}
    try:
        gaps = [evaluator.value(difference(*pair), point) for pair in pairwise(relation.args)]
    except Undefined:
        return False
    return all(_TESTS[sign](gap, 0) for sign, gap in zip(relation.text, gaps, strict=True))


def _line(relation: Node, evaluator: Evaluator) -> tuple[list[tuple[Value, bool]], list[bool]]:
    """The places where it may start or stop holding, whether it holds at each, and whether it does around them."""
    for node in relation.walk():  # classrooms differ on whether x^(2/3) has a value where x is negative
        is_a_power = node.kind == "pow" and node.args[0].names and not node.args[1].names
        if is_a_power and arithmetic.whole(2 * evaluator.value(node.args[1], {})) is None:
            raise LeftAlone
    axis = roots.Axis(min(relation.names), {}, evaluator)
    sides = [difference(*pair) for pair in pairwise(relation.args)]
    found = [root for side in sides for each in (side, *axis.edges(side)) for root in axis.solutions(each)]
    evaluator.work.spend(100 * len(found))
    places, stretches = roots.around([arithmetic.rounded(each) for each in found])
    return (
        [(x, _holds(relation, x, evaluator)) for x in map(results.simplest, places)],
        [_holds(relation, x, evaluator) for x in stretches],
    )


def solutions(equation: Node, evaluator: Evaluator) -> list[Value]:
    places, stretches = _line(equation, evaluator)
    if any(stretches):
        raise LeftAlone
    return [x for x, holds in places if holds]


def region(inequality: Node, evaluator: Evaluator) -> tuple[str, list[Value]]:
    """As text, with the places where it may end."""
    places, stretches = _line(inequality, evaluator)
    name, ends = min(inequality.names), ["-∞", *(results.number(x) for x, _ in places), "∞"]
    pieces = [(stretches[0], f"({ends[0]}", f"{ends[1]})")]
    for at, (_, holds) in enumerate(places, start=1):
        pieces += [(holds, f"[{ends[at]}", f"{ends[at]}]"), (stretches[at], f"({ends[at]}", f"{ends[at + 1]})")]
    runs = [list(run) for holds, run in groupby(pieces, key=lambda piece: piece[0]) if holds]
    spans = [(run[0][1], run[-1][2]) for run in runs]
    match spans:
        case []:
            text = "∅"
        case [("(-∞", high)] if high != "∞)":
            text = f"{name} {'≤' if high[-1] == ']' else '<'} {high[:-1]}"
        case [(low, "∞)")] if low != "(-∞":
            text = f"{name} {'≥' if low[0] == '[' else '>'} {low[1:]}"
        case _:
            text = f"{name} ∈ " + " ∪ ".join(map(", ".join, spans))
    return text, [x for x, _ in places]


def crossing(system: Node, evaluator: Evaluator) -> list[Value]:
    """By Cramer's rule, in the order of the unknowns' names."""
    rows = [results.terms(difference(*each.args), evaluator) for each in system.args]
    if any(len(letters) > 1 for row in rows for letters in row):
        raise LeftAlone
    (a, b, e), (c, d, f) = ([row.get(name, ZERO) for name in (*sorted(system.names), "")] for row in rows)
    return [arithmetic.quotient(above, a * d - b * c) for above in (b * f - e * d, e * c - a * f)]
