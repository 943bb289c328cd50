"""Why the SQLite writer does without aiosqlite: a commit in one trip to its thread, against one trip a statement.

Both run the statements of a commit while the event loop is kept busy, as it is by other learners' calls.
"""

import asyncio
import sqlite3
import tempfile
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from statistics import median

import aiosqlite
import uvloop

from bench.harness.client import Json
from bench.harness.measuring import parser, report

SCHEMA = "PRAGMA journal_mode = WAL; CREATE TABLE events (body); CREATE TABLE server AS SELECT '' AS writer"
COMMIT = (
    "BEGIN IMMEDIATE",
    "UPDATE server SET writer = 'us' WHERE writer != 'us'",
    "SAVEPOINT events",
    "INSERT INTO events VALUES (zeroblob(700))",
    "COMMIT",
)
CALL_SECONDS = 0.0002


async def _other_learner() -> None:
    while True:
        until = time.perf_counter() + CALL_SECONDS
        while time.perf_counter() < until:
            pass
        await asyncio.sleep(0)


async def _timed(commit: Callable[[], Awaitable[None]]) -> float:
    began = time.perf_counter()
    await commit()
    return time.perf_counter() - began


async def compare(path: Path) -> dict[str, Json]:
    results, loop = {}, asyncio.get_running_loop()
    with closing(sqlite3.connect(path, isolation_level=None, check_same_thread=False)) as plain:
        plain.executescript(SCHEMA)
        async with aiosqlite.connect(path, isolation_level=None) as wrapped:
            with ThreadPoolExecutor(1) as thread:

                async def in_one_trip() -> None:
                    await loop.run_in_executor(thread, lambda: [plain.execute(sql).fetchall() for sql in COMMIT])

                async def through_aiosqlite() -> None:
                    for sql in COMMIT:
                        await wrapped.execute_fetchall(sql)

                for others in (0, 20, 200):
                    busy = [asyncio.create_task(_other_learner()) for _ in range(others)]
                    pairs = [(await _timed(in_one_trip), await _timed(through_aiosqlite)) for _ in range(40)]
                    for task in busy:
                        task.cancel()
                    ours, theirs = map(median, zip(*pairs, strict=True))
                    results[f"beside {others} calls"] = {
                        "one_trip_ms": round(1_000 * ours, 2),
                        "aiosqlite_ms": round(1_000 * theirs, 2),
                        "ratio": round(theirs / ours, 1),
                    }
    return results


def main() -> None:
    options = parser(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder:
        report(uvloop.run(compare(Path(folder, "commits.db"))), options.json)


if __name__ == "__main__":
    main()
