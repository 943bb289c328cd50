"""Write `tests/fixtures/format-N.db` for the present format, and beside it what that database shows.

    python -m tests.releases.write_format

It imports the fixture of format 1, which holds every kind of event of that format, and then adds the later kinds.
"""

import asyncio
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.releases.commands import command
from tests.releases.files import ROOT
from tests.support.clock import DAY, FakeClock
from tests.support.tutor import Tutor, flat
from tutor_actors.storage.migrations import FORMAT

FIXTURES = ROOT / "tests" / "fixtures"
SHOWN = ("mastery", "status", "attempts", "next_review")


async def _add_later_events(tutor):
    await tutor.domain(flat("kept", "new"), name="Held activity")
    await tutor.master("kept")
    tutor.clock.advance(DAY / 2)
    await tutor.answer("new", False)
    tutor.clock.advance(30 * DAY)
    await tutor("get_next_activity")
    await tutor.restart()


async def write(folder):
    clock, path = FakeClock(), folder / "tutor.db"
    clock.time = json.loads((FIXTURES / "format-1.json").read_bytes())["now"]
    await command("import", shutil.copy(FIXTURES / "format-1.db", folder), at=clock.now(), db_path=path)
    async with Tutor(path, clock) as tutor:
        await _add_later_events(tutor)
        await tutor.topic(name="Open drill")
        expected = {"now": clock.now(), "open_drill": (await tutor.drill("sums"))["drill_id"], "concepts": {}}
        for domain in (await tutor("get_dashboard_state"))["domains"]:
            rows = await tutor.rows(domain_id=domain["domain_id"])
            expected["concepts"][domain["domain_id"]] = {n: {key: row[key] for key in SHOWN} for n, row in rows.items()}
    with closing(sqlite3.connect(path)) as db:
        db.execute("VACUUM")
    shutil.copyfile(path, FIXTURES / f"format-{FORMAT}.db")
    (FIXTURES / f"format-{FORMAT}.json").write_text(json.dumps(expected, indent=1) + "\n")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        asyncio.run(write(Path(scratch)))
