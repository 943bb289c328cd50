"""Whether two conditions hold in the same places: inequalities, intervals, and what is built of them.

Along one variable a condition can change only where a side crosses the other or stops being smooth. Those places are
solved for, and both conditions are tried at each one and between each two. Other variables are held at a few points.
"""

import operator
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise

from tutor_actors.marking.algebra import arithmetic, roots
from tutor_actors.marking.algebra.arithmetic import OutOfRange, Undefined
from tutor_actors.marking.algebra.expressions import Comparer, infinite
from tutor_actors.marking.algebra.points import Points
from tutor_actors.marking.algebra.tree import Node, difference, variable
from tutor_actors.marking.algebra.values import Point
from tutor_actors.marking.verdicts import RIGHT, WRONG, Mark

_TESTS = {">": operator.gt, "≥": operator.ge, "=": operator.eq, "≠": operator.ne}
_TURNED = {"<": ">", "≤": "≥"}
_ALWAYS, _NEVER = Node("and"), Node("or")
UNNAMED = "?"  # the variable of an interval that names none


class NoCondition(Exception):
    pass


def _test(left: Node, sign: str, right: Node) -> Node:
    """A `test` compares one expression with zero."""
    if sign == "∈":
        return _member(left, right)
    if sign in _TURNED:
        left, sign, right = right, _TURNED[sign], left
    if not (left.is_expression and right.is_expression):
        raise NoCondition
    if infinite(left) or infinite(right):
        return _ALWAYS if _TESTS[sign](infinite(left), infinite(right)) else _NEVER
    return Node("test", difference(left, right), text=sign)


def _member(x: Node, node: Node) -> Node:
    match node.kind:
        case "tuple" if len(node.args) == 2 and node.text[0] != "⟨":
            low, high = ("≤" if bracket in "[]" else "<" for bracket in node.text)
            return Node("and", _test(node.args[0], low, x), _test(x, high, node.args[1]))
        case "set" | "list" | "or" | "∪":
            return Node("or", *(_member(x, arg) for arg in node.args))
        case "∩":
            return Node("and", *(_member(x, arg) for arg in node.args))
        case "∖":
            return Node("and", _member(x, node.args[0]), Node("not", _member(x, node.args[1])))
        case "such_that":
            return condition(node.args[1], x).renamed(lambda name: x.text if name == node.args[0].text else name)
    return _ALWAYS if node.is_a("ℝ") else _test(x, "=", node)


def condition(node: Node, x: Node) -> Node:
    """As a tree of `test`, `and`, `or`, `not` and `list`. A set becomes the condition that `x` is in it."""
    if node.kind in ("and", "or", "list") and "relation" in node.parts:
        subject = next((each for each in node.walk() if each.kind == "variable"), x)
        return Node(node.kind, *(condition(arg, subject) for arg in node.args))
    if node.kind != "relation":
        return _member(x, node)
    if node.text == "=" and node.args[0].kind == "variable" and not node.args[1].is_expression:
        return _member(x, node.args[1])  # a set with a name
    tests = [_test(left, sign, right) for (left, right), sign in zip(pairwise(node.args), node.text, strict=True)]
    return tests[0] if len(tests) == 1 else Node("and", *tests)


def is_region(node: Node) -> bool:
    """Whether it can only be a condition. `(1, 2)` may also be a point, and `x = 1` a solution."""
    return any(
        each.kind in ("∪", "∩", "∖", "such_that")
        or each.is_a("ℝ")
        or (each.kind == "relation" and each.text.strip("=") and (each.text != "∈" or each.args[1].kind == "tuple"))
        or (each.kind == "tuple" and (each.text in ("(]", "[)") or "∞" in each.parts))
        for each in node.walk()
    )


class Regions:
    def __init__(self, comparer: Comparer) -> None:
        self._comparer, self._evaluator = comparer, comparer.real

    def _holds(self, node: Node, point: Point) -> bool:
        self._evaluator.work.spend(4)
        if node.kind == "not":
            return not self._holds(node.args[0], point)
        if node.kind != "test":
            return (any if node.kind == "or" else all)(self._holds(arg, point) for arg in node.args)
        try:
            value = self._evaluator.value(node.args[0], point)
        except Undefined:
            return False
        return not arithmetic.is_complex(value) and bool(_TESTS[node.text](value, 0))

    def _along(self, axis: roots.Axis, *nodes: Node) -> Iterator[tuple[bool, list[bool]]]:
        """For each stretch and each place between two: whether it is a stretch, and which conditions hold there."""
        sides = {each.shape: each.args[0] for node in nodes for each in node.walk() if each.kind == "test"}.values()
        found = [root for side in sides for each in (side, *axis.edges(side)) for root in axis.solutions(each)]
        self._evaluator.work.spend(25 * len(found) + sum(node.size for node in nodes))
        places, stretches = roots.around(found)
        for is_stretch, xs in ((True, stretches), (False, places)):
            for x in xs:
                point = {**axis.point, axis.name: x}
                yield is_stretch, [self._holds(node, point) for node in nodes]

    def _commas_read(self, node: Node) -> Node:
        """`x > 1, x < 3` means both. `x < 1, x > 3` cannot, so it means either."""
        if node.kind != "list":
            return node
        both = Node("and", *node.args)
        if len(node.names) != 1:
            return both
        axis = roots.Axis(min(node.names), {}, self._evaluator)
        return both if any(holds for _, (holds,) in self._along(axis, both)) else Node("or", *node.args)

    def _same_tests(self, key: Node, answer: Node) -> bool:
        """Whether the two are the same but for a factor in each test, which needs nothing to be solved."""
        if (key.kind, key.text, len(key.args)) != (answer.kind, answer.text, len(answer.args)):
            return False
        if key.kind != "test":
            pairs = [[self._same_tests(ours, theirs) for theirs in answer.args] for ours in key.args]
            return all(map(any, pairs)) and all(map(any, zip(*pairs, strict=True)))
        ratio = self._comparer.ratio(*key.args, *answer.args) if key.names and key.names == answer.names else None
        return ratio is not None and (key.text in "=≠" or (not arithmetic.is_complex(ratio) and ratio > 0))

    def _slices(self, name: str, names: list[str]) -> Iterator[roots.Axis]:
        others = [variable(other) for other in names if other != name]
        points = islice(Points(others, self._evaluator).arbitrary(), 2 + 2 * len(others) if others else 1)
        return (roots.Axis(name, point, self._evaluator) for point in points)

    def _sliced(self, key: Node, answer: Node) -> Mark:
        """With several variables, slices that all miss the key show nothing: `x² + y² = 0` holds at one point."""
        names = sorted(key.names | answer.names) or [UNNAMED]
        solved, met = False, len(names) == 1
        for name in names:
            with suppress(OutOfRange):
                for axis in self._slices(name, names):
                    for is_stretch, (ours, theirs) in self._along(axis, key, answer):
                        if ours != theirs:
                            return WRONG if is_stretch else Mark(False, "boundary")
                        met |= ours
                solved = True
        return Mark(solved and met)

    def compare(self, key: Node, answer: Node) -> Mark:
        """Both are conditions."""
        try:
            key, answer = key.rewritten(self._commas_read), answer.rewritten(self._commas_read)
        except OutOfRange:
            return WRONG
        if key.names and answer.names and key.names != answer.names:
            return WRONG
        if len(key.names) == 1 and key.kind != "test" and not key.parts & {"call"}:
            return self._sliced(key, answer)
        return RIGHT if self._same_tests(key, answer) else self._sliced(key, answer)


def compare(key: Node, answer: Node, comparer: Comparer) -> Mark:
    named = [each for node in (key, answer) for each in node.walk() if each.kind == "relation" and each.text != "="]
    x = variable(next((min(each.args[0].names or each.names) for each in named if each.names), UNNAMED))
    try:
        ours, theirs = condition(key, x), condition(answer, x)
    except NoCondition:
        return WRONG
    if "test" in ours.parts and not ours.names:  # a fact such as 2 < 3 is not any other true one
        return Mark(_sides(key) == _sides(answer))
    return Regions(comparer).compare(ours, theirs)


def _sides(fact: Node) -> list[str]:
    return sorted(each.shape for each in condition(fact, variable(UNNAMED)).walk() if each.kind == "test")
