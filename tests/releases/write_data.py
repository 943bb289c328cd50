"""Write a release's stored data into its folder of fixtures. Run it once, with that release's code.

    python -m tests.releases.write_data tests/fixtures/release-N

| File | Holds |
|---|---|
| `tutor.db.gz`, `backup.db.gz`, `postgres.dump.gz` | The story on SQLite, its `backup`, and the story on PostgreSQL |
| `export-NAME.json.gz` | Each learner's `export`, from SQLite |
| `sqlite.json.gz`, `postgres.json.gz` | What commands and gradebooks showed, the open work, and made-up credentials |
"""

import asyncio
import json
import sqlite3
from argparse import ArgumentParser
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.harness.postgres import Postgres
from tests.releases import dumps
from tests.releases.files import RELEASES, pack, write_json
from tests.releases.installation import Installation
from tests.releases.story import GUS, HANA, IVO, JOY, KIM, LEO, PUPILS, Story
from tests.support.discord import mock_discord
from tutor_actors.model.apply import HANDLERS
from tutor_actors.model.stored.codec import FORMAT

LEARNERS = (GUS, HANA, IVO, JOY, KIM, LEO, *PUPILS)


async def _printed(old):
    commands = [["user", "list"], ["report", "--csv"]]
    for learner in LEARNERS:
        whose = ["--learner", learner]
        commands += [["export", "--csv", learner], ["topics", "--json", *whose], ["due", "--json", *whose]]
        for topic in json.loads(await old.command("topics", "--json", *whose))["topics"]:
            commands.append(["status", topic["topic_id"], "--json", *whose])
            if learner not in PUPILS:
                commands.append(["course", "export", topic["topic_id"], "--format", "json", *whose])
    return [{"command": words, "output": await old.command(*words)} for words in commands]


def _check_every_kind_of_event(path):
    with closing(sqlite3.connect(path)) as db:
        events = [json.loads(body) for (body,) in db.execute("SELECT body FROM events")]
    missing = {kind.__name__ for kind in HANDLERS} - {event["event"] for of, event in events if of == FORMAT}
    assert not missing, f"Add to the story, so that it has these events: {missing}"


async def _write(folder, scratch, database_url=""):
    old = Installation(RELEASES[0], scratch, database_url)
    old.put_in_place()

    async def while_running():
        story.left["class"]["gradebook"] = await story.room.gradebook()
        if not database_url:  # now, so that the backup has snapshots that are behind their journals
            await old.command("backup", scratch / "backup.db")

    async with mock_discord() as discord:
        await (story := Story(old, discord)).tell(while_running)
    if database_url:
        pack(folder / "postgres.dump.gz", dumps.dump(database_url))
    else:
        _check_every_kind_of_event(old.path)
        for name in ("tutor.db", "backup.db"):
            pack(folder / f"{name}.gz", (scratch / name).read_bytes())
        for learner in LEARNERS:
            pack(
                folder / f"export-{learner.partition('@')[0]}.json.gz", (await old.command("export", learner)).encode()
            )
    facts = story.left | {"printed": await _printed(old)}
    write_json(folder / f"{'postgres' if database_url else 'sqlite'}.json.gz", facts)


async def write(folder):
    with TemporaryDirectory() as scratch:
        await _write(folder, Path(scratch))
    with TemporaryDirectory() as scratch, Postgres() as server:
        await _write(folder, Path(scratch), await server.new_database())


def main():
    parser = ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    if (folder / "tutor.db.gz").exists():
        parser.error(f"{folder} already holds a release's data. Name a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    asyncio.run(write(folder))


if __name__ == "__main__":
    main()
