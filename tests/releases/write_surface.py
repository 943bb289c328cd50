"""Write what a release offers into its folder of fixtures, which must hold its `run.jsonl.gz`.

python -m tests.releases.write_surface tests/fixtures/release-N
"""

import asyncio
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.releases.files import write_json
from tests.releases.surface.survey import SECTIONS, survey


def main():
    parser = ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    folder, surface = parser.parse_args().folder, {}
    if (file := folder / "surface.json.gz").exists():
        parser.error(f"{file} exists, and a release's surface does not change. Name a new folder.")
    for section in SECTIONS:
        with TemporaryDirectory() as scratch:
            surface[section] = asyncio.run(survey(section, folder, Path(scratch)))
    write_json(file, surface)


if __name__ == "__main__":
    main()
