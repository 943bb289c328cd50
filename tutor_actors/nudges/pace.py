"""Turns at posting. Discord allows an address 50 requests a second over all webhooks, and blocks one that insists."""

import asyncio
import time

from tutor_actors.clock import Clock

POSTS_A_SECOND = 40  # the network may bunch requests that left evenly spaced


class SteadyClock(Clock):
    """Setting the date does not move it."""

    def now(self) -> float:
        return time.monotonic()


class Pace:
    def __init__(self, clock: Clock) -> None:
        self._clock, self._queue, self._next = clock, asyncio.Lock(), 0.0

    def hold(self, seconds: float) -> None:
        self._next = max(self._next, self._clock.now() + seconds)

    def held_seconds(self) -> float:
        return max(0.0, self._next - self._clock.now())

    async def turn(self, *, by: float) -> bool:
        """Waits for a turn, unless it would come too late."""
        async with self._queue:
            while self._clock.now() < self._next <= by:
                await self._clock.wait(asyncio.Event(), until=self._next)
            if max(self._next, self._clock.now()) > by:
                return False
            self.hold(1 / POSTS_A_SECOND)
            return True
