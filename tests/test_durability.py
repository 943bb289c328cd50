"""What is acknowledged is on disk, counts once and is seen by the next call, whatever happens during its commit."""

import asyncio
from contextlib import contextmanager

import asyncpg
import pytest

from tests.support.clock import HOUR, MINUTE, eventually
from tests.support.discord import WEBHOOK
from tests.support.tutor import ANA, BEN, Tutor, chain
from tutor_actors import Unavailable
from tutor_actors.storage.store import Append

PATIENCE_SECONDS = 20  # spent only by a failing test


@contextmanager
def slow_disk(tutor, *, error=None):
    """The next commit waits until the block ends, and yields a wait for it to begin.

    It then goes on, unless there is an `error`, which it and every later commit raise.
    """
    store, begun, released = tutor.engine.store, asyncio.Event(), asyncio.Event()

    async def commit(*batch):
        if not error:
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


async def test_a_cancelled_callers_failed_write_holds_up_nobody(tutor):
    await tutor.domain()
    with slow_disk(tutor, error=Unavailable("The disk failed.")) as commit_begun:
        answer = asyncio.create_task(tutor.answer("a"))
        await commit_begun()
        answer.cancel()
        read = await under_way(tutor, attempts(tutor))
    assert await read == 0


async def test_a_caller_that_gives_up_waiting_strands_none_behind_it(tutor):
    await tutor.domain()
    with slow_disk(tutor) as commit_begun:
        answer = asyncio.create_task(tutor.answer("a"))
        await commit_begun()
        impatient, patient = [await under_way(tutor, attempts(tutor)) for _ in range(2)]
        impatient.cancel()
    assert (await answer)["updated"] and await patient == 1


async def test_a_learner_is_not_evicted_in_the_middle_of_a_write(tutor):
    await tutor.restart(hot_memory_mb=1)
    await tutor.domain(chain(2_000), learner=BEN)  # over the cap by itself
    await tutor.domain()
    await tutor.restart()
    with slow_disk(tutor) as commit_begun:
        answer = asyncio.create_task(tutor.answer("a"))
        await commit_begun()
        for _ in range(2):
            await tutor.activity(learner=BEN)
        read = await under_way(tutor, attempts(tutor))
    await answer
    assert (await read, await attempts(tutor)) == (1, 1)


async def test_shutdown_finishes_the_write_in_hand_and_takes_no_new_call(tutor):
    await tutor.domain()
    await tutor.domain(learner=BEN)
    with slow_disk(tutor) as commit_begun:
        answer = asyncio.create_task(tutor.answer("a"))
        await commit_begun()
        restart = await under_way(tutor, tutor.restart())
        late = await under_way(tutor, tutor.answer("a", learner=BEN))
    await asyncio.wait([answer, restart, late])
    with pytest.raises(Unavailable, match="shutting down"):
        await late
    assert (await attempts(tutor), await attempts(tutor, learner=BEN)) == (1, 0)


async def test_a_long_history_is_replayed_to_its_end_without_a_snapshot(tutor):
    count = tutor.engine.store.PAGE + 1
    await tutor.domain()
    await tutor.answer("a", times=count)
    await tutor.restart()
    await tutor.engine.store.execute("DELETE FROM snapshots")
    assert await attempts(tutor) == count


async def test_a_conflict_late_in_a_large_commit_doubles_nobodys_answer(tutor, clock):
    learners = [f"{n}@example.org" for n in range(100)]
    await asyncio.gather(*(tutor.domain(learner=learner) for learner in [ANA, BEN, *learners]))
    async with Tutor(tutor.path, clock) as other:
        with slow_disk(tutor) as commit_begun:
            first = asyncio.create_task(tutor.answer("a"))
            await commit_begun()
            crowd = await under_way(tutor, asyncio.gather(*(tutor.answer("a", learner=each) for each in learners)))
            conflicting = await under_way(tutor, tutor.answer("a", learner=BEN))
            await other.answer("a", learner=BEN)
        await asyncio.gather(first, crowd, conflicting)
    assert {await attempts(tutor, learner=learner) for learner in learners} == {1}
    assert await attempts(tutor, learner=BEN) == 2


async def test_another_process_is_noticed_even_if_we_wrote_last(tutor, clock):
    await tutor.domain()
    await tutor.domain(learner=BEN)
    async with Tutor(tutor.path, clock) as other:
        assert await attempts(tutor) == 0
        with slow_disk(tutor) as commit_begun:
            ours = asyncio.create_task(tutor.answer("a", learner=BEN))
            await commit_begun()
            await other.answer("a")
        await ours
        assert await attempts(tutor) == 1


async def test_an_append_that_hits_the_fence_sets_no_alarm(tutor, clock):
    store, learner = tutor.engine.store, (await tutor.engine.accounts.create(ANA, clock.now())).id
    assert await store.commit([Append(learner, 1, [b"{}"], alarm=100.0)], []) == set()
    assert await store.commit([Append(learner, 1, [b"{}"], alarm=200.0)], []) == {learner}
    assert await store.next_alarm() == 100.0


@pytest.mark.postgres
async def test_a_failover_that_loses_events_during_a_write_leaves_no_gap(tmp_path, clock, database_url):
    async with Tutor(tmp_path / "t.db", clock, database_url=database_url) as tutor:
        await tutor.domain()
        await tutor.answer("a")
        kept = await tutor.events()
        await tutor.answer("a", times=2)
        with slow_disk(tutor) as commit_begun:
            answer = asyncio.create_task(tutor.answer("a"))
            await commit_begun()
            await tutor.engine.store.execute("DELETE FROM events WHERE seq > $1", kept)
        await answer
        assert (await tutor.engine.store.query("SELECT max(seq) FROM events"))[0][0] == await tutor.events()
        assert await attempts(tutor) == 2


async def remind_in_an_hour(tutor, text, **whose):
    await tutor("update_learner_profile", webhook_url=WEBHOOK, **whose)
    await tutor("queue_webhook_message", kind="reminder", content=text, scheduled_for="2027-03-01T10:00:00Z", **whose)
    await tutor.quiet()


async def test_an_alarm_that_falls_due_in_an_outage_rings_after_it(nudged, discord, clock, caplog):
    await remind_in_an_hour(nudged, "Hello")
    await nudged.engine.store.execute(
        "CREATE TRIGGER outage BEFORE UPDATE ON learners BEGIN SELECT RAISE(ABORT, 'an outage'); END"
    )
    clock.advance(HOUR)
    await eventually(lambda: "an outage" in caplog.text, PATIENCE_SECONDS)
    await nudged.engine.store.execute("DROP TRIGGER outage")
    clock.advance(MINUTE)
    await eventually(lambda: "Hello" in discord.texts, PATIENCE_SECONDS)


async def test_a_disabled_accounts_alarm_does_not_ring_along_with_anothers(nudged, discord, cli):
    await remind_in_an_hour(nudged, "For Ana")
    await remind_in_an_hour(nudged, "For Ben", learner=BEN)
    await cli("user", "disable", ANA)
    await nudged.live_through(2 * HOUR)
    assert "For Ben" in discord.texts and "For Ana" not in discord.texts
