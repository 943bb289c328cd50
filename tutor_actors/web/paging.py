"""Long lists a page at a time."""

from urllib.parse import urlencode

from starlette.requests import Request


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
