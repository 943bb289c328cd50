"""The cases: a course, the answers that a learner offers each day, when they are tested, and against which rivals."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from bench.teaching.datasets import GRAPHS, Graph, read_graph
from bench.teaching.learners import FLASHCARD_KINDS, KINDS, Kind
from bench.teaching.policies import SIMPLE_TUTORS, Anki, Maker, course_order


class Case(NamedTuple):
    title: str
    graph: Graph
    offered: int  # answers a day
    tests: Sequence[int]  # days
    exam: bool = False  # the tutor is told the day of the last test
    kinds: Mapping[str, Kind] = KINDS
    rivals: Sequence[Maker] = SIMPLE_TUTORS
    repeats: int = 1  # a small course varies more from seed to seed, and costs less to run


def beginning(graph: Graph, size: int) -> Graph:
    return {name: graph[name] for name in course_order(graph)[:size]}


def deck(size: int) -> Graph:
    return {f"fact {n}": [] for n in range(size)}


def long_course(data: Path) -> Case:
    return Case("A long course", read_graph(data / GRAPHS["Metacademy"]), 30, [90, 365])


def read_cases(data: Path) -> list[Case]:
    graph = (long := long_course(data)).graph
    return [
        Case("An exam, with time to spare", beginning(graph, 25), 20, [20], exam=True, repeats=4),
        Case("An exam, short of time", beginning(graph, 60), 20, [20], exam=True, repeats=4),
        long,
        Case("A small deck", deck(200), 40, [120], kinds=FLASHCARD_KINDS, rivals=[Anki], repeats=3),
        Case("A large deck", deck(1_500), 40, [120], kinds=FLASHCARD_KINDS, rivals=[Anki], repeats=3),
    ]
