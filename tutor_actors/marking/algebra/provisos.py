"""A formula with a condition on its variable, such as `x + 3, x ≠ 3`."""

from tutor_actors.marking.algebra.tree import Node


def split(node: Node) -> tuple[Node, Node | None]:
    """The formula, and its conditions if it has any."""
    if node.kind != "list":
        return node, None
    first, *conditions = node.args
    is_named = first.kind == "relation" and first.text == "=" and first.args[0].kind == "variable"
    value = first.args[1] if is_named else first
    are_conditions = (each.kind == "relation" and "=" not in each.text and each.names for each in conditions)
    is_about_it = value.names and (not is_named or all(each.names <= value.names for each in conditions))
    if not (value.is_expression and is_about_it and all(are_conditions)):
        return node, None
    return first, Node("list", *conditions) if conditions[1:] else conditions[0]


def only_excludes(conditions: Node) -> bool:
    return all(each.text == "≠" for each in conditions.walk() if each.kind == "relation")
