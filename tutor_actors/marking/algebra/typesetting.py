"""From a tree to LaTeX, so that a learner can see how their formula was read."""

from tutor_actors.marking.algebra.tree import Node

_LOOSE = frozenset(("add", "neg", "±", "∓", "mixed", "relation", "ratio", "list", "or", "and", *"∪∩∖"))
_CONDITIONS = ("list", "or", "and", *"∪∩∖")
_BETWEEN = {"list": r",\;", "or": r"\;\lor\;", "and": r"\;\land\;", "ratio": ":"}
_BETWEEN |= {"∪": r"\cup ", "∩": r"\cap ", "∖": r"\setminus "}
_BEFORE = {"neg": "-", "±": r"\pm ", "∓": r"\mp "}
_AFTER = {"percent": r"\%", "degrees": r"^{\circ}", "factorial": "!", "double_factorial": "!!"}
_FENCES = {"abs": ("|", "|"), "floor": (r"\lfloor", r"\rfloor"), "ceil": (r"\lceil", r"\rceil")}
_SIGNS = {"≤": r"\le", "≥": r"\ge", "≠": r"\ne", "∈": r"\in", "⟨": r"\langle", "⟩": r"\rangle"}


def _fenced(inner: str, opening: str = "(", closing: str = ")") -> str:
    return rf"\left{_SIGNS.get(opening, opening)} {inner}\right{_SIGNS.get(closing, closing)} "


def _factor(node: Node) -> str:
    return _fenced(typeset(node)) if node.kind in _LOOSE else typeset(node)


def _base(node: Node) -> str:
    return _fenced(typeset(node)) if node.args and node.kind not in ("call", "tuple", "set") else typeset(node)


def _product(factors: list[str]) -> str:
    """Side by side, 2 and 3 would read as 23, and 2 and a half as a mixed number."""
    dotted = (rf"\cdot {each}" if each.startswith((*"0123456789.", r"\frac")) else each for each in factors[1:])
    return " ".join([factors[0], *dotted])


def _power(base: Node, exponent: Node) -> str:
    if exponent.kind == "div" and [each.text for each in exponent.args] == ["1", "2"]:
        return rf"\sqrt{{{typeset(base)}}}"
    return f"{{{_base(base)}}}^{{{typeset(exponent)}}}"


def typeset(node: Node) -> str:
    args, kind = node.args, node.text if node.kind == "call" and node.text in _AFTER else node.kind
    if kind in _BEFORE:
        return _BEFORE[kind] + _factor(args[0])
    if kind in _AFTER:
        return _base(args[0]) + _AFTER[kind]
    if kind in _BETWEEN:
        return _BETWEEN[kind].join(_factor(arg) if arg.kind in _CONDITIONS else typeset(arg) for arg in args)
    match kind:
        case "add":
            return typeset(args[0]) + "".join(("" if arg.kind in _BEFORE else "+") + typeset(arg) for arg in args[1:])
        case "mixed":
            return " ".join(map(typeset, args))
        case "mul":
            return _product(list(map(_factor, args)))
        case "div":
            return rf"\frac{{{typeset(args[0])}}}{{{typeset(args[1])}}}"
        case "pow":
            return _power(*args)
        case "relation":
            signed = (
                f" {_SIGNS.get(sign, sign)} {typeset(arg)}" for sign, arg in zip(node.text, args[1:], strict=True)
            )
            return typeset(args[0]) + "".join(signed)
        case "such_that":
            return _fenced(rf"{typeset(args[0])}\mid {typeset(args[1])}", r"\{", r"\}")
        case "call" | "tuple" | "set":
            inner = r",\;".join(map(typeset, args))
            if kind != "call":
                return _fenced(inner, *(node.text or (r"\{", r"\}")))
            if node.text in _FENCES:
                return _fenced(inner, *_FENCES[node.text])
            return rf"\,\text{{{node.text}}}{_fenced(inner)}"
    name, _, index = node.text.partition("_")
    return f"{name}_{{{index}}}" if index else name
