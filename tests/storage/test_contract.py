"""What callers may rely on, on every store."""

import asyncio

import pytest

from tests.support.tutor import ANA, BEN, CHAIN, Tutor
from tutor_actors import Refusal
from tutor_actors.config import Settings
from tutor_actors.engine import open_store
from tutor_actors.storage.accounts import Accounts
from tutor_actors.storage.grants import Client, Grants
from tutor_actors.storage.journal import Journal
from tutor_actors.storage.store import Append, Snapshot, Store, Tail


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def where(request, tmp_path):
    return {"database_url": request.getfixturevalue("database_url") if request.param == "postgres" else ""}


@pytest.fixture
async def stores(where, tmp_path):
    """Two, opened together on one new database."""
    opened = await asyncio.gather(*(open_store(Settings.load(db_path=tmp_path / "t.db", **where)) for _ in range(2)))
    yield opened
    for store in opened:
        await store.close()


@pytest.fixture
def store(stores):
    return stores[0]


@pytest.fixture
async def pair(store):
    return [account.id for account in await Accounts(store).ensure_all([ANA, BEN], 5.5)]


@pytest.fixture
async def nodes(where, tmp_path, clock):
    async with Tutor(tmp_path / "t.db", clock, **where) as one, Tutor(tmp_path / "t.db", clock, **where) as two:
        yield one, two


async def test_a_conflict_stores_none_of_its_events_and_fails_nobody_else(store, pair):
    ana, ben = pair
    assert await store.commit([Append(ana, 1, [b"a1"], 10.0)], []) == set()
    batch = [Append(ana, 1, [b"x", b"y"], 1.0), Append(ben, 1, [b"b1", b"b2"]), Append("nobody", 1, [b"z"])]
    assert await store.commit(batch, [Snapshot("nobody", 1, b"s")]) == {ana, "nobody"}
    asked = [(ana, 0), (ben, 1), (ben, 2), (ben, 3), ("nobody", 0)]
    assert await store.tails(asked) == [Tail([b"a1"]), Tail([b"b2"]), Tail([]), None, None]
    assert await store.next_alarm() == 10.0


async def test_load_gives_the_newest_snapshot_and_what_follows_it(store, pair):
    ana, ben = pair
    await store.commit([Append(ana, 1, [b"1", b"2", b"3"])], [Snapshot(ana, 1, b"old"), Snapshot(ana, 2, b"new")])
    await store.commit([], [Snapshot(ana, 1, b"late"), Snapshot(ben, 7, b"ahead of its journal")])
    first, second, missing = await store.load([ana, ben, "nobody"])
    assert (first.created_at, first.snapshot, first.tail.events) == (5.5, b"new", [b"3"])
    assert (second.snapshot, second.tail.events, missing) == (None, [], None)


async def test_a_long_history_is_read_in_order(store, pair):
    events = [b"%d" % n for n in range(2 * Store.PAGE + 1)]
    await store.commit([Append(pair[0], 1, events)], [])
    assert [body async for page in Journal(store).history(pair[0]) for body in page] == events


async def test_writes_that_wait_together_are_one_commit(store):
    journal, accounts = Journal(store), await Accounts(store).ensure_all([f"{n}@x" for n in range(100)], 0)
    assert all(await asyncio.gather(*(journal.write(Append(account.id, 1, [b"e"])) for account in accounts)))
    assert (journal.commits, journal.appends) == (1, 100)


async def test_the_epoch_moves_when_another_has_written(stores, pair):
    one, two = stores
    before = one.epoch()
    await two.commit([Append(pair[0], 1, [b"theirs"])], [])
    await one.commit([Append(pair[1], 1, [b"ours"])], [])
    assert one.epoch() != before


async def test_an_alarm_is_claimed_once_and_rings_again_if_not_reset(stores, pair):
    await stores[0].commit([Append(pair[0], 1, [b"e"], 10.0), Append(pair[1], 1, [b"e"], 99.0)], [])
    claims = await asyncio.gather(*(store.claim_alarms(20, until=80, limit=9) for store in stores))
    assert sorted(claims) == [[], [pair[0]]]
    assert await stores[1].claim_alarms(100, until=160, limit=1) == [pair[0]]


async def test_an_invitation_makes_one_account(stores, pair):
    accounts = [Accounts(store) for store in stores]
    code = await accounts[0].invite(100.0)
    assert await accounts[0].create(ANA, 1.0, invite=code) is None
    assert await accounts[0].create("late@x", 101.0, invite=code) is None
    made = await asyncio.gather(*(each.create(f"{n}@x", 1.0, invite=code) for n, each in enumerate(accounts)))
    assert sum(account is not None for account in made) == 1


async def test_grants_rotate_once_and_are_purged_with_unused_clients(stores, pair):
    one, two = (Grants(store) for store in stores)
    (grant,) = await one.open_direct([await Accounts(stores[0]).require(ANA)], 0.0, expires_at=50.0)
    assert sorted(await asyncio.gather(*(each.rotate(grant, 1.0, expires_at=60.0) for each in (one, two)))) == [
        False,
        True,
    ]
    for name in ("used", "unused"):
        await one.register(Client(name, name, ["https://x/"]), 0.0)
    await one.approve("used")
    assert await two.stands(grant.id, pair[0]) and not await two.stands(grant.id, pair[1])
    await two.purge(8 * 86_400.0)
    assert (await one.by_id(grant.id), await one.client("unused"), (await one.client("used")).name) == (
        None,
        None,
        "used",
    )


async def test_two_nodes_lose_nothing_and_read_each_others_writes(nodes):
    await nodes[0].domain()
    await asyncio.gather(*(node.answer("a") for node in nodes * 20))
    for n in range(10):
        await nodes[n % 2].answer("b", False, notes="nul \0, line\nbreak")
        assert (await nodes[1 - n % 2].rows())["b"]["attempts"] == n + 1
    assert await nodes[0].state() == await nodes[1].state()
    assert (await nodes[0].rows())["a"]["attempts"] == 40


async def test_no_hot_actor_writes_an_erased_learner_back(nodes):
    one, two = nodes
    await one.domain()
    account = await one.engine.accounts.require(ANA)
    await two.engine.accounts.erase(account.id)
    with pytest.raises(Refusal, match="no longer exists"):
        await one.ask(account.id, "init_domain", {"name": "n", **CHAIN})
    await one.restart()
    assert (await one.events(), list(await one.engine.store.query("SELECT 1 FROM snapshots"))) == (0, [])


async def test_a_hot_actor_follows_a_database_that_went_back_in_time(nodes):
    one, two = nodes
    await one.domain()
    await one.answer("a", times=3)
    await two.engine.store.execute("DELETE FROM events WHERE seq > 3")
    await one.answer("a")
    assert [(await node.rows())["a"]["attempts"] for node in nodes] == [2, 2]
