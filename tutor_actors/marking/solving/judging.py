"""Setting each key against what its task gives. A key is wrong only if it is so in every reading of both."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import partial

from tutor_actors.marking import choice
from tutor_actors.marking.algebra import arithmetic, regions, solutions, substitution
from tutor_actors.marking.algebra.arithmetic import OutOfRange, Value
from tutor_actors.marking.algebra.expressions import Comparer
from tutor_actors.marking.algebra.tree import Node
from tutor_actors.marking.algebra.values import NO_VALUE
from tutor_actors.marking.algebra.work import TooMuchWork, Work
from tutor_actors.marking.solving import equations, formulas, results, values
from tutor_actors.marking.solving.derivatives import derivative
from tutor_actors.marking.solving.formulas import LeftAlone
from tutor_actors.marking.solving.tasks import Task
from tutor_actors.model.questions import Question
from tutor_actors.refusals import Refused

Facts = dict[str, str]  # `got`. With `at`, that is two values which differ there
Proof = Callable[[], Facts]  # put into words only if no other reading saves the key
_NO_PROOF = (LeftAlone, TooMuchWork, Refused, *NO_VALUE)
_LOGIC = frozenset(("variable", "add", "mul", "number"))


class _NoAnswer(Exception):
    """Read in this way, the key is not the kind of thing that the task gives."""


def _may_be_logic(*nodes: Node) -> bool:
    """In Boolean algebra, x + xy is x."""
    digits = {each.text for node in nodes for each in node.walk() if each.kind == "number"}
    return bool(nodes[0].names) and all(node.parts <= _LOGIC for node in nodes) and digits <= {"0", "1"}


def _has_a_series(node: Node) -> bool:
    """To expand 1/(1-x) or e^x is to give its first few terms."""
    if node.kind == "pow":
        return bool(node.names) and not node.args[1].text.isdigit()
    return bool(node.args[-1].names) if node.kind in ("div", "call") else False


class _Judge:
    """All that one judge does shares one limit of work."""

    def __init__(self, task: Task, question: Question) -> None:
        self._task, self._question, self._work = task, question, Work()
        self._comparer = Comparer(self._work)
        self._real = self._comparer.real
        self._trees = formulas.of_task(task.formulas, self._work)
        self._solved: dict[Node, list[Value]] = {}

    def _number(self, value: Value) -> str:
        return results.number(value, decimal="." in self._task.formulas[0] + self._question.key)

    def _wanted(self, tree: Node, key: Node) -> Node:
        """The expression that the key should equal."""
        task = self._task
        if not tree.is_expression or (task.unknown and tree.names != {task.unknown}):
            raise LeftAlone
        if task.kind == "differentiate":
            if len(tree.names) != 1 or tree.parts & {"i", "degrees"}:
                raise LeftAlone
            tree = derivative(tree, self._work)
        elif task.kind == "factorise" and not tree.names and not key.parts & {"mul", "pow"}:
            raise LeftAlone  # it may be one factor
        elif task.kind != "factorise" and not tree.unsigned().args:
            raise LeftAlone  # "What is 1984?" asks for no sum
        elif task.kind == "value" and tree.names and not (task.at or key.names):
            raise LeftAlone  # its letters may have been given values
        elif task.kind == "expand" and any(map(_has_a_series, tree.walk())):
            raise LeftAlone
        if task.at and task.kind == "value" and tree.parts & formulas.TRIGONOMETRY:
            raise LeftAlone  # it may be in degrees
        return tree.replaced({task.unknown: formulas.exactly(Fraction(task.at))}) if task.at else tree

    def _result(self, wanted: Node, key: Node) -> Facts:
        evaluator = Comparer(Work()).evaluator(wanted, key)
        if not wanted.names and self._task.kind != "factorise":
            return {"got": self._number(results.simplest(evaluator.value(wanted, {})))}
        with suppress(TooMuchWork, *NO_VALUE):
            if not wanted.names:
                ours, theirs = (results.number(evaluator.value(each, {})) for each in (wanted, key))
                return {"got": f"{ours} ≠ {theirs}"}
            return {
                "got": (results.factorised if self._task.kind == "factorise" else results.simplified)(wanted, evaluator)
            }
        with suppress(TooMuchWork):
            if self._task.kind == "differentiate":
                return {"got": substitution.tidied(wanted)}
        return values.witness(wanted, key, Comparer(Work()).evaluator(wanted, key))

    def _against_value(self, tree: Node, key: Node) -> Proof | None:
        key = key.args[-1] if key.kind == "relation" and not key.text.strip("=") else key
        if not key.is_expression:
            raise _NoAnswer
        wanted = self._wanted(tree, key)
        if not key.names <= tree.names or key.parts & {"∞", "ℝ", "degrees", "f"} or _may_be_logic(tree, key):
            raise LeftAlone
        if (key.names and self._task.at) or any(each.is_a("log") and not each.args[1:] for each in key.walk()):
            raise LeftAlone
        evaluator = self._comparer.evaluator(wanted, key)
        if self._task.whole and (wanted.names or arithmetic.whole(evaluator.value(wanted, {})) is None):
            raise LeftAlone
        return partial(self._result, wanted, key) if values.differ(wanted, key, evaluator) else None

    def _listed(self, key: Node) -> list[Node]:
        items = solutions.listed(key, self._work)
        if any(each.value.names or not each.value.is_expression for each in items) or regions.is_region(key):
            raise _NoAnswer
        if key.parts & {"i", "log", "degrees", "percent"}:
            raise LeftAlone
        return [each.value for each in items]

    def _covered(self, found: list[Value], key: Node) -> list[list[bool]]:
        """For each value in the key, which solutions it is."""
        return [[values.is_near(each, x, {}, self._real) for x in found] for each in self._listed(key)]

    def _may_leave_out(self, name: str, found: list[Value], missing: list[Value]) -> bool:
        """One solution may be all that is wanted, a length is positive, and a choice may offer no better."""
        question = self._question
        if self._task.kind == "find" or (name not in "xyz" and all(x <= 0 for x in missing)):
            return True
        covers = []
        for text in (*_options(question), *(question.also and (question.key, *question.also))):
            for key in formulas.of_key(text, self._work):
                with suppress(_NoAnswer):
                    rows = self._covered(found, key)
                    covers += [{row.index(True) for row in rows}] if all(map(any, rows)) else []
        if question.options:
            return all(len(each) < len(found) for each in covers)
        return len(set().union(*covers)) == len(found)

    def _by_trying(self, tree: Node, key: Node) -> Proof | None:
        """What the server cannot solve, it can still try the key's values in, unless they may be rounded or degrees."""
        if "." in key.shape or self._task.whole or tree.parts & formulas.TRIGONOMETRY:
            raise LeftAlone
        for each in self._listed(key):
            x, name = results.simplest(self._real.value(each, {})), min(tree.names)
            left, right = (results.simplest(self._real.value(side, {name: x})) for side in tree.args)
            if not arithmetic.equal(left, right):
                facts = {"at": f"{name} = {self._number(x)}", "got": f"{self._number(left)} ≠ {self._number(right)}"}
                return facts.copy
        return None

    def _against_equation(self, tree: Node, key: Node) -> Proof | None:
        if tree not in self._solved:
            try:
                self._solved[tree] = equations.solutions(tree, self._real)
            except OutOfRange:
                return self._by_trying(tree, key)
        found, name = self._solved[tree], min(tree.names)
        if self._task.whole and any(arithmetic.whole(x) is None for x in found):
            raise LeftAlone
        rows = self._covered(found, key)
        missing = [x for at, x in enumerate(found) if not any(row[at] for row in rows)]
        if all(map(any, rows)) and (not missing or (rows and self._may_leave_out(name, found, missing))):
            return None
        return lambda: {"got": ", ".join(f"{name} = {self._number(x)}" for x in found) or "∅"}

    def _against_inequality(self, tree: Node, key: Node) -> Proof | None:
        key = key.args[-1] if key.kind == "relation" and not key.text.strip("=") else key
        if not (regions.is_region(key) or key.kind == "tuple") or "list" in key.parts:
            raise _NoAnswer
        text, ends = equations.region(tree, self._real)
        is_rounded = "." in key.shape and not all(map(results.ends, ends))
        if is_rounded or self._task.whole or not key.names <= tree.names or key.parts & {"log", "±"}:
            raise LeftAlone
        if "∪" in text and "and" in key.parts:  # "x < -2 and x > 2" lists the two parts
            raise LeftAlone
        return None if regions.compare(tree, key, self._comparer).correct else lambda: {"got": text}

    def _against_system(self, tree: Node, key: Node) -> Proof | None:
        names, items = sorted(tree.names), solutions.listed(key, self._work)
        if len(items) == 1 and items[0].value.kind == "tuple" and set(names) == {"x", "y"}:
            given = list(items[0].value.args)
        elif sorted(each.name for each in items) == names:
            given = [each.value for each in sorted(items, key=lambda each: each.name)]
        else:
            raise _NoAnswer
        if len(given) != 2 or any(each.names or not each.is_expression for each in given):
            raise _NoAnswer
        found = equations.crossing(tree, self._real)
        if all(values.is_near(each, x, {}, self._real) for each, x in zip(given, found, strict=True)):
            return None
        return lambda: {"got": ", ".join(f"{name} = {self._number(x)}" for name, x in zip(names, found, strict=True))}

    def _against(self, tree: Node, key: Node) -> Proof | None:
        if self._task.kind not in ("solve", "find"):
            return self._against_value(tree, key)
        if "i" in tree.parts or not set(self._task.unknown) <= tree.names:
            raise LeftAlone
        if tree.kind == "relation" and len(tree.names) == 1 and all(each.is_expression for each in tree.args):
            if tree.text == "=":
                return self._against_equation(tree, key)
            if "=" not in tree.text and self._task.kind == "solve":
                return self._against_inequality(tree, key)
        if tree.kind == "list" and [each.text for each in tree.args] == ["=", "="] and len(tree.names) == 2:
            return self._against_system(tree, key)
        raise LeftAlone

    def disproof(self, text: str) -> Facts | None:
        proofs = []
        for key in {each.shape: each for each in formulas.of_key(text, self._work)}.values():
            with suppress(_NoAnswer):
                for tree in self._trees:
                    if (proof := self._against(tree, key)) is None:
                        return None
                    proofs.append(proof)
        return proofs[0]() if proofs else None


def _options(question: Question) -> list[str]:
    return choice.own_labels(question.options) or list(question.options)


def judge(task: Task, question: Question, keys: tuple[str, ...]) -> None:
    """Refuses the first of the keys that is provably wrong."""
    bare = dict(zip(question.options, _options(question), strict=True))
    try:
        against = _Judge(task, question)
    except _NO_PROOF:
        return
    for key in keys:
        try:
            facts = against.disproof(bare.get(key, key))
        except _NO_PROOF:
            continue
        if facts:
            field = "key" if key == question.key else "also"
            raise Refused("wrong_key_at" if "at" in facts else "wrong_key", field=field, key=key, **facts)
