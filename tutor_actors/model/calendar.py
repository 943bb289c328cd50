"""The learner's day, and times as callers read them."""

from datetime import UTC, date, datetime, time
from functools import cache, lru_cache
from math import inf
from zoneinfo import ZoneInfo

MINUTE = 60.0
HOUR = 3_600.0
DAY = 86_400.0
DAY_TURNS_AT = 4  # o'clock: a late evening belongs to the day that it began in

zone = cache(ZoneInfo)


@lru_cache(maxsize=1_024)
def _day_of_minute(minute: float, timezone: str) -> int:
    local = datetime.fromtimestamp(minute * MINUTE, zone(timezone))
    return local.toordinal() - (local.hour < DAY_TURNS_AT)


def learner_day(at: float, timezone: str) -> int:
    """The day as a date ordinal."""
    return _day_of_minute(at // MINUTE, timezone)


def age(at: float, now: float) -> float:
    """Seconds since then. A time over a day ahead was stamped by a wrong clock, and counts as long past."""
    return now - at if at - now <= DAY else inf


def days_since(day: int, today: int) -> float:
    """Likewise for days. Tomorrow counts as today, so that a move west does not repeat a day."""
    return max(0, today - day) if day - today <= 1 else inf


def local_time(day: int, timezone: str, *, hour: int, minute: int = 0) -> float:
    """When the learner's clock shows that time on that date."""
    return datetime.combine(date.fromordinal(day), time(hour, minute), zone(timezone)).timestamp()


@lru_cache(maxsize=4_096)
def day_start(day: int, timezone: str) -> float:
    return local_time(day, timezone, hour=DAY_TURNS_AT)


def iso_time(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="seconds")[:-6] + "Z"


def iso_day(day: int) -> str:
    return date.fromordinal(day).isoformat()
