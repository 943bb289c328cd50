"""The receipts of a learner's last answers, by attempt or drill id, so that a repeated call is told the same.

They are kept packed, under short digests of their ids. As objects they would be a third of a hot learner.
"""

from hashlib import blake2s

from msgspec import Struct, msgpack

from tutor_actors.model.records import Feedback

KEEP = 100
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
    digests: bytes = b""  # oldest first, like `packed`
    packed: list[bytes] = []

    def __contains__(self, key: str) -> bool:
        return _digest(key) in self.digests

    def __getitem__(self, key: str) -> Receipt | None:
        """`None` if the answer was undone."""
        receipt: Receipt | None = _unpack(self.packed[self._place(key)])
        return receipt

    def __setitem__(self, key: str, receipt: Receipt) -> None:
        self.digests = (self.digests + _digest(key))[-KEEP * DIGEST_BYTES :]
        self.packed.append(_pack(receipt))
        del self.packed[:-KEEP]

    def void_last(self) -> None:
        self.packed[-1] = _pack(None)

    def void(self, key: str) -> None:
        self.packed[self._place(key)] = _pack(None)

    def _place(self, key: str) -> int:
        return self.digests.rindex(_digest(key)) // DIGEST_BYTES
