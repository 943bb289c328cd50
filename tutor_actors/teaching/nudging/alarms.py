"""Setting a learner's one alarm."""

from tutor_actors.model.calendar import DAY, MINUTE
from tutor_actors.model.events import AlarmSet
from tutor_actors.teaching.context import Context


def set_to(ctx: Context, at: float | None) -> AlarmSet:
    """Never over a day ahead, so that the supervisor can tell one that a wrong clock has set."""
    return AlarmSet(ctx.now, None if at is None else min(at, ctx.now + DAY))


def wake_by(ctx: Context, at: float) -> list[AlarmSet]:
    alarm = ctx.learner.outbox.alarm
    return [set_to(ctx, at)] if alarm is None or at < alarm else []


def look_soon(ctx: Context) -> list[AlarmSet]:
    """After something that may raise a metacognitive alert. The delay keeps its nudge out of the session."""
    return wake_by(ctx, ctx.now + 30 * MINUTE) if ctx.learner.profile.webhook else []
