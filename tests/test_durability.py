"""What is acknowledged is on disk, counts once and is seen by the next call, whatever happens during its commit."""

import asyncio
from contextlib import contextmanager

import asyncpg
import pytest

from tests.support.tutor import Tutor

PATIENCE_SECONDS = 20  # spent only by a failing test


@contextmanager
def slow_disk(tutor, *, error=None):
    """The next commit waits until the block ends, and then goes on or raises `error`. Yields a wait for it to begin."""
    store, begun, released = tutor.engine.store, asyncio.Event(), asyncio.Event()

    async def commit(*batch):
        del store.commit
        begun.set()
        await released.wait()
        if error:
            raise error
        return await store.commit(*batch)

    store.commit = commit
    try:
        yield lambda: asyncio.wait_for(begun.wait(), PATIENCE_SECONDS)
    finally:
        released.set()


async def under_way(tutor, call):
    """A call that has gone as far as it can without a commit. Reads are served in turn, and it needs only a few."""
    task = asyncio.ensure_future(call)
    for _ in range(10):
        await tutor.events()
    return task


async def attempts(tutor, **whose):
    return (await asyncio.wait_for(tutor.rows(**whose), PATIENCE_SECONDS))["a"]["attempts"]


async def test_sqlite_syncs_every_commit(tutor):
    full = 2
    ((level,),) = await tutor.engine.store.execute("PRAGMA synchronous")
    assert level >= full


@pytest.mark.postgres
async def test_postgres_syncs_every_commit_whatever_the_databases_default(tmp_path, clock, database_url):
    connection = await asyncpg.connect(database_url)
    await connection.execute(f"ALTER DATABASE {database_url.rpartition('/')[2]} SET synchronous_commit = off")
    await connection.close()
    async with Tutor(tmp_path / "t.db", clock, database_url=database_url) as tutor:
        ((level,),) = await tutor.engine.store.execute("SHOW synchronous_commit")
    assert level == "on"


async def test_no_call_overtakes_the_write_of_a_cancelled_caller(tutor):
    await tutor.domain()
    with slow_disk(tutor) as commit_begun:
        answer = asyncio.create_task(tutor.answer("a"))
        await commit_begun()
        answer.cancel()
        read = await under_way(tutor, attempts(tutor))
    assert (await read, await attempts(tutor)) == (1, 1)
