"""Events and snapshots as bytes. Both are JSON behind a version."""

import zlib

from msgspec import DecodeError, json

from tutor_actors.model.events import AnyEvent, Event
from tutor_actors.model.learner import Learner

EVENT_VERSION = 1
SNAPSHOT_VERSION = 2  # raise it whenever state changes shape or meaning: old snapshots are then rebuilt

_encode = json.Encoder().encode
_decode_event = json.Decoder(tuple[int, AnyEvent]).decode
_decode_learner = json.Decoder(Learner).decode


def encode_event(event: Event) -> bytes:
    return _encode((EVENT_VERSION, event))


def decode_event(body: bytes) -> Event:
    version, event = _decode_event(body)
    if version > EVENT_VERSION:
        raise DecodeError(f"an event of version {version} was written by a newer tutor-actors")
    return event


def _header(state: bytes) -> bytes:
    return b"%d %08x" % (SNAPSHOT_VERSION, zlib.crc32(state))


def encode_snapshot(learner: Learner) -> bytes:
    state = _encode(learner)
    return _header(state) + b"\n" + state


def is_outdated(snapshot: bytes) -> bool:
    return snapshot.startswith(tuple(b"%d " % version for version in range(1, SNAPSHOT_VERSION)))


def decode_snapshot(body: bytes) -> Learner | None:
    """`None` if it is damaged or of another version. The journal then rebuilds it."""
    header, _, state = body.partition(b"\n")
    try:
        return _decode_learner(state) if header == _header(state) else None
    except DecodeError:
        return None
