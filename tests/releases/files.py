"""Where each release's fixtures are, and how they are packed."""

import gzip
import json
from pathlib import Path

ROOT = Path(__file__).parents[2]
RELEASES = sorted((ROOT / "tests" / "fixtures").glob("release-*"))


def pack(path, content):
    """Without a date, so that the same content gives the same file."""
    path.write_bytes(gzip.compress(content, mtime=0) if path.suffix == ".gz" else content)


def unpack(path):
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def write_steps(path, steps):
    pack(path, "".join(json.dumps(step, ensure_ascii=False, separators=(",", ":")) + "\n" for step in steps).encode())


def read_steps(path):
    return [json.loads(line) for line in unpack(path).splitlines()]


def write_json(path, value):
    pack(path, (json.dumps(value, ensure_ascii=False, indent=1) + "\n").encode())


def read_json(path):
    return json.loads(unpack(path))
