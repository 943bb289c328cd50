"""The owner of every task that must run for as long as the server does."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import Any

from tutor_actors.clock import Clock

log = logging.getLogger(__name__)

RESTART_SECONDS = 5.0

Work = Callable[[], Coroutine[Any, Any, None]]


async def _stop(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.wait([task])


class Tasks:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._running: dict[str, asyncio.Task[None]] = {}

    def stopped(self) -> list[str]:
        """The names of those that should be running, and are not."""
        return [name for name, task in self._running.items() if task.done()]

    def _start(self, name: str, work: Work) -> None:
        self._running[name] = asyncio.create_task(work(), name=name)

    async def _watch(self, name: str, work: Work) -> None:
        while True:
            task = self._running[name]
            await asyncio.wait([task])
            error = None if task.cancelled() else task.exception()
            log.error("The task %s stopped, and starts again in %g seconds", name, RESTART_SECONDS, exc_info=error)
            await self._clock.wait(asyncio.Event(), until=self._clock.now() + RESTART_SECONDS)
            self._start(name, work)

    @asynccontextmanager
    async def keep(self, name: str, work: Work) -> AsyncIterator[None]:
        """Run `work` during the block. If it ends for any reason, that is logged and it is started again."""
        self._start(name, work)
        watcher = asyncio.create_task(self._watch(name, work))
        try:
            yield
        finally:
            await _stop(watcher)
            await _stop(self._running.pop(name))
