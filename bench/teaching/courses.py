"""The courses that simulated learners study, and how much they study each."""

from pathlib import Path
from typing import NamedTuple

from bench.teaching.datasets import GRAPHS, Graph, read_graph
from bench.teaching.study import Timetable

DECK = "Deck"


class Course(NamedTuple):
    title: str
    graph: Graph
    timetable: Timetable
    repeats: int = 1  # a small course varies more from seed to seed, and costs less to run


def read_courses(data: Path) -> list[Course]:
    return [
        Course("Exercism", read_graph(data / GRAPHS["Exercism"]), Timetable(answers=10, every_days=3), repeats=6),
        Course("Metacademy", read_graph(data / GRAPHS["Metacademy"]), Timetable(answers=30, every_days=1)),
        Course(DECK, {f"fact {n}": [] for n in range(500)}, Timetable(answers=20, every_days=1)),
    ]
