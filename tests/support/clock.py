import asyncio
from datetime import datetime

from tutor_actors import Clock

MINUTE, HOUR, DAY = 60, 3_600, 86_400


def at(text):
    return datetime.fromisoformat(text).timestamp()


class FakeClock(Clock):
    """Moves only when told to. It starts on a Monday morning."""

    def __init__(self, start="2027-03-01T09:00:00Z"):
        self.time = at(start)
        self.sleepers = []

    def now(self):
        return self.time

    async def wait(self, event, *, until):
        if until > self.time:
            sleeper = until, event
            self.sleepers.append(sleeper)
            try:
                await event.wait()
            finally:
                self.sleepers.remove(sleeper)

    def advance(self, seconds):
        self.time += seconds
        for until, event in self.sleepers:
            if until <= self.time or seconds < 0:  # real sleeps are measured on a clock that is never put back
                event.set()


async def eventually(condition, seconds=30):
    """For what another task or process does in its own time."""
    async with asyncio.timeout(seconds):
        while not (result := await found if asyncio.iscoroutine(found := condition()) else found):
            await asyncio.sleep(0.002)
    return result
