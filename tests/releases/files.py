"""Where each release's fixtures are, and how they are packed. `write_data.py` describes the files."""

import gzip
import json
from pathlib import Path

RELEASES = sorted((Path(__file__).parents[1] / "fixtures").glob("release-*"))


def pack(path, content):
    """Without a date, so that the same content gives the same file."""
    path.write_bytes(gzip.compress(content, mtime=0))


def unpack(path):
    return gzip.decompress(path.read_bytes())


def write_json(path, value):
    pack(path, json.dumps(value, ensure_ascii=False, indent=1).encode())


def read_json(path):
    return json.loads(unpack(path))
