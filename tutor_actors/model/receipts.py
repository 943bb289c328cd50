"""The receipts of a learner's last answers, by attempt or drill id.

They are lines of one string, `id <tab> receipt` in JSON, which has neither character inside it. As objects they
would be a third of a hot learner.
"""

from typing import Literal

from msgspec import Struct, json

Level = Literal["none", "moderate", "high"]
KEEP = 100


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


_encode, _decode = json.Encoder().encode, json.Decoder(Receipt | None).decode


def _opening(key: str) -> bytes:
    return b"\n%b\t" % _encode(key)


class Receipts(Struct, array_like=True, gc=False):
    lines: bytes = b""
    count: int = 0

    def __contains__(self, key: str) -> bool:
        return _opening(key) in self.lines

    def __getitem__(self, key: str) -> Receipt | None:
        """`None` if the answer was undone."""
        receipt: Receipt | None = _decode(self.lines.rpartition(_opening(key))[2].partition(b"\n")[0])
        return receipt

    def __setitem__(self, key: str, receipt: Receipt | None) -> None:
        start = self.lines.index(b"\n", 1) if self.count == KEEP else 0
        self.lines, self.count = self.lines[start:] + _opening(key) + _encode(receipt), self.count + (not start)

    def void_last(self) -> None:
        self.lines = self.lines[: self.lines.rindex(b"\t") + 1] + _encode(None)
