"""Write a release's stored data into its folder of fixtures. Run it once, with that release's code.

    python -m tests.releases.write_data tests/fixtures/release-N

| File | Holds |
|---|---|
| `tutor.db.gz`, `backup.db.gz`, `postgres.dump.gz` | The story on SQLite, its `backup`, and the story on PostgreSQL |
| `export-NAME.json.gz` | Each learner's `export` |
| `printed.json.gz` | What the commands that only read print, with each learner's `export --csv` |
| `left.json.gz` | The time at the end, the open drill, the queued nudge, and credentials that were made up for it |
| `continuation.jsonl.gz` | The calls that follow, with their results |
"""

import asyncio
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.releases import dumps
from tests.releases.commands import command
from tests.releases.files import pack, write_json, write_steps
from tests.releases.internals import Postgres
from tests.releases.player import Player
from tests.releases.story import Story

CALLS_BEFORE, CALLS_AFTER = 600, 200


async def _printed(story):
    commands = [["user", "list"], ["report", "--csv"]]
    for learner in story.learners:
        whose = ["--json", "--learner", learner.email]
        commands += [["export", "--csv", learner.email], ["topics", *whose], ["due", *whose]]
        commands += [["status", topic.id, *whose] for topic in learner.topics]
    return [{"command": words, "output": await story.command(*words)} for words in commands]


async def _on_sqlite(folder, scratch):
    async with Player(scratch / "tutor.db") as player:
        story = Story(player)
        await story.tell(CALLS_BEFORE)
        # Beside the running tutor, so that the backup has snapshots that are behind their journals.
        await command("backup", scratch / "backup.db", at=story.now, **story.place)
        await player.stop()
        pack(folder / "tutor.db.gz", player.path.read_bytes())
        pack(folder / "backup.db.gz", (scratch / "backup.db").read_bytes())
        for email in (learner.email for learner in story.learners):
            pack(folder / f"export-{email.partition('@')[0]}.json.gz", (await story.command("export", email)).encode())
        write_json(folder / "printed.json.gz", await _printed(story))
        write_json(folder / "left.json.gz", story.left)
        write_steps(folder / "continuation.jsonl.gz", await story.go_on(CALLS_AFTER))


async def _on_postgres(folder, scratch):
    with Postgres() as server:
        async with Player(scratch / "unused.db", await server.new_database()) as player:
            await Story(player).tell(CALLS_BEFORE)
            await player.stop()
            pack(folder / "postgres.dump.gz", dumps.dump(player.database_url))


def main():
    parser = ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    if (folder / "tutor.db.gz").exists():
        parser.error(f"{folder} already holds a release's data. Name a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for write in (_on_sqlite, _on_postgres):
        with TemporaryDirectory() as scratch:
            asyncio.run(write(folder, Path(scratch)))


if __name__ == "__main__":
    main()
