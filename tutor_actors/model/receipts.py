"""The receipts of a learner's last answers, by attempt or drill id, so that a repeated call is told the same.

Few are ever read. They are kept packed, under short digests of their ids, and all but the newest are compressed.
"""

import zlib
from hashlib import blake2s

from msgspec import Struct, msgpack

from tutor_actors.model.records import Feedback

KEEP = 100
LOOSE = 20  # so many are compressed at a time
DIGEST_BYTES = 8


class Receipt(Struct, frozen=True, array_like=True, gc=False):
    enrolment: str
    concept: int
    success: bool
    feedback: Feedback


_pack, _unpack = msgpack.Encoder().encode, msgpack.Decoder(Receipt | None).decode


def _digest(key: str) -> bytes:
    return blake2s(key.encode(), digest_size=DIGEST_BYTES).digest()


class Receipts(Struct, array_like=True):
    digests: bytes = b""  # oldest first, like the receipts
    compressed: bytes = b""
    newest: list[bytes] = []

    def __contains__(self, key: str) -> bool:
        return _digest(key) in self.digests

    def __getitem__(self, key: str) -> Receipt | None:
        """`None` if the answer was undone."""
        receipt: Receipt | None = _unpack(self._every()[self._place(key)])
        return receipt

    def get(self, key: str) -> Receipt | None:
        """Also `None` if there is none."""
        return self[key] if key in self else None  # noqa: SIM401

    def __setitem__(self, key: str, receipt: Receipt) -> None:
        self.digests = (self.digests + _digest(key))[-KEEP * DIGEST_BYTES :]
        self.newest.append(_pack(receipt))
        if len(self.newest) >= LOOSE:
            self._compress(self._every())

    def void(self, key: str) -> None:
        every = self._every()
        every[self._place(key)] = _pack(None)
        self._compress(every)

    def _every(self) -> list[bytes]:
        older = msgpack.decode(zlib.decompress(self.compressed), type=list[bytes]) if self.compressed else []
        return older + self.newest

    def _compress(self, every: list[bytes]) -> None:
        self.compressed, self.newest = zlib.compress(_pack(every[-KEEP:]), 1), []

    def _place(self, key: str) -> int:
        """Counted from the end."""
        return (self.digests.rindex(_digest(key)) - len(self.digests)) // DIGEST_BYTES
