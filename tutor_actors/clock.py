"""Time, as seconds since the epoch. Everything that waits or dates takes a clock."""

import asyncio
import contextlib
import time


class Clock:
    def now(self) -> float:
        return time.time()

    async def wait(self, event: asyncio.Event, *, until: float) -> None:
        """Return when the event is set or the time has come."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(until - self.now()):
                await event.wait()
