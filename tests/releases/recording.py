"""Record a seeded run of tool calls, or replay one and print what differs.

    python -m tests.releases.recording record run.jsonl.gz --seed 1 --calls 4000
    python -m tests.releases.recording replay run.jsonl.gz [--postgres]

A recording holds a step a line, and is gzipped if its name ends in .gz.
"""

import asyncio
import sys
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.releases.driver.visits import Driver
from tests.releases.files import read_steps, write_steps
from tests.releases.internals import Postgres
from tests.releases.player import OUTCOMES, Player, replay, summary


async def record(path, *, seed, calls):
    async with Player(path) as player:
        driver = Driver(player, seed)
        await driver.run(calls)
    return driver.steps


async def _record(args, path):
    steps = await record(path, seed=args.seed, calls=args.calls)
    write_steps(args.file, steps)
    counts = Counter(key for step in steps for key in OUTCOMES if key in step)
    posts = sum(len(step.get("posts", ())) for step in steps)
    print(
        f"{counts['result']} results, {counts['refusal']} refusals, {counts['crash']} crashes and {posts} posts, "
        f"over {(steps[-1]['at'] - steps[0]['at']) / 86_400:.0f} days"
    )
    return 0


async def _replay(args, path):
    steps = read_steps(args.file)
    if args.postgres:
        with Postgres() as server:
            reports = await replay(steps, path, await server.new_database())
    else:
        reports = await replay(steps, path)
    print(summary(reports, args.show) if reports else f"No differences in {len(steps)} steps.")
    return 1 if reports else 0


def main(arguments=None):
    parser = ArgumentParser(description=__doc__.partition("\n")[0])
    commands = parser.add_subparsers(required=True)
    recorder = commands.add_parser("record")
    recorder.add_argument("--seed", type=int, default=1)
    recorder.add_argument("--calls", type=int, default=4_000)
    replayer = commands.add_parser("replay")
    replayer.add_argument("--postgres", action="store_true", help="on a PostgreSQL server that this starts")
    replayer.add_argument("--show", type=int, default=20, help="the most differing steps to print")
    for command, run in ((recorder, _record), (replayer, _replay)):
        command.add_argument("file", type=Path)
        command.set_defaults(run=run)
    args = parser.parse_args(arguments)
    with TemporaryDirectory() as folder:
        return asyncio.run(args.run(args, Path(folder) / "tutor.db"))


if __name__ == "__main__":
    sys.exit(main())
