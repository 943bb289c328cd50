"""What Discord asks of all webhooks together, and of a forum's."""

import asyncio

import pytest

from tests.support.clock import eventually
from tutor_actors.nudges.discord import Discord

HELLO = [("Reminder", "Hello")]


@pytest.fixture
async def courier(discord, clock):
    discord.steady_now = discord.now = clock.now
    made = Discord(discord.url, clock)
    yield made
    await made.close()


async def finished(clock, *sends):
    """Moves the clock to each turn, until all have ended."""
    everything = asyncio.gather(*sends)
    while await eventually(lambda: everything.done() or clock.sleepers) is not True:
        clock.advance(0.005)
        await asyncio.sleep(0.0005)
    return await everything


async def test_a_wave_of_nudges_stays_under_the_global_limit(courier, discord, clock):
    for _ in range(2):  # a quiet spell earns no burst
        clock.advance(60)
        outcomes = await finished(clock, *(courier.send(f"{n}/t", HELLO) for n in range(80)))
        assert (set(outcomes), discord.over_the_limit) == ({("sent", 0)}, 0)
    assert len(discord.posts) == 160


@pytest.mark.parametrize(("is_global", "wait"), [(True, 3), (False, 0)])
async def test_only_a_global_429_holds_the_other_webhooks(courier, discord, clock, is_global, wait):
    discord.script, began = [(429, {"global": is_global, "retry_after": 3})], clock.now()
    assert await courier.send("1/t", HELLO) == ("retry", 3)
    await finished(clock, courier.send("2/t", HELLO))
    assert discord.posts[0]["at"] - began == pytest.approx(wait, abs=0.1)


async def test_nothing_is_posted_or_kept_waiting_during_a_long_block(courier, discord):
    discord.script = [(429, {"global": True, "retry_after": 600})]
    assert [await courier.send(f"{n}/t", HELLO) for n in range(3)] == [("retry", 600)] * 3
    assert len(discord.requests) == 1


@pytest.mark.parametrize(
    ("webhook", "title", "thread"),
    [("1/t", r"Today: \*C\*", "Today: *C*"), ("1/t", "x" * 200, "x" * 100), ("1/t?thread_id=7", "Today", None)],
)
async def test_a_forum_gets_a_new_thread_unless_the_webhook_names_one(courier, discord, clock, webhook, title, thread):
    discord.is_forum = True
    assert await finished(clock, courier.send(webhook, [(title, "Hello")])) == [("sent", 0)]
    assert [post.get("thread_name") for post in discord.posts] == [thread]
