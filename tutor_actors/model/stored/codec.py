"""An event as one line of JSON behind its format: `[2,{"event":"Focused",...}]`. A course is written as its version."""

from collections.abc import Callable
from functools import reduce
from operator import or_
from typing import Any

from msgspec import DecodeError, convert, json

from tutor_actors.model.apply import HANDLERS
from tutor_actors.model.course import Course
from tutor_actors.model.events import Event
from tutor_actors.model.learner import Learner
from tutor_actors.model.stored import upgrades

FORMAT = 2
AnyEvent: Any = reduce(or_, HANDLERS)

_CURRENT = b"[%d," % FORMAT
_encode = json.Encoder(enc_hook=lambda course: course.version).encode


def encode_event(event: Event) -> bytes:
    return _encode((FORMAT, event))


def is_current(body: bytes) -> bool:
    return body.startswith(_CURRENT)


class EventReader:
    """`find_course` gives the course of a version. Whatever it raises reaches the caller of `read`."""

    def __init__(self, find_course: Callable[[str], Course]) -> None:
        self._decode = json.Decoder(tuple[int, AnyEvent], dec_hook=lambda _, version: find_course(version)).decode

    def read(self, body: bytes, learner: Learner) -> Event:
        """`learner` is as they were just before the event, which an older format may need."""
        event: Event
        if is_current(body):
            _, event = self._decode(body)
            return event
        stored_format, fields = json.decode(body, type=tuple[int, dict[str, Any]])
        if stored_format != 1:
            raise DecodeError(f"an event of format {stored_format} was written by a newer tutor-actors")
        upgraded: Event = convert(upgrades.from_format_1(fields, learner), AnyEvent, str_keys=True)
        return upgraded
