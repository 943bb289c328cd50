"""Carries a learner's due posts to Discord, outside their actor, so that a slow webhook delays no tool call."""

import asyncio
from collections import Counter
from functools import cached_property, partial
from typing import TYPE_CHECKING

from tutor_actors.clock import Clock
from tutor_actors.errors import Unavailable
from tutor_actors.pedagogy import nudging
from tutor_actors.supervisor import Supervisor

if TYPE_CHECKING:
    from tutor_actors.nudges.discord import Discord

RECORD_EVERY_SECONDS = 0.25
SEND_SECONDS = 15  # of the lease that must be left, for a send to end before another process may begin it


class Postman:
    def __init__(self, supervisor: Supervisor, clock: Clock, api_url: str) -> None:
        self._supervisor, self._clock, self._api_url = supervisor, clock, api_url
        self.outcomes: Counter[str] = Counter()

    @cached_property
    def discord(self) -> "Discord":
        from tutor_actors.nudges.discord import (
            Discord,
        )  # the HTTP client is slow to import, and most commands need none

        return Discord(self._api_url)

    async def ring(self, learner: str) -> None:
        delivery: nudging.Delivery | None = await self._supervisor.ask(learner, nudging.ring)
        while delivery and self._clock.now() < delivery.claimed_until - SEND_SECONDS:
            outcome, wait = await self.discord.send(delivery.webhook, delivery.sections, urgent=delivery.urgent)
            self.outcomes[outcome] += 1
            delivery = await self._record(learner, nudging.Report(delivery, outcome, wait))

    async def _record(self, learner: str, report: nudging.Report) -> nudging.Delivery | None:
        """A post that was sent but not recorded would be sent again, so this outlasts an outage of the database."""
        while True:
            try:
                return await self._supervisor.ask(learner, partial(nudging.ring, report=report))
            except Unavailable:
                await self._clock.wait(asyncio.Event(), until=self._clock.now() + RECORD_EVERY_SECONDS)

    async def close(self) -> None:
        if "discord" in self.__dict__:
            await self.discord.close()
