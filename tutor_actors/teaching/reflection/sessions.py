"""Sessions, streaks, and the signs of tiring within a session."""

from collections.abc import Sequence

from tutor_actors.model.calendar import iso_day
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.learner import Recent
from tutor_actors.model.records import Engagement, Level, Session
from tutor_actors.teaching.context import Context


def is_live(ctx: Context) -> bool:
    session = ctx.learner.session
    return session.number > ctx.learner.closed_session and ctx.age(session.last_at) <= ctx.rules.session_gap_seconds


def label(ctx: Context, *, closing: bool = False) -> str:
    """Names the session for its check-ins. One that is `closing` is the last, even if it has just been closed."""
    learner = ctx.learner
    is_this = is_live(ctx) or (closing and ctx.age(learner.session.last_at) <= ctx.rules.session_gap_seconds)
    number = learner.session.number if is_this else max(learner.session.number, learner.closed_session) + 1
    return f"{number} on {iso_day(ctx.day_of(learner.session.started_at) if is_this else ctx.day)}"


def is_overloaded(ctx: Context) -> bool:
    return ctx.learner.session.active_seconds > ctx.rules.overload_seconds and is_live(ctx)


def concepts_practised(ctx: Context, enrolment: Enrolment) -> int:
    diary = enrolment.diary
    return len(diary.marks) if diary.session == ctx.learner.session.number and is_live(ctx) else 0


def streak_days(ctx: Context) -> int:
    """Consecutive days with an answer, ending today or yesterday."""
    session = ctx.learner.session
    return session.streak_days if ctx.day - session.day <= 1 else 0


def after_answer(ctx: Context, *, success: bool, initiated: bool | None) -> Session:
    """When the caller does not say who began a session, it was the learner unless a nudge had just arrived."""
    learner, now = ctx.learner, ctx.now
    last = learner.session
    day = last.day if ctx.is_today(last.day) else ctx.day
    streak, since = last.streak_days, last.streak_since
    if day != last.day:
        streak, since = (streak + 1, since) if day == last.day + 1 else (1, now)
    if is_live(ctx):
        gap = now - last.last_at
        active = last.active_seconds + (gap if 0 < gap <= ctx.rules.pause_seconds else 0)
    else:
        if initiated is None:
            initiated = ctx.age(learner.outbox.delivered_at) > ctx.rules.session_gap_seconds
        last, active = Session(max(last.number, learner.closed_session) + 1, started_at=now, initiated=initiated), 0.0
    return Session(
        number=last.number,
        started_at=last.started_at,
        last_at=now,
        active_seconds=active,
        answers=last.answers + 1,
        successes=last.successes + success,
        initiated=last.initiated,
        day=day,
        streak_days=streak,
        streak_since=since,
    )


def engagement(success: bool, confidence: float | None) -> Engagement:
    if confidence is None:
        return "stable"
    if success:
        return "positive" if confidence >= 0.8 else "stable"
    return "declining" if confidence < 0.3 else "stable"


def _success_rate_and_seconds(answers: Sequence[Recent]) -> tuple[float, float]:
    successes = seconds = timed = 0
    for answer in answers:
        successes += answer.success
        if answer.seconds is not None:
            seconds += answer.seconds
            timed += 1
    return successes / len(answers), seconds / timed if timed else 0.0


def fatigue(answers: Sequence[Recent]) -> Level:
    """The session's last five answers against up to five before them."""
    if len(answers) < 6:
        return "none"
    rate_before, seconds_before = _success_rate_and_seconds(answers[-10:-5])
    rate, seconds = _success_rate_and_seconds(answers[-5:])
    fall = rate_before - rate - 1e-9  # 0.8 − 0.6 is a hair over 0.2
    rise = seconds / seconds_before - 1 - 1e-9 if seconds_before else 0.0
    if fall > 0.2 and rise > 0.3:
        return "high"
    return "moderate" if fall > 0.1 or rise > 0.2 else "none"


def frustration(answers: Sequence[Recent]) -> Level:
    if len(answers) < 3 or answers[-1].success:
        return "none"
    failures = unsure = 0
    for answer in reversed(answers[-5:]):
        if answer.success:
            break
        failures += 1
        unsure += answer.confidence is not None and answer.confidence < 0.3
    if failures >= 3 and unsure >= 2:
        return "high"
    return "moderate" if failures >= 2 and unsure else "none"
