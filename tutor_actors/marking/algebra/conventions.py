"""Notation whose meaning varies between classrooms. An answer is right if it is so under one convention."""

from collections.abc import Iterator
from fractions import Fraction

from tutor_actors.marking import numbers
from tutor_actors.marking.algebra import families, labels, solutions
from tutor_actors.marking.algebra.setting import Setting
from tutor_actors.marking.algebra.tree import Node, difference, number, variable

_SIGNS = frozenset(("percent", "degrees"))
_CONSTANTS = frozenset("cCkK")
_ORIGINS = ("0.3719", "17.3")  # one of them is in most domains


def _in_base_ten(node: Node) -> Node:
    return Node("call", *node.args, number(10), text="log") if node.is_a("log") and len(node.args) == 1 else node


def _without_sign(node: Node) -> Node:
    return node.args[0] if node.kind in _SIGNS else node


def _as_fraction(node: Node) -> Node:
    """A float's print-out, as the fraction that it stands for."""
    if node.kind != "number" or not (decimals := node.text.partition(".")[2]).isdigit():
        return node
    found = numbers.printed_fraction(Fraction(node.text), Fraction(1, 10 ** len(decimals)))
    return Node("div", *map(number, found.as_integer_ratio())) if found else node


def _ends_in_a_constant(node: Node) -> bool:
    is_a_sum = node.kind == "add" and node.is_expression and len(node.names - _CONSTANTS) == 1
    return is_a_sum and [arg.kind for arg in node.args if arg.names & _CONSTANTS] == ["variable"]


def _from_origin(node: Node, origin: str) -> Node:
    """An integral less its value at `origin`, so that a number taken into its constant makes no difference."""
    return difference(node, node.replaced({name: number(0 if name in _CONSTANTS else origin) for name in node.names}))


def _logarithms(key: Node, answer: Node, setting: Setting) -> Iterator[tuple[Node, Node]]:
    """`log` has base 10, or else base e where nothing sets it apart from `ln`."""
    in_base_ten = key.rewritten(_in_base_ten), answer.rewritten(_in_base_ten)
    yield in_base_ten
    has_both = any({"log", "ln"} <= each for each in (key.parts, answer.parts, setting.functions))
    if in_base_ten != (key, answer) and not has_both:
        yield key, answer


def pairs(key: Node, answer: Node, setting: Setting) -> Iterator[tuple[Node, Node]]:
    parts = key.parts | answer.parts
    yield from _logarithms(key, answer, setting) if "log" in parts else [(key, answer)]
    one_is_bare = not answer.parts & _SIGNS if key.parts & _SIGNS else "degrees" in answer.parts
    if one_is_bare and not parts & {"call", "π"}:  # 30 for 30°, and 42 for 42%
        yield key.rewritten(_without_sign), answer.rewritten(_without_sign)
    ours, theirs = key.names - answer.names, answer.names - key.names
    is_a_constant = ours | theirs <= _CONSTANTS and setting.is_an_integral
    counts_turns = ours | theirs <= families.LETTERS and "relation" in key.parts and "π" in parts
    if len(ours) == len(theirs) == 1:
        (our,), (their,) = ours, theirs
        is_a_label = labels.may_stand_for(our, their) or labels.may_stand_for(their, our)
        if is_a_constant or counts_turns or (is_a_label and "relation" in key.parts & answer.parts):
            answer = answer.replaced({their: variable(our)})
            yield key, answer
    if is_a_constant and answer.names == key.names and _ends_in_a_constant(key) and answer.is_expression:
        yield from ((_from_origin(key, origin), _from_origin(answer, origin)) for origin in _ORIGINS)
    if key.names != answer.names and "relation" in answer.parts:
        products = key.rewritten(labels.as_product), answer.rewritten(labels.as_product)
        yield from [products] if products != (key, answer) else []
    if not solutions.has_variables(key) and (unprinted := key.rewritten(_as_fraction)) is not key:
        yield unprinted, answer
