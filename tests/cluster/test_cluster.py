"""Nodes in processes of their own, on PostgreSQL, through failures."""

import asyncio
import signal
from collections import Counter
from contextlib import ExitStack

import asyncpg
import pytest

from bench.harness.postgres import Postgres, node, router
from bench.speed.crashes import everyone_advances, reckoning, stubborn_class, studying
from tests.support.clock import MINUTE, eventually
from tests.support.discord import WEBHOOK
from tests.support.tutor import ANA, Tutor
from tests.support.web import returned, running_site
from tutor_actors import TutorError
from tutor_actors.model.calendar import iso_time
from tutor_actors.storage.store import StoreUnavailable
from tutor_actors.teaching.nudging import rounds

pytestmark = pytest.mark.postgres
SECRET = "A" * 44


@pytest.mark.haproxy
async def test_three_nodes_behind_haproxy_through_a_kill_a_freeze_a_newcomer_and_a_database_restart():
    with ExitStack() as stack:
        postgres = stack.enter_context(Postgres())
        url = await postgres.new_database()
        *first, newcomer = nodes = [node(url) for _ in range(4)]
        for each in first:  # together, on an empty database
            each.launch()
            stack.callback(each.kill)
        for each in first:
            each.wait_until_ready()
        haproxy = stack.enter_context(router(nodes))
        await eventually(lambda: all(haproxy.health() == '{"status":"ok"}' for _ in range(8)))
        students = await stubborn_class(haproxy.url, first[0].tokens(40))
        async with studying(students):
            await everyone_advances(students)
            hot = [each.metric("tutor_hot_actors") for each in first]
            assert min(hot) > 0 and sum(hot) < 80  # spread out, and not each learner everywhere
            assert "tutor_hot_actors" not in haproxy.get("/metrics")

            first[0].kill()
            await everyone_advances(students)

            first[1].child.send_signal(signal.SIGSTOP)
            await everyone_advances(students)
            first[1].child.send_signal(signal.SIGCONT)

            await asyncio.to_thread(newcomer.start)
            stack.callback(newcomer.kill)
            await eventually(lambda: newcomer.metric("tutor_hot_actors"))

            for student in students:
                student.tally.failures.clear()
            await asyncio.to_thread(postgres.stop)
            await eventually(lambda: all(student.tally.failures for student in students))
            await eventually(lambda: "No server, or no database" in (haproxy.health() or ""))
            await asyncio.to_thread(postgres.start)
            await everyone_advances(students)
        told = {text for student in students for text in student.tally.failures}
        assert all(
            "Retry the same call" in text or text in ("HTTP 503", "HTTP 502", "connection lost") for text in told
        )
        figures = await reckoning(students)
        assert (figures["lost"], figures["doubled"], figures["stale_reads"]) == (0, 0, 0)
        assert newcomer.run("check").startswith("OK: 40 learners")


async def test_two_nodes_with_no_router_write_for_the_same_learners(database_url):
    with node(database_url) as one, node(database_url) as two:
        tokens = one.tokens(10)
        here = await stubborn_class(one.url, tokens)
        there = [type(student)(two.url, token, 0) for student, token in zip(here, tokens, strict=True)]

        async def race(pair):
            for n in range(20):
                answer = {"concept": "concept number 0", "success": True}
                await asyncio.gather(*(each.call("record_interaction", **answer) for each in pair))
                results = await asyncio.gather(
                    *(each.call("record_interaction", **answer, attempt_id=str(n)) for each in pair)
                )
                assert sum("duplicate" in result for result in results) == 1
                assert [(await each.stored()).total() for each in pair] == [3 * n + 3] * 2

        await asyncio.gather(*map(race, zip(here, there, strict=True)))
        await reckoning(here + there)


@pytest.mark.parametrize("reached_the_database", [True, False])
async def test_a_commit_of_unknown_outcome_is_settled_from_the_journal(
    tmp_path, clock, database_url, reached_the_database
):
    async with Tutor(tmp_path, clock, database_url=database_url) as tutor:
        await tutor.domain()
        store = tutor.engine.store

        async def lose_the_reply(*batch):
            del store._commit_once
            if reached_the_database:
                await store._commit_once(*batch)
            raise StoreUnavailable("connection lost")

        store._commit_once = lose_the_reply
        assert (await tutor.answer("a"))["updated"]  # with no attempt_id to lean on
        assert (await tutor.rows())["a"]["attempts"] == 1


async def test_a_sign_in_crosses_nodes_and_a_revocation_reaches_both(tmp_path, clock, database_url):
    settings = {"database_url": database_url, "jwt_secret": SECRET, "base_url": "http://localhost:1"}
    async with running_site(tmp_path, clock, **settings) as one, running_site(tmp_path, clock, **settings) as two:
        await two.account()
        client = await two.register()
        page = await one.authorize(client)
        two.http.cookies = one.http.cookies
        tokens = (await one.redeem(client, returned(await two.submit(page))["code"])).json()
        refreshed = await asyncio.gather(*(site.refresh(client, tokens["refresh_token"]) for site in (one, two)))
        assert len({response.json()["refresh_token"] for response in refreshed}) == 1
        assert [(await site.call(tokens["access_token"])).status_code for site in (one, two)] == [200, 200]
        await one.post("/revoke", data={"token": tokens["refresh_token"], "client_id": client["client_id"]})
        clock.advance(1)
        assert [(await site.call(tokens["access_token"])).status_code for site in (one, two)] == [401, 401]


async def test_one_node_sends_each_nudge_and_another_takes_over_from_a_dead_one(tmp_path, clock, database_url, discord):
    settings = {"database_url": database_url, "discord_api_url": discord.url}
    async with Tutor(tmp_path, clock, **settings) as doomed:
        for n in range(20):
            await doomed("update_learner_profile", learner=f"{n}@x", webhook_url=f"{WEBHOOK}{n}")
        claimed = await doomed.engine.supervisor.ask((await doomed.engine.accounts.require("0@x")).id, rounds.ring)
        assert claimed.webhook.endswith("token0")  # and it dies before sending
    async with (
        Tutor(tmp_path, clock, alarms=True, **settings) as one,
        Tutor(tmp_path, clock, alarms=True, **settings) as two,
    ):
        await asyncio.gather(one.quiet(), two.quiet())
        assert len(discord.posts) == 19
        clock.advance(MINUTE)
        await asyncio.gather(one.quiet(), two.quiet())
    assert Counter(Counter(post["path"] for post in discord.posts).values()) == {1: 20}


async def test_a_nudge_sent_while_the_database_is_away_is_not_sent_again(tmp_path, clock, discord):
    with Postgres() as postgres:
        settings = {"database_url": await postgres.new_database(), "discord_api_url": discord.url}
        async with Tutor(tmp_path, clock, alarms=True, **settings) as tutor:
            await tutor("update_learner_profile", webhook_url=WEBHOOK, timezone="Pacific/Honolulu")
            await tutor.quiet()
            discord.posts.clear()
            discord.now = lambda: postgres.stop()  # as the post arrives
            await tutor("queue_webhook_message", kind="reminder", content="Once", scheduled_for=iso_time(clock.now()))
            await eventually(lambda: any(until < clock.now() + 1 for until, _ in clock.sleepers))
            await asyncio.to_thread(postgres.start)
            clock.advance(1)
            await tutor.live_through(10 * MINUTE)
    assert discord.texts == ["Once"]


async def test_a_whole_server_moves_over_and_every_command_works(site, cli, database_url, tmp_path, clock):
    client, tokens = await site.connect()
    await site.tutor.domain()
    await site.tutor.master("a")
    await site.engine.accounts.ensure("idle@example.org", 0.0)
    secret = (tmp_path / "site.db.secret").read_text()
    there = {"DATABASE_URL": database_url, "JWT_SECRET": secret}
    assert "2 imported" in await cli("import", site.tutor.path, **there)
    assert "2 already here" in await cli("import", site.tutor.path, **there)
    async with running_site(tmp_path, clock, database_url=database_url, jwt_secret=secret, base_url=site.url) as moved:
        assert await moved.tutor("get_dashboard_state") == await site.tutor("get_dashboard_state")
        assert (await moved.call(tokens["access_token"])).status_code == 200
        assert (await moved.refresh(client, tokens["refresh_token"])).status_code == 200
        await moved.sign_in()
        assert "1 of 3 mastered" in (await moved.get("/")).text

    (tmp_path / "graph.json").write_text('{"concepts": ["x"]}')
    (tmp_path / "ana.json").write_text(await cli("export", ANA, **there))
    for command in (
        f"token {ANA}",
        "invite",
        "user add b@x --password-stdin",
        "user password b@x --password-stdin",
        "user disable b@x",
        "user enable b@x",
        "user list",
        f"assign {tmp_path}/graph.json b@x",
        "report",
        "topics --learner b@x",
        "status --learner b@x",
        "due --learner b@x",
        f"user erase {ANA}",
        f"import {tmp_path}/ana.json",
        "check",
    ):
        assert await cli(*command.split(), stdin="a password", **there)
    assert "pg_dump" in await cli("backup", "x", status=1, **there)
    assert "pg_restore" in await cli("restore", site.tutor.path, status=1, **there)
    assert "JWT_SECRET" in await cli("token", ANA, status=1, DATABASE_URL=database_url)
    assert not (tmp_path / "tutor.db").exists()


@pytest.mark.parametrize(
    ("sql", "says"),
    [("CREATE TABLE theirs ()", "other tables"), ("CREATE TABLE tutor_actors_format AS SELECT 99 AS format", "newer")],
)
async def test_a_foreign_or_newer_database_is_left_untouched(tmp_path, clock, database_url, sql, says):
    connection = await asyncpg.connect(database_url)
    await connection.execute(sql)
    with pytest.raises(TutorError, match=says):
        await Tutor(tmp_path, clock, database_url=database_url).__aenter__()
    assert await connection.fetchval("SELECT to_regclass('learners')") is None
    await connection.close()
