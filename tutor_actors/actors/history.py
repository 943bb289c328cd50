"""A learner's whole history, replayed outside their actor and in slices, so that other calls go on meanwhile."""

import asyncio
from collections.abc import AsyncIterator

from tutor_actors.actors.library import Library
from tutor_actors.errors import SetAside
from tutor_actors.model.apply import apply
from tutor_actors.model.events import CourseRevised, Event
from tutor_actors.model.learner import Learner

EVENTS_A_SLICE = 50  # about a millisecond
BESIDE_CALLS = 0.001  # a loop that never rests keeps the GIL from the thread that commits


async def replay(library: Library, learner: Learner, *, rest_seconds: float = 0) -> AsyncIterator[Event]:
    """Brings a new `learner` up to date, yielding each event just before it is applied."""
    async for page in library.journal.history(learner.id):
        for body in page:
            try:
                event = await library.read_event(body, learner)
            except (ValueError, LookupError, TypeError) as error:
                raise SetAside from error
            yield event
            try:
                apply(learner, event)
            except Exception as error:
                raise SetAside from error
            if learner.seq % EVENTS_A_SLICE == 0 or type(event) is CourseRevised:
                await asyncio.sleep(rest_seconds)
