"""Queueing a nudge."""

from msgspec.structs import replace

from tutor_actors.actions.change import Change, giving
from tutor_actors.model.calendar import DAY
from tutor_actors.model.events import NudgeQueued
from tutor_actors.model.records import Nudge
from tutor_actors.refusals import Refused
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.nudging import alarms, rounds, windows

MAX_QUEUED = 50
CLOCK_SLACK_SECONDS = 300.0  # a caller's "now" is a little behind ours


def queue(
    ctx: Context, kind: str, text: str, *, due: float, expires: float | None, enrolment_id: str = "", priority: int = 0
) -> Change[Nudge]:
    """The same nudge is queued only once. By default it `expires` when its kind stops being useful."""
    outbox = ctx.learner.outbox
    if due < ctx.now - CLOCK_SLACK_SECONDS:
        raise Refused("due_in_the_past")
    if expires is None:
        expires = windows.next_opening(ctx.learner.profile, due) + rounds.USEFUL_FOR.get(kind, DAY)
    elif expires <= max(due, ctx.now):
        raise Refused("expires_too_soon")
    nudge = Nudge(outbox.last_id + 1, kind, due, expires, text.strip(), priority, enrolment_id)
    for known in (*outbox.waiting.values(), *outbox.delivered):
        if replace(known, id=nudge.id) == nudge:
            return giving(known)
    if sum(waiting.expires > ctx.now for waiting in outbox.waiting.values()) >= MAX_QUEUED:
        raise Refused("outbox_full", limit=MAX_QUEUED)
    return giving(nudge, [NudgeQueued(ctx.now, nudge), *alarms.wake_by(ctx, due)])
