"""A learner's answers on one concept, read backwards from their journal.

Only the first bytes of each event are fetched, which say what it is about. A first look covers one window of events,
so it costs the same after any history.
"""

import asyncio
import re
from collections.abc import Sequence

from msgspec import Struct

from tutor_actors.errors import SetAside
from tutor_actors.history import BESIDE_CALLS
from tutor_actors.model import events as ev
from tutor_actors.model.course import EMPTY
from tutor_actors.model.learner import Learner
from tutor_actors.model.records import Concept
from tutor_actors.model.stored.codec import EventReader
from tutor_actors.storage.store import Row, Store

WINDOW, HEAD_BYTES, A_PAGE = 1_000, 200, 20
_KIND = re.compile(rb'\[\d+,\{"event":"(Answered|Probed|AnswerUndone|MarkOverruled)"')
_reader = EventReader(lambda _: EMPTY)  # no answer names a course, or needs the learner as they then were


class PastAnswer(Struct, frozen=True):
    at: float
    success: bool
    question: str
    answer: str
    key: str


class Page(Struct):
    answers: list[PastAnswer] = []
    older: int = 0  # the event to go on from, unless the journal's start was reached


def _event(body: bytes) -> ev.Event:
    try:
        return _reader.read(body, Learner("", 0))
    except (ValueError, LookupError, TypeError) as error:
        raise SetAside from error


async def _disputed(store: Store, learner: str, heads: Sequence[Row]) -> set[str]:
    """The drills whose marks those events dispute."""
    bodies = await store.events_at(learner, [seq for seq, head in heads if b'{"event":"MarkDisputed"' in head])
    return {event.dispute.drill_id for _, body in bodies if isinstance(event := _event(body), ev.MarkDisputed)}


def _read(body: bytes, enrolment: str, concept: Concept, disputed: set[str]) -> PastAnswer | None:
    event = _event(body)
    assert isinstance(event, ev.Answered | ev.Probed)
    if (event.answer.id if isinstance(event, ev.Answered) else event.drill_id) in disputed:
        return None
    if isinstance(event, ev.Answered):
        about, success, words = event.concept, event.answer.success, event.answer.words
    else:
        about, success, words = event.probe.concept, event.success, event.words
    if (event.enrolment, about) != (enrolment, concept.id):
        return None
    question, answer = (words.question, words.answer) if words else ("", "")
    return PastAnswer(event.at, success, question, answer, event.feedback.marking.key if event.feedback.marking else "")


async def on_concept(
    store: Store, learner: str, enrolment: str, concept: Concept, *, until: int, thorough: bool
) -> Page:
    """Newest first, without those taken back or disputed. If `thorough`, it goes on until it has a page of them."""
    # The second spelling is that of format 1.
    ours = re.compile(rb'"%b",(?:"concept":)?%d,' % (re.escape(enrolment.encode()), concept.id))
    page, taken_back = Page(older=until), 0
    later = await store.event_heads(learner, after=until, until=until + WINDOW, length=HEAD_BYTES)
    disputed = await _disputed(store, learner, later)  # a dispute may come some answers after its own
    while page.older:
        after, wanted = max(0, page.older - WINDOW), []
        heads = await store.event_heads(learner, after=after, until=page.older, length=HEAD_BYTES)
        disputed |= await _disputed(store, learner, heads)
        for seq, head in heads:
            if not (kind := _KIND.match(head)):
                continue
            if kind[1] in (b"AnswerUndone", b"MarkOverruled"):
                taken_back = seq
            elif taken_back:
                taken_back = 0
            elif kind[1] == b"Probed" or ours.search(head):
                wanted.append(seq)
        for start in range(0, len(wanted), 2 * A_PAGE):
            for seq, body in await store.events_at(learner, wanted[start : start + 2 * A_PAGE]):
                if answer := _read(body, enrolment, concept, disputed):
                    if len(page.answers) == A_PAGE:
                        return Page(page.answers, seq)
                    page.answers.append(answer)
        if not thorough:
            return Page(page.answers, taken_back or after)
        page.older = after
        await asyncio.sleep(BESIDE_CALLS)
    return page
