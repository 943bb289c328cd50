"""The public data sets, which are not part of the project."""

import csv
import gzip
import json
import os
from pathlib import Path

FOLDER = Path(os.environ.get("TUTOR_DATA") or Path(__file__).parents[3] / "shared" / "data")


def read_json(name):
    return json.loads((FOLDER / name).read_bytes())


def read_rows(name):
    with gzip.open(FOLDER / name, "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file))
