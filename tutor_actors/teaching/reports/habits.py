"""When and how a learner has studied lately."""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from tutor_actors.model.calendar import DAY, MINUTE
from tutor_actors.model.enrolment import FAILED, WON, Enrolment
from tutor_actors.model.records import Tally
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.reports import reviews, standing
from tutor_actors.teaching.scheduling import daily_goal

USUAL_MINUTES, USUAL_SESSIONS = 30, 3  # as in Tutor MCP, until the learner has sessions of their own


class PastAnswer(Struct, frozen=True, gc=False):
    at: float
    concept: str
    success: bool
    notes: str


class Recap(Struct, frozen=True, kw_only=True):
    """Of the latest session in one course."""

    practised: list[str]
    wins: list[str]
    struggles: list[str]  # both failed and passed
    next_review: reviews.Review | None
    needs_intention: bool


def last_answers(ctx: Context, enrolments: Iterable[Enrolment]) -> list[PastAnswer]:
    """Five, newest first. The notes on a concept that is locked again are left out with the rest of its content."""
    by_id, found = {enrolment.id: enrolment for enrolment in enrolments}, []
    for answer in reversed(ctx.learner.recent):
        if (enrolment := by_id.get(answer.enrolment)) and (concept := enrolment.course.concepts.get(answer.concept)):
            notes = "" if standing.is_locked(ctx, enrolment, concept) else answer.notes
            found.append(PastAnswer(answer.at, concept.name, answer.success, notes))
    return found[:5]


def answers_today(ctx: Context, tallies: Sequence[Tally]) -> int:
    return daily_goal.todays(ctx, tallies).answers


def form(ctx: Context) -> Literal["positive", "stable", "declining"]:
    """How the last five answers went."""
    answers = ctx.learner.recent[-5:]
    rate = sum(answer.success for answer in answers) / len(answers) if len(answers) >= 3 else 0.5
    return "positive" if rate >= 0.8 else "declining" if rate < 0.4 else "stable"


def rhythm(ctx: Context) -> tuple[int, int]:
    """Minutes a session and sessions a week, over four weeks."""
    month = [tally for tally in ctx.learner.tallies if tally.day > ctx.day - 28]
    opened, active = sum(tally.sessions for tally in month), sum(tally.active_seconds for tally in month)
    weeks = min(4.0, max(1.0, (ctx.now - ctx.learner.created_at) / (7 * DAY)))
    minutes = max(1, round(active / opened / MINUTE)) if opened and active else USUAL_MINUTES
    return minutes, max(1, round(opened / weeks)) if opened else USUAL_SESSIONS


def recap(ctx: Context, enrolment: Enrolment) -> Recap:
    session, intention, concepts = ctx.learner.session, ctx.learner.intention, enrolment.course.concepts
    fresh = enrolment.diary.session == session.number and ctx.age(session.last_at) <= ctx.rules.session_gap_seconds
    marks = {concepts[key].name: mark for key, mark in enrolment.diary.marks.items() if fresh and key in concepts}
    return Recap(
        practised=list(marks),
        wins=[name for name, mark in marks.items() if mark & WON],
        struggles=[name for name, mark in marks.items() if mark == WON | FAILED],
        next_review=reviews.earliest(ctx, enrolment),
        needs_intention=intention is None or ctx.age(intention.at) > 7 * DAY,
    )
