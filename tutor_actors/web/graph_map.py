"""A prerequisite graph as a picture, in time that grows in line with its edges.

Each concept stands one layer below its deepest prerequisite, near the middle of those that it requires.
"""

from collections import Counter, defaultdict
from functools import lru_cache
from typing import NamedTuple

from tutor_actors.algorithms import kst

Graph = tuple[tuple[int, tuple[int, ...]], ...]
Edge = tuple[int, int]

MAX_LABELLED, MAX_LABELLED_ABREAST = 60, 7
BOX_PITCH, DOT_PITCH = (150, 62), (20, 20)
# Past these, lines would cover the picture: the layers crossed by all edges together, and the widest layer.
MAX_EDGE_SPANS, MAX_LAYER = 4_000, 200


class Layout(NamedTuple):
    labelled: bool  # boxes with names from top to bottom; or else marks, with the short side across
    width: int
    height: int
    places: dict[int, tuple[int, int]]
    edges: list[Edge]


def _depths(graph: dict[int, tuple[int, ...]]) -> dict[int, int]:
    """Prerequisites first."""
    depths: dict[int, int] = {}
    for key in kst.topological_order(graph):
        depths[key] = 1 + max((depths[need] for need in graph[key]), default=0)
    return depths


def _essential_edges(graph: dict[int, tuple[int, ...]], depths: dict[int, int]) -> list[Edge]:
    """Without those that a longer path implies. A very dense graph keeps only each concept's deepest edge."""
    bits = {key: 1 << index for index, key in enumerate(graph)}
    above: dict[int, int] = {}
    edges = []
    for key in depths:
        implied = direct = 0
        for need in graph[key]:
            implied, direct = implied | above[need], direct | bits[need]
        above[key] = implied | direct
        edges += [(need, key) for need in graph[key] if not implied & bits[need]]
    narrow = max(Counter(depths.values()).values()) <= MAX_LAYER
    if narrow and sum(depths[key] - depths[need] for need, key in edges) <= MAX_EDGE_SPANS:
        return edges
    return [(max(needs, key=depths.__getitem__), key) for key, needs in graph.items() if needs]


def _layers(depths: dict[int, int], edges: list[Edge]) -> list[list[int]]:
    needs: defaultdict[int, list[int]] = defaultdict(list)
    for need, key in edges:
        needs[key].append(need)
    linked = {key for edge in edges for key in edge}
    by_depth: defaultdict[int, list[int]] = defaultdict(list)
    for key in filter(linked.__contains__, depths):
        by_depth[depths[key]].append(key)

    layers, across = [by_depth[depth] for depth in sorted(by_depth)], dict[int, float]()
    for layer in layers:
        layer.sort(key=lambda key: sum(across[need] for need in needs[key]) / max(1, len(needs[key])))
        across.update((key, (index + 0.5) / len(layer)) for index, key in enumerate(layer))

    loose = [key for key in depths if key not in linked]
    abreast = max(3, int(len(loose) ** 0.5), *map(len, layers))
    return [*layers, *(loose[start : start + abreast] for start in range(0, len(loose), abreast))]


@lru_cache(maxsize=32)
def lay_out(shape: Graph) -> Layout:
    """The largest graph takes tens of milliseconds. Call it on a thread, which then shares the GIL with the loop."""
    graph = dict(shape)
    depths = _depths(graph)
    edges = _essential_edges(graph, depths)
    layers = _layers(depths, edges)
    abreast = max(map(len, layers))
    labelled = len(graph) <= MAX_LABELLED and abreast <= MAX_LABELLED_ABREAST
    across, down = BOX_PITCH if labelled else DOT_PITCH
    width, height = abreast * across, len(layers) * down
    places = {
        key: (int((index + 0.5) * width / len(layer)), int((depth + 0.5) * down))
        for depth, layer in enumerate(layers)
        for index, key in enumerate(layer)
    }
    if not labelled and width > height:
        return Layout(False, height, width, {key: (y, x) for key, (x, y) in places.items()}, edges)
    return Layout(labelled, width, height, places, edges)
