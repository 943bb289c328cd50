"""Whether two formulas mean the same, whatever kind of thing they are."""

from collections.abc import Callable, Sequence

from tutor_actors.marking.algebra import equations, regions, solutions
from tutor_actors.marking.algebra.expressions import Comparer
from tutor_actors.marking.algebra.solutions import Item
from tutor_actors.marking.algebra.tree import Node, joined
from tutor_actors.marking.algebra.work import Work
from tutor_actors.marking.verdicts import RIGHT, WRONG, Mark


def in_any_order(keys: Sequence[Node], answers: Sequence[Node], compare: Callable[[Node, Node], Mark]) -> Mark:
    if len(keys) == len(answers) == 1:
        return compare(keys[0], answers[0])
    found, extra = set(), False
    for answer in answers:
        likeliest = sorted(keys, key=lambda key: (key.shape != answer.shape, key in found))
        match = next((key for key in likeliest if compare(key, answer).correct), None)
        found.add(match)
        extra |= match is None
    missing = any(key not in found and not any(compare(key, each).correct for each in answers) for key in keys)
    if not missing and not extra:
        return RIGHT
    return (
        WRONG
        if (missing and extra) or found <= {None}
        else Mark(False, "missing_solution" if missing else "extra_solution")
    )


class Meaning:
    """`numbered` says that x1 and x2 are two unknowns, and not two solutions."""

    def __init__(self, comparer: Comparer, *, numbered: bool = False) -> None:
        self.comparer, self._numbered = comparer, numbered

    def _same_value(self, key: Node, answer: Node) -> Mark:
        self.comparer.work.spend(5 + (key.size + answer.size) // 2)
        if key.shape == answer.shape:
            return RIGHT
        if key.is_expression and answer.is_expression:
            return self.comparer.compare(key, answer)
        if key.kind == answer.kind == "set":
            return in_any_order(key.args, answer.args, self._same_value)
        if key.kind != answer.kind or key.kind not in ("tuple", "ratio") or len(key.args) != len(answer.args):
            return WRONG
        ours, theirs = (
            [Node("div", arg, node.args[-1]) for arg in node.args] if node.kind == "ratio" else node.args
            for node in (key, answer)
        )
        if not all(self._same_value(*pair).correct for pair in zip(ours, theirs, strict=True)):
            return WRONG
        may_be_interval = len(key.args) == 2 and "⟨⟩" not in (key.text, answer.text) and key.args[0].is_expression
        return Mark(False, "boundary") if may_be_interval and key.text != answer.text else RIGHT

    def _same_equation(self, key: Node, answer: Node) -> Mark:
        self.comparer.work.spend(10 + key.size + answer.size)
        return Mark(key.shape == answer.shape or equations.same(key, answer, self.comparer))

    def _as_equations(self, key: Node, answer: Node, ours: list[Item], theirs: list[Item]) -> Mark:
        keys, answers = ([each for item in items if (each := item.as_equation())] for items in (ours, theirs))
        if len(keys) < len(ours) or len(answers) < len(theirs) or not keys or not answers:
            return WRONG
        if len(keys) == 1 and all(self._same_equation(keys[0], step).correct for step in answers):  # with its working
            return RIGHT
        if len(keys) == len(answers) == 1:
            return WRONG
        if len(keys) == len(answers):
            return in_any_order(keys, answers, self._same_equation)
        is_system = len(key.names) > 1 and bool((key.parts | answer.parts) & {"list", "and"})
        if is_system or not all(side.is_expression for each in keys + answers for side in each.args):
            return WRONG
        either, other = (joined("mul", *map(equations.as_zero, each)) for each in (keys, answers))
        return Mark(equations.same_zeros(either, other, self.comparer))

    def _as_values(self, ours: list[Item], theirs: list[Item]) -> Mark:
        names = solutions.unknowns(ours), solutions.unknowns(theirs)
        if all(names) and names[0] != names[1]:
            return WRONG
        keys, answers = (
            solutions.as_points(items) if len(unknowns) > 1 else [item.value for item in items]
            for items, unknowns in zip((ours, theirs), names, strict=True)
        )
        if keys is None or answers is None:
            return WRONG
        if len(keys) == 1 and keys[0].text in ("()", "⟨⟩") and len(answers) > 1 and not names[1]:
            answers = [Node("tuple", *answers, text="⟨⟩")]  # a point without its brackets
        return in_any_order(keys, answers, self._same_value)

    def _follows(self, item: Item) -> bool:
        return all(self._same_value(step, item.value).correct for step in item.working)

    def items(self, key: Node, answer: Node) -> tuple[list[Item], list[Item]]:
        """Against a plain value, `(x+1)^2 = x^2+2x+1` is working and a result."""
        ours, theirs = (solutions.listed(node, self.comparer.work) for node in (key, answer))
        if not self._numbered:
            ours, theirs = solutions.unnumbered(ours), solutions.unnumbered(theirs)
        if len(theirs) == 1 and theirs[0].is_equation and not any(item.is_equation for item in ours):
            *working, result = theirs[0].value.args
            worked = Item(result, working=tuple(working))
            if working[0].shape != result.shape and self._follows(worked):
                theirs = [Item(result)]
        return ours, theirs

    def compare(self, key: Node, answer: Node) -> Mark:
        if key.shape == answer.shape:
            return RIGHT
        if regions.is_region(key) or regions.is_region(answer):
            work = self.comparer.work
            return regions.compare(_either_sign(key, work), _either_sign(answer, work), self.comparer)
        ours, theirs = self.items(key, answer)
        if not all(map(self._follows, theirs)) or (key.kind == "tuple" and answer.kind in ("set", "or")):
            return WRONG
        if len(ours) > 1 and len(theirs) > 1 and _is_a_choice(key) != _is_a_choice(answer):
            return WRONG
        if any(item.is_equation for item in ours + theirs) or _is_a_choice(key) or _is_a_choice(answer):
            return self._as_equations(key, answer, ours, theirs)
        mark = self._as_values(ours, theirs)
        if mark.correct or solutions.unknowns(ours) == solutions.unknowns(theirs):
            return mark
        return RIGHT if self._as_equations(key, answer, ours, theirs).correct else mark


def _is_a_choice(node: Node) -> bool:
    """`x = 0 or y = 0`, which is not the point where both hold."""
    sides = [arg.args[0] for arg in node.args if arg.kind == "relation"] if node.kind == "or" else []
    return len({side.text[0] for side in sides if side.kind == "variable"}) > 1


def _either_sign(node: Node, work: Work) -> Node:
    """`x ≠ ±2` rules out both, and `x = ±2` allows either."""

    def spread(each: Node) -> Node:
        if each.kind == "set":
            return Node("set", *(value for arg in each.args for value in solutions.both_signs(arg, work)))
        if each.kind in ("relation", "∖") and each.parts & {"±", "∓"}:
            return Node(
                "and" if each.text == "≠" else "∩" if each.kind == "∖" else "or", *solutions.both_signs(each, work)
            )
        return each

    return node.rewritten(spread)
