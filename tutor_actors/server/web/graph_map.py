"""A prerequisite graph as a picture. `fast-sugiyama` chooses each concept's layer and its place in the layer."""

from collections import Counter, defaultdict
from functools import lru_cache
from typing import NamedTuple

from fast_sugiyama import from_edges

from tutor_actors.algorithms import kst

Graph = tuple[tuple[int, tuple[int, ...]], ...]
Edge = tuple[int, int]

MAX_LABELLED, MAX_LABELLED_ABREAST = 60, 7
BOX_PITCH, DOT_PITCH = (150, 62), (20, 20)
# The layout's time grows with the layers crossed by all edges together, and with the widest layer.
MAX_EDGE_SPANS, MAX_LAYER = 4_000, 200


class Layout(NamedTuple):
    labelled: bool  # boxes with names from top to bottom; or else marks, with the short side across
    width: int
    height: int
    places: dict[int, tuple[int, int]]
    edges: list[Edge]


def _essential_edges(graph: dict[int, tuple[int, ...]]) -> list[Edge]:
    """Without those that a longer path implies. A very dense graph keeps only each concept's deepest edge."""
    above: dict[int, int] = {}
    depth: dict[int, int] = {}
    edges = []
    for key in kst.topological_order(graph):
        implied = direct = 0
        for need in graph[key]:
            implied, direct = implied | above[need], direct | 1 << need
        above[key], depth[key] = implied | direct, 1 + max((depth[need] for need in graph[key]), default=0)
        edges += [(need, key) for need in graph[key] if not implied >> need & 1]
    narrow = max(Counter(depth.values()).values()) <= MAX_LAYER
    if narrow and sum(depth[key] - depth[need] for need, key in edges) <= MAX_EDGE_SPANS:
        return edges
    return [(max(needs, key=depth.__getitem__), key) for key, needs in graph.items() if needs]


def _layers(graph: dict[int, tuple[int, ...]], edges: list[Edge]) -> list[list[int]]:
    layers: defaultdict[int, list[int]] = defaultdict(list)
    for places, *_ in from_edges(edges, vertex_spacing=1, dummy_vertices=False) if edges else ():
        top = max(y for _, (_, y) in places)
        for key, (_, y) in sorted(places, key=lambda place: place[1]):
            layers[round(top - y)].append(int(key))
    linked = {key for edge in edges for key in edge}
    loose = [key for key in graph if key not in linked]
    abreast = max(3, int(len(loose) ** 0.5), *map(len, layers.values()))
    return [
        *(layers[depth] for depth in sorted(layers)),
        *(loose[start : start + abreast] for start in range(0, len(loose), abreast)),
    ]


@lru_cache(maxsize=32)
def lay_out(shape: Graph) -> Layout:
    """Slow for a large graph, but the library lets go of the GIL: call it on a thread."""
    graph = dict(shape)
    edges = _essential_edges(graph)
    layers = _layers(graph, edges)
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
