"""The commands, the tools and the nudges give one learner the same counts."""

import csv
import io
import json

from tests.support.clock import DAY, HOUR
from tests.support.discord import WEBHOOK
from tests.support.tutor import flat
from tutor_actors import Clock


async def test_stuck_and_due_are_counted_alike_everywhere(nudged, discord, cli, clock, monkeypatch):
    discord.now = clock.now
    monkeypatch.setattr(Clock, "now", lambda _: clock.now())  # for the commands
    await nudged.domain(flat("old", "missed", "aside", "muddled", "level", "new"))
    await nudged.master("old")
    await nudged.answer("missed", False, times=3)
    await nudged.answer("aside", False, times=4)
    await nudged("set_goal_relevance", relevance={"aside": 0})
    await nudged.answer("muddled", False, misconception_type="adds the denominators")
    for success in (True, False, False) * 5:
        await nudged.answer("level", success)
    clock.advance(60 * DAY)
    await nudged("update_learner_profile", webhook_url=WEBHOOK)
    await nudged.live_through(25 * HOUR)

    (topic,), status = json.loads(await cli("topics", "--json"))["topics"], json.loads(await cli("status", "--json"))
    (row,) = csv.DictReader(io.StringIO((await cli("report", "--csv")).removeprefix("\ufeff")))
    due = json.loads(await cli("due", "--json"))["due"]
    for shown in (topic, status, row):
        assert [int(shown[name]) for name in ("mastered", "total", "due", "stuck")] == [1, 6, len(due), 2]
    assert "old" in [each["element"] for each in due]
    assert f"Mastered: 1 of 6. Due for review: {len(due)}. Stuck: 2." in "".join(discord.texts)

    assert [each["name"] for each in status["elements"] if each["standing"] == "stuck"] == ["missed", "aside"]
    assert [name for name, each in (await nudged.rows()).items() if each["standing"] == "stuck"] == ["missed", "aside"]
    assert row["stuck_on"] == "missed (3 wrong in a row); aside (4 wrong in a row)"
    assert row["misconceptions"] == "muddled (adds the denominators)" and row["no_progress"].startswith("level (")
    printed = await cli("report")
    assert "misconceptions: muddled (adds the denominators)" in printed and "no progress on: level (" in printed
