"""One learner's actor: it takes one message at a time, and for each it decides, appends, applies and replies.

A message is a decision function. An idle actor handles it in the caller's own task. Messages that arrive meanwhile
wait in the mailbox, which is drained by a task that exists only while there is mail.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from typing import Any, TypeVar

from msgspec import Struct

from tutor_actors.clock import Clock
from tutor_actors.errors import Refusal, TutorError, Unavailable
from tutor_actors.model import codec
from tutor_actors.model.apply import apply
from tutor_actors.model.calendar import learner_day
from tutor_actors.model.events import AlarmSet, Answered
from tutor_actors.model.learner import Learner
from tutor_actors.pedagogy import pipeline
from tutor_actors.pedagogy.rules import Rules
from tutor_actors.pedagogy.turn import Decision, Turn, Write
from tutor_actors.storage.accounts import new_id
from tutor_actors.storage.journal import Journal
from tutor_actors.storage.store import KEEP_ALARM, Append, Snapshot, Store

T = TypeVar("T")
log = logging.getLogger(__name__)

MAILBOX_LIMIT = 128
MAX_CONFLICTS = 50
# A snapshot is taken once the events since the last outweigh it. So its cost per event is the same for any graph,
# and waking reads at most twice its size, whatever the history.
MIN_SNAPSHOT_GAP_BYTES = 64_000
# The memory of a hot learner, for the supervisor's cap; bench/scale.py compares it with the real figure.
BASE_BYTES, CONCEPT_BYTES, SNAPSHOT_FACTOR = 8_000, 500, 2
_STALE = -1


class Stage(Struct):
    """What all actors share."""

    journal: Journal
    clock: Clock
    rules: Rules
    on_alarm: Callable[[float], None]
    on_resize: Callable[[int], None]


class LearnerGone(Refusal):
    def __init__(self) -> None:
        super().__init__("This account no longer exists. Sign in again.")


class SetAside(TutorError):
    def __init__(self) -> None:
        super().__init__(
            "This learner's history cannot be read, and was left untouched. "
            "Ask whoever runs the server to run `tutor-actors check`."
        )


class LearnerActor:
    __slots__ = (
        "_abandoned", "_epoch", "_mailbox", "_snapshot_bytes", "_stage", "_state", "_task", "_unsaved_bytes", "busy",
        "id", "size", "used_at",
    )  # fmt: skip

    def __init__(self, learner_id: str, stage: Stage) -> None:
        self.id, self._stage = learner_id, stage
        self.busy = self._abandoned = False
        self._task: asyncio.Task[None] | None = None
        self.used_at = 0.0
        self.size = 0
        self._mailbox: deque[tuple[Decision[Any], asyncio.Future[Any]]] | None = None
        self._state: Learner | None = None
        self._epoch = _STALE
        self._snapshot_bytes = self._unsaved_bytes = 0

    @property
    def waiting(self) -> int:
        return len(self._mailbox or ())

    async def ask(self, decide: Decision[T]) -> T:
        if self.busy:
            return await self._post(decide)
        self.busy = True
        try:
            return await self._handle(decide)
        except asyncio.CancelledError:
            self._mailbox = self._mailbox or deque()
            self._abandoned = True
            raise
        finally:
            if self._mailbox is None:
                self.busy = False
            else:
                self._task = asyncio.create_task(self._drain(self._mailbox))

    def _post(self, decide: Decision[T]) -> asyncio.Future[T]:
        if self.waiting >= MAILBOX_LIMIT:
            raise Unavailable("Busy: too many calls for this learner are waiting. Retry in a moment.")
        reply: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        if self._mailbox is None:
            self._mailbox = deque()
        self._mailbox.append((decide, reply))
        return reply

    async def _drain(self, mailbox: deque[tuple[Decision[Any], asyncio.Future[Any]]]) -> None:
        try:
            if self._abandoned:  # a cancelled caller's write goes on without it, and nothing may overtake that
                await self._stage.journal.settle()
            while mailbox:
                decide, reply = mailbox.popleft()
                try:
                    result = await self._handle(decide)
                except Exception as error:
                    if not reply.done():
                        reply.set_exception(error)
                else:
                    if not reply.done():
                        reply.set_result(result)
        finally:
            self._task = self._mailbox = None
            self.busy = self._abandoned = False

    async def _handle(self, decide: Decision[T]) -> T:
        for _ in range(MAX_CONFLICTS):
            state, epoch = self._state, self._stage.journal.epoch()
            if state is None or epoch != self._epoch:
                state = await self._catch_up(epoch)
            outcome = self._guarded(decide, self._turn(state))
            if not isinstance(outcome, Write):
                return outcome
            if not outcome.events or await self._commit(state, outcome):
                return self._guarded(outcome.reply)
        raise Unavailable("Busy: another process keeps writing for this learner. Retry in a moment.")

    def _turn(self, state: Learner) -> Turn:
        now = self.used_at = self._stage.clock.now()
        return Turn(state, now, learner_day(now, state.profile.timezone), self._stage.rules, new_id)

    def _guarded(self, step: Callable[..., T], *arguments: Any) -> T:
        """A crash may have left memory half changed, so the next message rebuilds it from the journal."""
        try:
            return step(*arguments)
        except TutorError:
            raise
        except Exception:
            self.drop()
            raise

    async def _commit(self, state: Learner, write: Write[Any]) -> bool:
        stage, bodies, alarm = self._stage, [], KEEP_ALARM
        for event in write.events:
            bodies.append(codec.encode_event(event))
            if type(event) is AlarmSet:
                alarm = event.alarm  # type: ignore[assignment]
        # Until the store says otherwise, the journal may hold something that memory does not.
        epoch, self._epoch = self._epoch, _STALE
        if not await stage.journal.write(Append(self.id, state.seq + 1, bodies, alarm)):
            return False
        self._epoch = epoch
        for event in write.events:
            self._guarded(apply, state, event)
        self._unsaved_bytes += sum(map(len, bodies))
        if self._unsaved_bytes > MIN_SNAPSHOT_GAP_BYTES and self._unsaved_bytes > self._snapshot_bytes:
            self.save()
        elif type(write.events[0]) is not Answered or (not self._snapshot_bytes and state.seq % 8 == 0):
            self._resize()
        if alarm is not None and alarm != KEEP_ALARM:
            stage.on_alarm(alarm)
        return True

    async def _catch_up(self, epoch: int) -> Learner:
        """The state, with all that other processes had written by that epoch."""
        journal = self._stage.journal
        state, page = self._state, None
        if state is None:
            state, page = await self._load()
        replayed = self._state is None
        while True:
            page = await journal.tail((self.id, state.seq)) if page is None else page
            if page is None:  # erased, or the database has gone back in time
                self.drop()
                return await self._catch_up(epoch)
            self._replay(state, page)
            replayed = replayed or bool(page)
            if len(page) < Store.PAGE:
                break
            page = None
        self._state, self._epoch = state, epoch
        if replayed:
            self._resize()
        return state

    async def _load(self) -> tuple[Learner, list[bytes] | None]:
        loaded = await self._stage.journal.load(self.id)
        if loaded is None:
            raise LearnerGone
        self._snapshot_bytes = self._unsaved_bytes = 0
        if loaded.snapshot is None:
            return Learner(self.id, loaded.created_at), loaded.events
        if state := codec.decode_snapshot(loaded.snapshot):
            self._snapshot_bytes = len(loaded.snapshot)
            return state, loaded.events
        log.warning("The snapshot of learner %s is damaged or outdated: rebuilding it from the journal", self.id)
        return Learner(self.id, loaded.created_at), None

    def _replay(self, state: Learner, page: list[bytes]) -> None:
        try:
            for body in page:
                apply(state, codec.decode_event(body))
                self._unsaved_bytes += len(body)
        except Exception as error:
            log.error("Learner %s is set aside at event %d: %s", self.id, state.seq + 1, type(error).__name__)
            self.drop()
            raise SetAside from error

    def _resize(self) -> None:
        size = 0
        if state := self._state:
            domains = (*state.domains.values(), *state.deleted.values())
            concepts = sum([len(domain.concepts) + len(domain.dormant) for domain in domains])
            stored = self._snapshot_bytes or min(self._unsaved_bytes, MIN_SNAPSHOT_GAP_BYTES // 2)
            size = BASE_BYTES + CONCEPT_BYTES * concepts + SNAPSHOT_FACTOR * stored
        change, self.size = size - self.size, size
        if change:
            self._stage.on_resize(change)

    def save(self, *, thrifty: bool = False) -> None:
        """Write a snapshot behind. Losing it costs only a longer replay, so a `thrifty` save leaves a few events."""
        if self._state is not None and self._unsaved_bytes > thrifty * self._snapshot_bytes // 4:
            body = codec.encode_snapshot(self._state)
            self._snapshot_bytes, self._unsaved_bytes = len(body), 0
            self._stage.journal.write(Snapshot(self.id, self._state.seq, body)).add_done_callback(_note_failure)
            self._resize()

    def leave(self, *, thrifty: bool) -> None:
        """Write behind what only memory holds, and let go of it."""
        self.save(thrifty=thrifty)
        if self._state and (events := pipeline.unsaved(self._turn(self._state))):
            append = Append(self.id, self._state.seq + 1, [codec.encode_event(event) for event in events])
            self._stage.journal.write_behind(append).add_done_callback(_note_failure)
        self.drop()

    def drop(self) -> None:
        self._state = None
        self._resize()


def _note_failure(written: asyncio.Future[bool]) -> None:
    if not written.cancelled() and (error := written.exception()):
        log.warning("A snapshot or a held activity was not written: %s", error)
