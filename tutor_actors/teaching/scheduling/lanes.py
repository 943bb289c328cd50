"""A sorted set of concepts, in which any one can be found again and moved."""

from bisect import bisect_left, insort
from collections.abc import Iterator

Key = tuple[float, float, int, int]  # two ranks, the concept's place in its course, and its id


class Lane:
    __slots__ = ("_by_id", "_keys")

    def __init__(self) -> None:
        self._keys: list[Key] = []
        self._by_id: dict[int, Key] = {}

    def __len__(self) -> int:
        return len(self._keys)

    def __iter__(self) -> Iterator[int]:
        """Concept ids, lowest ranks first."""
        for key in self._keys:
            yield key[3]

    def __contains__(self, concept_id: int) -> bool:
        return concept_id in self._by_id

    def add(self, key: Key) -> None:
        self._by_id[key[3]] = key
        insort(self._keys, key)

    def discard(self, concept_id: int) -> None:
        if key := self._by_id.pop(concept_id, None):
            del self._keys[bisect_left(self._keys, key)]

    def lowest(self) -> float:
        return self._keys[0][0]

    def count_below(self, first_rank: float) -> int:
        return bisect_left(self._keys, (first_rank,))
