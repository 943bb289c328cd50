"""An answer as the things that it lists. `x = ±2`, `x = 2 or x = -2` and `{-2, 2}` each list two values."""

from collections.abc import Iterator
from itertools import count, product

from msgspec import Struct

from tutor_actors.marking.algebra.tree import Node, variable
from tutor_actors.marking.algebra.work import TooMuchWork, Work

MAX_SIGNS = 3
MAX_ITEMS = 24


class Item(Struct, frozen=True):
    """A value, perhaps with a name and with working, as in `x = 4/2 = 2`. Or else an equation that is not solved."""

    value: Node
    name: str = ""
    working: tuple[Node, ...] = ()

    @property
    def is_equation(self) -> bool:
        return self.value.kind == "relation"

    def as_equation(self) -> Node | None:
        if self.name:
            return Node("relation", variable(self.name), self.value, text="=")
        return self.value if self.is_equation else None


def _with_signs(node: Node, signs: tuple[bool, ...]) -> Node:
    places = count()

    def signed(each: Node) -> Node:
        if each.kind not in ("±", "∓"):
            return each
        return each.args[0] if signs[next(places) % len(signs)] == (each.kind == "±") else Node("neg", *each.args)

    return node.rewritten(signed)


def both_signs(node: Node, work: Work) -> list[Node]:
    """Each ± is free, as in `±1 ± i`, unless a ∓ shows that they go together."""
    if not node.parts & {"±", "∓"}:
        return [node]
    free = 1 if "∓" in node.parts else sum(each.kind == "±" for each in node.walk())
    if free > MAX_SIGNS:
        raise TooMuchWork
    work.spend(5 * node.size * 2**free)
    return [_with_signs(node, signs) for signs in product((True, False), repeat=free)]


def _flat(node: Node) -> Iterator[Node]:
    if node.kind in ("list", "or", "and"):
        for arg in node.args:
            yield from _flat(arg)
    else:
        yield node


def _items(node: Node) -> Iterator[Item]:
    if node.kind != "relation":
        yield Item(node)
        return
    sides = node.args[::-1] if node.args[-1].kind == "variable" and node.args[0].kind != "variable" else node.args
    first, *working, last = sides
    if first.kind == last.kind == "tuple" and len(first.args) == len(last.args) and not last.names:
        yield from (Item(value, name.text) for name, value in zip(first.args, last.args, strict=True))
    elif first.kind != "variable" or first.text in last.names or any(each.kind == "variable" for each in working):
        yield Item(node)
    else:
        yield Item(last, first.text, tuple(working))


def listed(node: Node, work: Work) -> list[Item]:
    named_set = node.kind == "relation" and len(node.args) == 2 and node.args[1].kind == "set"
    name = node.args[0].text if named_set and node.args[0].text.islower() else ""  # S = {1, 2} names no unknown
    node = node.args[1] if named_set else node
    parts = node.args if node.kind == "set" else _flat(node)
    items = [item for part in parts for each in both_signs(part, work) for item in _items(each)]
    if len(items) > MAX_ITEMS:
        raise TooMuchWork
    named = []
    for item in items:  # in `x = 1, 2`, both are values of x
        name = item.name or name
        named.append(item if item.is_equation else Item(item.value, name, item.working))
    return named


def unknowns(items: list[Item]) -> list[str]:
    return sorted({item.name for item in items} - {""})


def unnumbered(items: list[Item]) -> list[Item]:
    """`x1 = 2, x2 = -3` as two values of x."""
    letters = {item.name.partition("_")[0] for item in items}
    if len(letters) > 1 or not all(item.name.partition("_")[2].isdigit() for item in items) or len(items) < 2:
        return items
    return [Item(item.value, min(letters), item.working) for item in items]


def as_points(items: list[Item]) -> list[Node] | None:
    """`x = 1, y = 2 or x = 2, y = 1` as (1, 2) and (2, 1)."""
    names, points = unknowns(items), []
    for at in range(0, len(items), len(names)):
        values = {item.name: item.value for item in items[at : at + len(names)]}
        if sorted(values) != names:
            return None
        points.append(Node("tuple", *(values[name] for name in names), text="⟨⟩"))
    return points


def expressions(node: Node) -> Iterator[Node]:
    """Its largest parts that have one value, but for the names that it gives them."""
    if node.is_expression:
        yield node
        return
    for arg in node.args:
        if node.kind != "relation" or arg.kind != "variable":
            yield from expressions(arg)


def has_variables(node: Node) -> bool:
    """Other than the names of its values."""
    return any(each.names for each in expressions(node))
