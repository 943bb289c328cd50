"""Deciding on the learner as they will be after some events, so that several steps make one append.

Copying a large course's progress and frontier would cost more than the call. So a trial shares those two with the real
enrolment, and puts back each concept that it changed. A decision never waits, so nothing can see them meanwhile.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from functools import cached_property
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from tutor_actors.model.apply import apply
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.events import Event
from tutor_actors.model.progress import Progress
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.scheduling.frontier import frontier

S = TypeVar("S", bound=Struct)


def _apart(state: S) -> S:
    """A copy with collections of its own. What they hold is frozen, or is left alone by answers."""
    return replace(
        state, **{name: copy(part) for name, part in asdict(state).items() if type(part) in (list, dict, set)}
    )


class _Tried(Enrolment):
    @cached_property
    def replaced(self) -> dict[int, Progress | None]:
        return {}

    def set_progress(self, concept_id: int, progress: Progress | None) -> None:
        self.replaced.setdefault(concept_id, self.progress.get(concept_id))
        super().set_progress(concept_id, progress)


def _tried(ctx: Context, real: Enrolment) -> _Tried:
    parts = {name: _apart(getattr(real, name)) for name in ("upcoming", "diary", "drills")}
    tried = _Tried(**asdict(real) | parts)
    tried.changes = copy(real.changes)
    tried.cache.frontier = frontier(ctx, real)
    return tried


class Trial(Struct):
    ctx: Context
    events: list[Event] = []

    def add(self, events: Iterable[Event]) -> None:
        """Only answers, their corrections and drills, and only in the enrolments that are on trial."""
        for event in events:
            apply(self.ctx.learner, event)
            self.events.append(event)


@contextmanager
def trying(ctx: Context, enrolment_ids: Iterable[str]) -> Iterator[Trial]:
    real = ctx.learner.enrolments
    tried = {key: _tried(ctx, real[key]) for key in set(enrolment_ids)}
    learner = _apart(ctx.learner)
    learner.receipts = _apart(learner.receipts)
    learner.enrolments.update(tried)
    try:
        yield Trial(replace(ctx, learner=learner))
    finally:
        for key, enrolment in tried.items():
            for concept_id, progress in enrolment.replaced.items():
                if progress or concept_id in enrolment.progress:
                    real[key].set_progress(concept_id, progress)
                else:
                    real[key].cache.changed.append(concept_id)
