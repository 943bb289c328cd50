"""A formula as a tree.

| Kinds | `text` |
|---|---|
| `number`, `variable`, `constant` | its digits or its name |
| `add`, `neg`, `mul`, `div`, `pow`, `mixed`, `percent`, `degrees`, `±`, `∓` | |
| `call` | the function's name |
| `tuple`, which may be an interval | its two brackets |
| `relation` | one sign for each neighbouring pair |
| `ratio`, `set`, `∪`, `∩`, `∖`, `list`, `or`, `and`, `such_that` | |
"""

from collections.abc import Callable, Iterator, Mapping

from tutor_actors.marking.algebra.work import TooMuchWork

MAX_DEPTH = 40
_STRUCTURES = frozenset(("tuple", "relation", "ratio", "set", "list", "or", "and", "such_that", *"∪∩∖±∓"))
_ANY_ORDER = ("add", "mul", "set", "list", "or", "and", "∪", "∩")


class Node:
    __slots__ = ("args", "depth", "kind", "names", "parts", "shape", "size", "text")

    def __init__(self, kind: str, *args: "Node", text: str = "") -> None:
        self.kind, self.args, self.text = kind, args, text
        self.names: frozenset[str] = frozenset((text,) if kind == "variable" else ())  # of its variables
        self.parts = frozenset((kind, text) if kind in ("call", "constant") else (kind,))  # kinds, functions, constants
        self.depth, self.size = 1, 1
        for arg in args:
            self.names |= arg.names
            self.parts |= arg.parts
            self.depth, self.size = max(self.depth, arg.depth + 1), self.size + arg.size
        if self.depth > MAX_DEPTH:
            raise TooMuchWork
        shapes = [arg.shape for arg in args]
        # The same for two trees that differ only in an order that does not matter.
        self.shape: str = f"{kind}{text}({' '.join(sorted(shapes) if kind in _ANY_ORDER else shapes)})"

    def walk(self) -> Iterator["Node"]:
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += node.args[::-1]

    def rewritten(self, rewrite: Callable[["Node"], "Node"]) -> "Node":
        """From the leaves up."""
        args = tuple(arg.rewritten(rewrite) for arg in self.args)
        return rewrite(self if args == self.args else Node(self.kind, *args, text=self.text))

    def renamed(self, rename: Callable[[str], str]) -> "Node":
        return self.rewritten(lambda node: variable(rename(node.text)) if node.kind == "variable" else node)

    def replaced(self, values: Mapping[str, "Node"]) -> "Node":
        """With these in the place of its variables."""
        return self.rewritten(lambda node: values.get(node.text, node) if node.kind == "variable" else node)

    def unsigned(self) -> "Node":
        return self.args[0].unsigned() if self.kind == "neg" else self

    def is_a(self, name: str) -> bool:
        """Whether it is that function or constant."""
        return self.text == name and self.kind in ("call", "constant")

    @property
    def is_expression(self) -> bool:
        return self.parts.isdisjoint(_STRUCTURES)


def number(digits: object) -> Node:
    return Node("number", text=str(digits))


def variable(name: str) -> Node:
    return Node("variable", text=name)


def difference(left: Node, right: Node) -> Node:
    return Node("add", left, Node("neg", right))


def joined(kind: str, *args: Node) -> Node:
    """One node for a whole sum or product, however it was bracketed."""
    return Node(kind, *(each for arg in args for each in (arg.args if arg.kind == kind else (arg,))))
