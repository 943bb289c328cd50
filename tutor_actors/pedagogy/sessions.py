"""Sessions, streaks, and the signs of tiring within a session."""

from collections.abc import Sequence
from typing import Literal

from tutor_actors.model.calendar import HOUR, MINUTE
from tutor_actors.model.domain import Domain
from tutor_actors.model.learner import Recent, Session
from tutor_actors.model.receipts import Level
from tutor_actors.pedagogy.turn import Turn

SESSION_GAP = 2 * HOUR
PAUSE = 15 * MINUTE  # a longer gap between answers is not active time
OVERLOAD = 45 * MINUTE


def is_live(turn: Turn) -> bool:
    session = turn.learner.session
    return session.number > turn.learner.closed_session and turn.age(session.last_at) <= SESSION_GAP


def is_overloaded(turn: Turn) -> bool:
    return turn.learner.session.active_seconds > OVERLOAD and is_live(turn)


def concepts_practised(turn: Turn, domain: Domain) -> int:
    return len(domain.session_marks) if domain.session == turn.learner.session.number and is_live(turn) else 0


def streak_days(turn: Turn) -> int:
    """Consecutive days with an answer, ending today or yesterday."""
    session = turn.learner.session
    return session.streak_days if turn.day - session.day <= 1 else 0


def after_answer(turn: Turn, *, success: bool, initiated: bool | None) -> Session:
    """When the caller does not say who began a session, it was the learner unless a nudge had just arrived."""
    learner, now = turn.learner, turn.now
    last = learner.session
    day = last.day if turn.is_today(last.day) else turn.day
    streak, since = last.streak_days, last.streak_since
    if day != last.day:
        streak, since = (streak + 1, since) if day == last.day + 1 else (1, now)
    if is_live(turn):
        gap = now - last.last_at
        active = last.active_seconds + (gap if 0 < gap <= PAUSE else 0)
        return Session(
            last.number, last.started_at, now, active, last.answers + 1, last.successes + success,
            last.initiated, day, streak, since,
        )  # fmt: skip
    if initiated is None:
        initiated = turn.age(learner.mail.delivered_at) > SESSION_GAP
    number = max(last.number, learner.closed_session) + 1
    return Session(number, now, now, 0.0, 1, int(success), initiated, day, streak, since)


def engagement(success: bool, confidence: float | None) -> Literal["positive", "stable", "declining"]:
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
