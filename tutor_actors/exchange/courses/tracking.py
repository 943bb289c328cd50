"""How a caller follows the progress of reading a large file."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

T = TypeVar("T")


class Track(Protocol):
    def __call__(self, items: Iterable[T], count: int, label: str) -> Iterable[T]: ...


def untracked(items: Iterable[T], count: int, label: str) -> Iterable[T]:
    return items
