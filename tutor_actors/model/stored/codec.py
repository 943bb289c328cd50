"""An event as one line of JSON behind its format: `[3,{"event":"Focused",...}]`. A course is written as its version."""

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

FORMAT = 3
AnyEvent: Any = reduce(or_, HANDLERS)

_CURRENT = b"[%d," % FORMAT
_encode = json.Encoder(enc_hook=lambda course: course.version).encode


def encode_event(event: Event) -> bytes:
    return _encode((FORMAT, event))


def holds_its_course(body: bytes) -> bool:
    """In format 1, a change to a course was in the journal and nowhere else."""
    return body[1:2] == b"1"


class EventReader:
    """`find_course` gives the course of a version. Whatever it raises reaches the caller of `read`."""

    def __init__(self, find_course: Callable[[str], Course]) -> None:
        self._decode = json.Decoder(tuple[int, AnyEvent], dec_hook=self._course).decode
        self._find_course = find_course

    def _course(self, _: type, version: str | Course) -> Course:
        return version if isinstance(version, Course) else self._find_course(version)

    def read(self, body: bytes, learner: Learner) -> Event:
        """`learner` is as they were just before the event, which an older format may need."""
        if body.startswith(_CURRENT):
            event: Event = self._decode(body)[1]
            return event
        stored_format, fields = json.decode(body, type=tuple[int, dict[str, Any]])
        if not 1 <= stored_format <= FORMAT:
            raise DecodeError(f"an event of format {stored_format} was written by a newer tutor-actors")
        for upgrade in upgrades.STEPS[stored_format - 1 :]:
            fields = upgrade(fields, learner)
        upgraded: Event = convert(fields, AnyEvent, str_keys=True, dec_hook=self._course)
        return upgraded
