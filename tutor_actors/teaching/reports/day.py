"""The learner's daily goal, how much of it is done, and the retention that their time allows."""

from msgspec import Struct

from tutor_actors.model.calendar import MINUTE
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.scheduling import cards, daily_goal


class Day(Struct, frozen=True, gc=False):
    goal: int
    done: int
    in_minutes: bool  # or else both are in answers


def so_far(ctx: Context) -> Day:
    tally, minutes = daily_goal.today(ctx), ctx.learner.profile.daily_minutes
    if minutes:
        return Day(minutes, int(tally.active_seconds // MINUTE), in_minutes=True)
    return Day(daily_goal.answers(ctx), tally.answers, in_minutes=False)


def is_over(ctx: Context) -> bool:
    return not daily_goal.left(ctx)


def retention(ctx: Context, enrolment: Enrolment) -> float | None:
    """At which the course's reviews now fall due, unless it uses SM-2."""
    return cards.retention(ctx, enrolment) if enrolment.scheduler == "fsrs" else None
