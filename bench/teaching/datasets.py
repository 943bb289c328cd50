"""Reading the public logs and graphs."""

import csv
import gzip
import json
from argparse import ArgumentParser
from pathlib import Path

Graph = dict[str, list[str]]  # each concept's direct prerequisites
Row = dict[str, str]
GRAPHS = {"Exercism": "graph-exercism-python.json", "Metacademy": "graph-metacademy.json"}


def data_parser(description: str | None) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    return parser


def read_rows(path: Path) -> list[Row]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def read_graph(path: Path) -> Graph:
    stored = json.loads(path.read_bytes())
    return {name: stored["prerequisites"].get(name, []) for name in stored["concepts"]}
