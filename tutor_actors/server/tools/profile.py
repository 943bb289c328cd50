"""The learner's profile and availability."""

import re
from functools import cache
from typing import Annotated, Any, Literal
from zoneinfo import available_timezones

from msgspec.structs import asdict, replace
from pydantic import AfterValidator, BeforeValidator, Field

from tutor_actors.errors import Refusal
from tutor_actors.model.calendar import DAY, MINUTE, iso_time
from tutor_actors.model.events import ProfileSet
from tutor_actors.model.learner import Profile
from tutor_actors.model.mail import Window
from tutor_actors.nudges.webhook import parse_webhook
from tutor_actors.pedagogy import nudging
from tutor_actors.pedagogy.names import nearest
from tutor_actors.pedagogy.turn import Json, Turn, Write
from tutor_actors.pedagogy.windows import WEEKDAYS
from tutor_actors.server.tools.arguments import Arguments, Long, Paragraph, Share, Short, Strict
from tutor_actors.server.tools.registry import Outcome, tool
from tutor_actors.server.tools.results import carry_on, notices

MAX_WINDOWS = 28
USUAL_MINUTES, USUAL_SESSIONS = 30, 3  # as in v0.3, until the learner has sessions of their own
_TIME_OF_DAY = re.compile(r"(\d{1,2})(?:[:.h](\d\d)(?::00)?|h)? ?(am|pm)?", re.ASCII)
_TEXTS = ("device", "language", "objective", "affect_baseline")


@cache
def timezones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones() if name not in ("localtime", "Factory")}


def _timezone(text: str) -> str:
    if name := timezones().get(text.strip().lower().replace(" ", "_")):
        return name
    close = [name for key, name in timezones().items() if key.endswith("/" + text.strip().lower().replace(" ", "_"))]
    example = " or ".join(sorted(close) or nearest(text, timezones().values()) or ["Europe/Paris"])
    raise Refusal(f'timezone: "{text}" is not an IANA time zone. Send one such as {example}.')


def _time_of_day(text: str) -> str:
    if match := _TIME_OF_DAY.fullmatch(text.strip().lower()):
        hour, minute, half = int(match[1]), int(match[2] or 0), match[3]
        if minute < 60 and (1 <= hour <= 12 if half else hour * 60 + minute <= 24 * 60):
            return f"{hour % 12 + 12 * (half == 'pm') if half else hour % 24:02}:{minute:02}"
    raise ValueError("should be a time of day, such as 18:30")


def _day(text: Any) -> Any:
    word = text.strip().lower().rstrip(".") if isinstance(text, str) else ""
    return next((day for day in WEEKDAYS if len(word) >= 3 and day.startswith(word)), text)


class StudyWindow(Strict):
    day: Annotated[
        Literal["daily", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"],
        BeforeValidator(_day),
    ]
    start: Annotated[Short, AfterValidator(_time_of_day)] = Field(description="HH:MM")
    end: Annotated[Short, AfterValidator(_time_of_day)]


class ProfileChange(Arguments):
    language: Short = Field("", description="To teach in")
    objective: Long = ""
    timezone: Short = Field("", description="IANA name")
    webhook_url: Paragraph = Field("", description='A Discord webhook for reminders, or "off"')
    do_not_disturb: bool | None = None
    preferred_windows: list[StudyWindow] | None = Field(
        None, max_length=MAX_WINDOWS, description="When reminders may arrive; [] for any time"
    )
    device: Short = ""
    affect_baseline: Short = ""
    calibration_bias: float | None = Field(None, ge=-1, le=1)
    autonomy_score: Share | None = None


def _shown(profile: Profile) -> Json:
    fields = asdict(profile) | {"preferred_windows": [asdict(window) for window in profile.preferred_windows]}
    fields["webhook_set"] = bool(fields.pop("webhook"))
    return {name: value for name, value in fields.items() if value is not None and value != ""}


@tool("sets", flow="both")
def update_learner_profile(turn: Turn, args: ProfileChange) -> Outcome:
    """Save what the learner tells you of their language, goal, time zone and reminders. Other fields stay."""
    given: Json = {name: text for name in _TEXTS if (text := getattr(args, name).strip())}
    for name in ("do_not_disturb", "calibration_bias", "autonomy_score"):
        if getattr(args, name) is not None:
            given[name] = getattr(args, name)
    if args.timezone.strip():
        given["timezone"] = _timezone(args.timezone)
    if url := args.webhook_url.strip():
        given["webhook"] = "" if url.lower() == "off" else parse_webhook(url)
    if args.preferred_windows is not None:
        given["preferred_windows"] = tuple(Window(w.day, w.start, w.end) for w in args.preferred_windows)
    old = turn.learner.profile
    new = replace(old, **given)
    result = {"updated": True, "fields_changed": len(given), "profile": _shown(new), "next": carry_on(turn)}
    acknowledged = "webhook" in given and turn.learner.mail.webhook_died_at is not None
    if new == old and not acknowledged:
        return result
    alarm = nudging.wake_by(turn, turn.now) if new.webhook else []
    return Write([ProfileSet(turn.now, new, "webhook" in given), *alarm], lambda: result)


@tool("reads")
def get_availability_model(turn: Turn, args: Arguments) -> Outcome:
    """When the learner studies and may be reminded. Change it with update_learner_profile."""
    learner = turn.learner
    profile, session = learner.profile, learner.session
    month = [tally for tally in learner.tallies if tally.day > turn.day - 28]
    opened, active = sum(tally.sessions for tally in month), sum(tally.active_seconds for tally in month)
    weeks = min(4.0, max(1.0, (turn.now - learner.created_at) / (7 * DAY)))
    return {
        "preferred_windows": [asdict(window) for window in profile.preferred_windows],
        "avg_session_duration_minutes": max(1, round(active / opened / MINUTE)) if opened and active else USUAL_MINUTES,
        "sessions_per_week": max(1, round(opened / weeks)) if opened else USUAL_SESSIONS,
        "do_not_disturb": profile.do_not_disturb,
        "timezone": profile.timezone,
        "webhook_set": bool(profile.webhook),
        "last_active": iso_time(session.last_at) if session.last_at else "",
        **notices(turn),
        "next": carry_on(turn),
    }
