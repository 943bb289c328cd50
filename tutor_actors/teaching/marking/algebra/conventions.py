"""Notation whose meaning varies between classrooms. An answer is right if it is so under one convention."""

from collections.abc import Iterator

from tutor_actors.teaching.marking.algebra import families
from tutor_actors.teaching.marking.algebra.setting import Setting
from tutor_actors.teaching.marking.algebra.tree import Node, number

_SIGNS = frozenset(("percent", "degrees"))


def _in_base_ten(node: Node) -> Node:
    return Node("call", *node.args, number(10), text="log") if node.is_a("log") and len(node.args) == 1 else node


def _without_sign(node: Node) -> Node:
    return node.args[0] if node.kind in _SIGNS else node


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
    is_a_constant = ours | theirs <= set("cCkK") and setting.is_an_integral
    counts_turns = ours | theirs <= families.LETTERS and "relation" in key.parts and "π" in parts
    if len(ours) == len(theirs) == 1 and (is_a_constant or counts_turns):  # any letter will do for these
        yield key, answer.renamed(lambda name: min(ours) if name in theirs else name)
