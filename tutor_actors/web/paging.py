"""Long lists a page at a time, and long work a slice at a time."""

import asyncio
from collections.abc import Iterator
from typing import TypeVar
from urllib.parse import urlencode

from starlette.requests import Request

from tutor_actors.actors.history import BESIDE_CALLS

T = TypeVar("T")


def whole_number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 10 else None


class Pager:
    """`?page=`, or the `key` given, counts from 0. A page past the end shows the last one."""

    def __init__(self, request: Request, total: int, size: int, *, key: str = "page", **kept: str) -> None:
        self.total, self.last = total, max(0, total - 1) // size
        self.page = min(self.last, whole_number(request.query_params.get(key, "")) or 0)
        self.start, self.stop = self.page * size, min(total, (self.page + 1) * size)
        self._key, self._kept = key, {name: value for name, value in kept.items() if value}

    def link(self, page: int) -> str:
        return "?" + urlencode({**self._kept, self._key: page})


async def in_slices(work: Iterator[T]) -> T:
    """Its last value. Other learners' calls go on between the earlier ones."""
    result = next(work)
    for result in work:  # noqa: B007
        await asyncio.sleep(BESIDE_CALLS)
    return result
