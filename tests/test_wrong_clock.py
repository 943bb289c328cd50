"""A clock that runs 30 days ahead for a while, and is then put right."""

from tests.support.clock import DAY, HOUR, MINUTE
from tests.support.discord import WEBHOOK
from tests.support.tutor import flat

AHEAD = 30 * DAY
NAMES = [f"c{n}" for n in range(12)]


async def test_reviews_go_on_every_day(tutor, clock):
    await tutor.domain(flat(*NAMES))
    await tutor.master(*NAMES)
    clock.advance(AHEAD)
    for name in NAMES[:3]:
        await tutor.answer(name)
    clock.advance(-AHEAD)
    reviewed = []
    for _ in range(10):
        clock.advance(DAY)
        assert (await tutor("get_learner_context"))["interactions_today"] == 0
        while (issued := await tutor("get_next_activity"))["activity"]["type"] == "RECALL_EXERCISE":
            reviewed.append(issued["activity"]["concept"])
            await tutor.answer(reviewed[-1], confidence=0.1)
        assert "day_over" not in issued and set(reviewed) == set(NAMES)


async def test_nudges_go_on(nudged, discord, clock):
    await nudged.domain()
    await nudged("update_learner_profile", webhook_url=WEBHOOK)
    await nudged.quiet()
    clock.advance(AHEAD)
    await nudged.answer("a", False, times=3)
    await nudged.live_through(13 * HOUR)
    clock.advance(-AHEAD)
    discord.posts.clear()
    await nudged.live_through(DAY)
    assert {"Today", "This evening"} <= set(discord.titles)


async def test_a_session_a_drill_and_a_failed_probe_of_that_time_are_over(tutor, clock):
    await tutor.topic([{"name": "sums"}])
    clock.advance(AHEAD)
    for _ in range(5):
        clock.advance(14 * MINUTE)
        await tutor.drilled("sums", False)
    await tutor("placement")
    await tutor("grade", drill_id=(await tutor.drill("sums", check="text", key="k"))["drill_id"], answer="no")
    await tutor.drill("sums")
    clock.advance(-AHEAD)
    assert not {"advice", "open_drill"} & (await tutor("next_step")).keys()
    assert (await tutor("placement"))["element"]["name"] == "sums"


async def test_an_actor_last_used_at_that_time_is_evicted(tutor, clock):
    clock.advance(AHEAD)
    await tutor.domain()
    clock.advance(-AHEAD)
    await tutor.engine.supervisor.evict_idle()
    assert not tutor.engine.supervisor.actors
