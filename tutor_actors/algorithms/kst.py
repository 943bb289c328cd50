"""Knowledge spaces (Doignon and Falmagne, 1985) over a graph that maps each concept to its prerequisites."""

from collections.abc import Hashable, Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

__all__ = ["find_cycle", "successors", "topological_order"]

K = TypeVar("K", bound=Hashable)


def find_cycle(graph: Mapping[K, Iterable[K]]) -> list[K] | None:
    """A cycle in which each concept requires the next and the first is repeated last, if there is one."""
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return None


def topological_order(graph: Mapping[K, Iterable[K]]) -> list[K]:
    """Prerequisites first."""
    return list(TopologicalSorter(graph).static_order())


def successors(graph: Mapping[K, Iterable[K]]) -> dict[K, list[K]]:
    """The graph with its edges reversed."""
    reverse: dict[K, list[K]] = {key: [] for key in graph}
    for key, needs in graph.items():
        for need in needs:
            reverse[need].append(key)
    return reverse
