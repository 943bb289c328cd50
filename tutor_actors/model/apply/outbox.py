"""Events that change the outbox."""

from msgspec.structs import replace

from tutor_actors.model import events as ev
from tutor_actors.model.apply import bounds
from tutor_actors.model.learner import Learner


def changed(learner: Learner, event: ev.Event) -> None:
    outbox = learner.outbox
    match event:
        case ev.NudgeQueued(nudge=nudge):
            outbox.waiting[nudge.id], outbox.last_id = nudge, nudge.id
        case ev.NudgeConsidered():
            outbox.composed[event.kind] = event.day
        case ev.NudgeEnded():
            nudge = outbox.waiting.pop(event.id)
            if event.ending == "sent":
                outbox.sent[nudge.kind], outbox.delivered_at = event.day, event.at
                outbox.delivered = outbox.delivered if nudge.automatic else [*outbox.delivered[-2:], nudge]
            elif not nudge.automatic or outbox.failures or event.ending == "rejected":
                outbox.lost = [*outbox.lost, (event.at, nudge.kind, event.ending)][-bounds.REPORTS :]
        case ev.OutboxHeld():
            outbox.held_until, outbox.failures = event.until, event.failures
        case ev.AlarmSet():
            outbox.alarm = event.alarm


def webhook_died(learner: Learner, event: ev.WebhookDied) -> None:
    learner.profile = replace(learner.profile, webhook="")
    learner.outbox.webhook_died_at = event.at
