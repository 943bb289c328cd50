"""The receipts of a learner's last answers, by attempt or drill id.

They are kept packed, under short digests of their ids. As objects they would be a third of a hot learner.
"""

from hashlib import blake2s
from typing import Literal

from msgspec import Struct, msgpack

Level = Literal["none", "moderate", "high"]
KEEP = 100
DIGEST_BYTES = 8


class Marking(Struct, frozen=True, array_like=True, gc=False):
    """The part of a receipt that only drills have."""

    answer_digest: int
    key: str
    rung: int
    clean: bool
    by_server: bool
    accents_only: bool = False
    probe: bool = False
    placed: int = 0


class Receipt(Struct, frozen=True, array_like=True, gc=False):
    """What a caller was told of an answer, kept to tell a repeat of the call the same."""

    domain: str
    concept: int
    success: bool
    mastered: bool
    p: float
    predicted: float
    review_in_hours: float
    engagement: Literal["positive", "stable", "declining"] = "stable"
    fatigue: Level = "none"
    frustration: Level = "none"
    unlocked: tuple[int, ...] = ()
    revoked: bool = False
    calibration_delta: float | None = None
    marking: Marking | None = None


_pack, _unpack = msgpack.Encoder().encode, msgpack.Decoder(Receipt | None).decode


def _digest(key: str) -> bytes:
    return blake2s(key.encode(), digest_size=DIGEST_BYTES).digest()


class Receipts(Struct, array_like=True):
    digests: bytes = b""  # oldest first, like `packed`
    packed: list[bytes] = []

    def __contains__(self, key: str) -> bool:
        return _digest(key) in self.digests

    def __getitem__(self, key: str) -> Receipt | None:
        """`None` if the answer was undone."""
        receipt: Receipt | None = _unpack(self.packed[self.digests.rindex(_digest(key)) // DIGEST_BYTES])
        return receipt

    def __setitem__(self, key: str, receipt: Receipt) -> None:
        self.digests = (self.digests + _digest(key))[-KEEP * DIGEST_BYTES :]
        self.packed.append(_pack(receipt))
        del self.packed[:-KEEP]

    def void_last(self) -> None:
        self.packed[-1] = _pack(None)
