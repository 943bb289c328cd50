"""Plays steps against a tutor, and compares what happens with what was recorded.

A step has a time `at`, and is either a restart (`open`: the settings, `alarms`) or a call (`learner`, `tool`,
`arguments`, and `ids`, the seed of any id that it makes). Its outcome is a `result`, a `refusal` or a `crash`, and the
`posts` that reached Discord since the step before.
"""

import hashlib
import itertools
import json
import re
from contextlib import AsyncExitStack, contextmanager
from unittest import mock

from tests.support.clock import FakeClock
from tests.support.discord import mock_discord
from tests.support.tutor import Tutor
from tutor_actors import Refusal

OUTCOMES = ("result", "refusal", "crash", "posts")
# Spelled out, so that the environment cannot change a run.
DEFAULTS = {
    "toolset": "all",
    "hot_memory_mb": 200,
    **{f"regulation_{flag}": "" for flag in ("threshold", "goal", "action", "concept", "gate", "fade")},
}
MAPS = ("relevance",)  # their keys are data, so none may be added
ABSENT = object()
_BY_TEACHING = re.compile("is locked until|^drill_id: (already graded|not found)")


@contextmanager
def repeatable_ids(seed):
    """An id depends only on the seed, and on how many were made before it in this block."""
    draws = itertools.count()

    def draw():
        return hashlib.sha256(f"{seed} {next(draws)}".encode()).hexdigest()[:8]

    def token_urlsafe(size=32):
        return (draw() * size)[: (size * 4 + 2) // 3]

    def choice(options):
        return options[int(draw(), 16) % len(options)]

    with mock.patch.multiple("secrets", choice=choice, token_urlsafe=token_urlsafe):
        yield


class Player:
    """With alarms on, time stops at each one until it has rung, so that no call races with it."""

    def __init__(self, path, database_url=""):
        self.path, self.database_url = path, database_url
        self.clock, self.tutor = None, None

    async def __aenter__(self):
        self._stack = AsyncExitStack()
        self.discord = await self._stack.enter_async_context(mock_discord())
        self.discord.now = lambda: self.clock.now()
        self._running = await self._stack.enter_async_context(AsyncExitStack())
        return self

    async def __aexit__(self, *error):
        await self._stack.aclose()

    async def stop(self):
        self.tutor = None
        await self._running.aclose()

    async def play(self, step):
        if "open" in step:
            await self.stop()
        await self._wait_until(step["at"])
        outcome = await (self._open(step) if "open" in step else self._call(step))
        if self.tutor.alarms:
            await self.tutor.quiet()
        # Learners' alarms ring side by side, so only the order at one webhook is fixed.
        posts = sorted(self.discord.posts, key=lambda post: (post["at"], post["path"]))
        self.discord.posts.clear()
        return outcome | ({"posts": posts} if posts else {})

    async def _wait_until(self, at):
        if self.clock is None:
            self.clock = FakeClock()
            self.clock.time = at
        seconds = at - self.clock.now()
        assert seconds >= 0, "the clock may not go back"
        if seconds and self.tutor and self.tutor.alarms:
            await self.tutor.live_through(seconds)
        else:
            self.clock.advance(seconds)

    async def _open(self, step):
        places = {"database_url": self.database_url, "discord_api_url": self.discord.url}
        tutor = Tutor(self.path, self.clock, alarms=step["alarms"], **DEFAULTS | step["open"] | places)
        self.tutor = await self._running.enter_async_context(tutor)
        return {}

    async def _call(self, step):
        arguments = json.loads(json.dumps(step["arguments"]))
        with repeatable_ids(step["ids"]):
            try:
                return {"result": await self.tutor.runtime.call(step["learner"], step["tool"], arguments)}
            except Refusal as refusal:
                return {"refusal": str(refusal)}
            except Exception as error:
                return {"crash": repr(error)}


def _shown(value, limit=600):
    text = "(absent)" if value is ABSENT else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= limit else f"{text[:limit]}... ({len(text)} characters)"


def differences(recorded, now, path):
    """An object may have gained keys. All else must be equal."""
    if isinstance(recorded, dict) and isinstance(now, dict) and path.rpartition(".")[2] not in MAPS:
        for key, value in recorded.items():
            yield from differences(value, now.get(key, ABSENT), f"{path}.{key}")
    elif isinstance(recorded, list) and isinstance(now, list) and len(recorded) == len(now):
        for index, pair in enumerate(zip(recorded, now, strict=True)):
            yield from differences(*pair, f"{path}[{index}]")
    elif recorded != now or isinstance(recorded, bool) != isinstance(now, bool):
        yield f"  {path}\n    recorded: {_shown(recorded)}\n    now:      {_shown(now)}"


def _changes(step, outcome):
    for key in OUTCOMES:
        yield from differences(step.get(key, ABSENT), outcome.get(key, ABSENT), key)


def retyped(recorded, now, path):
    """Where a value is of another JSON type than before. Null may stand for any."""
    kinds = {float if type(value) is int else type(value) for value in (recorded, now) if value is not None}
    if len(kinds) > 1:
        yield from differences(recorded, now, path)
    elif isinstance(recorded, dict) and now:
        for key in recorded.keys() & now.keys():
            yield from retyped(recorded[key], now[key], f"{path}.{key}")
    elif isinstance(recorded, list) and now:
        for index, pair in enumerate(zip(recorded, now, strict=False)):
            yield from retyped(*pair, f"{path}[{index}]")


def breaks(step, outcome):
    """What would break a program. The teaching may differ, and with it what is locked and which drills are open."""
    refused = "result" in step and "refusal" in outcome and not _BY_TEACHING.search(outcome["refusal"])
    if refused or "crash" in outcome:
        yield f"  {_shown(outcome)}"
    yield from retyped(step.get("result"), outcome.get("result"), "result")


async def replay(steps, path, database_url="", *, faults=_changes):
    """A report for each step that has `faults`."""
    reports, settings = [], None
    async with Player(path, database_url) as player:
        for line, step in enumerate(steps, 1):
            outcome = await player.play(step)
            if "open" in step:
                settings, what = step["open"] | {"alarms": step["alarms"]}, "a restart"
            else:
                what = f"{step['learner']} calls {step['tool']} {_shown(step['arguments'], 2_000)}"
            if found := list(faults(step, outcome)):
                reports.append("\n".join([f"Line {line}, at {step['at']}, with {_shown(settings)}: {what}", *found]))
    return reports


def summary(reports, limit=5):
    return "\n\n".join([*reports[:limit], f"Steps that differ: {len(reports)}. Later ones may follow from the first."])
