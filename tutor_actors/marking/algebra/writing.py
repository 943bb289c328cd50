"""From a tree to text that reads back as the same formula."""

import re

from tutor_actors.marking.algebra.tree import Node

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_BINDING = dict.fromkeys(("add", "neg", "±", "∓", "mixed"), _SUM) | {"mul": _PRODUCT, "div": _PRODUCT, "pow": _POWER}
_BETWEEN = {"list": ", ", "or": " or ", "and": " and ", "ratio": ":"} | {sign: f" {sign} " for sign in "∪∩∖"}
_BEFORE = {"neg": "-", "±": "±", "∓": "∓"}
_AFTER = {"percent": "%", "degrees": "°", "factorial": "!", "double_factorial": "!!"}
_CONDITIONS = ("list", "or", "and", *"∪∩∖")


def _within(node: Node, binding: int) -> str:
    return f"({written(node)})" if _BINDING.get(node.kind, _ATOM) < binding else written(node)


def _product(factors: list[str]) -> str:
    """The sign is left out after a coefficient, and before a bracket."""
    text = factors[0]
    for factor in factors[1:]:
        is_plain = re.fullmatch(r"[\d.]+", text) and re.match("[^\\d.eE]", factor)
        text += factor if is_plain or (factor[0] == "(" and text[-1] == ")") else f"*{factor}"
    return text


def written(node: Node) -> str:
    args, kind = node.args, node.text if node.kind == "call" and node.text in _AFTER else node.kind
    if kind in _BEFORE:
        return _BEFORE[kind] + _within(args[0], _PRODUCT)
    if kind in _AFTER:
        return (f"({written(args[0])})" if args[0].args else written(args[0])) + _AFTER[kind]
    if kind in _BETWEEN:
        return _BETWEEN[kind].join(f"({written(arg)})" if arg.kind in _CONDITIONS else written(arg) for arg in args)
    match kind:
        case "add" | "mixed":
            first, *others = map(written, args)
            return first + "".join(f" {each[0]} {each[1:]}" if each[0] in "-±∓" else f" + {each}" for each in others)
        case "mul":
            return _product([_within(arg, _POWER) for arg in args])
        case "div":
            return f"{_within(args[0], _PRODUCT)}/{_within(args[1], _POWER)}"
        case "pow" if written(args[1]) == "1/2":
            return f"sqrt({written(args[0])})"
        case "pow":
            return f"{_within(args[0], _ATOM)}^{_within(args[1], _ATOM)}"
        case "relation":
            signed = (f" {sign} {written(arg)}" for sign, arg in zip(node.text, args[1:], strict=True))
            return written(args[0]) + "".join(signed)
        case "such_that":
            return f"{{{args[0].text} | {written(args[1])}}}"
        case "call" | "tuple" | "set":
            opening, closing = (f"{node.text}(", ")") if kind == "call" else tuple(node.text or "{}")
            return opening + ", ".join(map(written, args)) + closing
    return re.sub(r"_(\w[\w+-]+)", r"_{\1}", node.text)
