"""A learner's whole history, replayed outside their actor and in slices, so that other calls go on meanwhile."""

import asyncio
from collections.abc import AsyncIterator

from tutor_actors.learner_actor import SetAside
from tutor_actors.model.apply import apply
from tutor_actors.model.codec import decode_event
from tutor_actors.model.events import Event
from tutor_actors.model.learner import Learner
from tutor_actors.storage.journal import Journal

EVENTS_A_SLICE = 50  # about a millisecond
BESIDE_CALLS = 0.001  # a loop that never rests keeps the GIL from the thread that commits


async def replay(journal: Journal, learner: Learner, *, rest_seconds: float = 0) -> AsyncIterator[Event]:
    """Brings a new `learner` up to date, yielding each event just before it is applied."""
    async for page in journal.history(learner.id):
        for body in page:
            try:
                event = decode_event(body)
            except ValueError as error:
                raise SetAside from error
            yield event
            try:
                apply(learner, event)
            except Exception as error:
                raise SetAside from error
            if learner.seq % EVENTS_A_SLICE == 0:
                await asyncio.sleep(rest_seconds)
