"""The times at which a learner is willing to be nudged."""

from collections.abc import Iterator
from datetime import date

from tutor_actors.model.calendar import learner_day, local_time
from tutor_actors.model.records import Profile

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


def _spans(profile: Profile, day: int) -> Iterator[tuple[float, float]]:
    """The windows that begin on that date."""

    def moment(on: int, clock: str) -> float:
        return local_time(on, profile.timezone, hour=int(clock[:2]), minute=int(clock[3:]))

    for window in profile.preferred_windows:
        if window.day in ("daily", WEEKDAYS[date.fromordinal(day).weekday()]):
            yield moment(day, window.start), moment(day + (window.end <= window.start), window.end)


def next_opening(profile: Profile, at: float) -> float:
    """`at`, if it is in a window or there are none, or else when the next one begins."""
    if not profile.preferred_windows:
        return at
    today = learner_day(at, profile.timezone)
    return min(
        max(start, at) for day in range(today - 1, today + 16) for start, end in _spans(profile, day) if end > at
    )


def slot(profile: Profile, day: int, hour: int, *, or_earlier: bool) -> float | None:
    """When a daily nudge is due: at its hour, or in a later window of that day, or else perhaps an earlier one."""
    usual = local_time(day, profile.timezone, hour=hour)
    at = next_opening(profile, usual)
    if at == usual or learner_day(at, profile.timezone) == day:
        return at
    starts = [start for start, _ in _spans(profile, day) if learner_day(start, profile.timezone) == day]
    return max(starts) if starts and or_earlier else None
