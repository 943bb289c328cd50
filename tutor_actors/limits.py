"""Limits on requests: how large, how deep and how often."""

import re
from collections import OrderedDict
from collections.abc import Hashable
from math import ceil

MAX_BODY_BYTES = 2 * 1024 * 1024
MAX_DEPTH = 32
MAX_KEYS = 100_000

_STRINGS = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_AS_SQUARE = bytes.maketrans(b"{}", b"[]")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))


def too_deep(body: bytes) -> bool:
    if body.count(b"{") + body.count(b"[") <= MAX_DEPTH:
        return False
    brackets = _STRINGS.sub(b"", body).translate(_AS_SQUARE, _NOT_BRACKETS)
    for _ in range(MAX_DEPTH):
        brackets = brackets.replace(b"[]", b"")  # peels off the innermost level
    return b"[]" in brackets or brackets.count(b"[") > MAX_DEPTH


class RateLimit:
    """So many a minute for each key, counted from its first. A limit of 0 is none."""

    def __init__(self, per_minute: int) -> None:
        self.per_minute = per_minute
        self._windows: OrderedDict[Hashable, list[float]] = OrderedDict()  # start and count, oldest first

    def wait_seconds(self, key: Hashable, now: float) -> int:
        """0 if there is room."""
        window = self._windows.get(key)
        if window and window[1] >= self.per_minute and 0 <= now - window[0] < 60:
            return ceil(window[0] + 60 - now)
        return 0

    def take(self, key: Hashable, now: float) -> int:
        """Count one if there is room and return 0, or else the seconds to wait."""
        if not self.per_minute:
            return 0
        windows = self._windows
        window = windows.get(key)
        if window and 0 <= now - window[0] < 60:
            if window[1] >= self.per_minute:
                return ceil(window[0] + 60 - now)
            window[1] += 1
            return 0
        windows.pop(key, None)
        while windows and (len(windows) >= MAX_KEYS or now - next(iter(windows.values()))[0] >= 60):
            windows.popitem(last=False)
        windows[key] = [now, 1]
        return 0

    def give_back(self, key: Hashable) -> None:
        """For limits on failures, which are counted before the outcome is known so that a burst cannot pass."""
        if window := self._windows.get(key):
            window[1] = max(0, window[1] - 1)
