"""Beginning and ending a session of study."""

from typing import Literal

from msgspec import Struct

from tutor_actors.actions import lookup
from tutor_actors.actions.change import Change
from tutor_actors.actions.courses import editing
from tutor_actors.actions.courses.goals import Purpose, purpose_events
from tutor_actors.actions.study import drills
from tutor_actors.model import events as ev
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.records import Drill, Intention, Scheduler
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.mastery import placement
from tutor_actors.teaching.names import nearest
from tutor_actors.teaching.reflection import sessions
from tutor_actors.teaching.reports import habits, standing, troubles
from tutor_actors.teaching.scheduling.activity import next_choice

Stage = Literal["research", "outline", "placement", "study", "done"]


class Started(Struct, frozen=True, kw_only=True):
    enrolment: Enrolment
    resumed: bool
    stage: Stage
    drill: Drill | None  # that awaits an answer
    similar: list[str]  # other courses that a new one may have been meant to be


class IfThen(Struct, frozen=True):
    """The learner's own plan for next time."""

    trigger: str
    action: str
    at: float | None = None


def _stage(ctx: Context, enrolment: Enrolment) -> Stage:
    if not enrolment.course.concepts:
        return "outline" if enrolment.course.notes else "research"
    if placement.is_under_way(ctx, enrolment):
        return "placement"
    done = standing.overview(ctx, enrolment).done and not any(troubles.active(ctx, enrolment))
    return "done" if done and not next_choice(ctx, enrolment) else "study"


def _started(ctx: Context, enrolment: Enrolment, *, resumed: bool) -> Started:
    others = [other.name for other in ctx.learner.active() if other is not enrolment]
    return Started(
        enrolment=enrolment,
        resumed=resumed,
        stage=_stage(ctx, enrolment),
        drill=drills.awaiting(ctx, enrolment),
        similar=[] if resumed else nearest(enrolment.name, others),
    )


def _close_the_last(ctx: Context) -> list[ev.Event]:
    """Starting after a pause, or after too long a session, begins a new one."""
    rested = ctx.age(ctx.learner.session.last_at) > ctx.rules.pause_seconds
    return [ev.SessionClosed(ctx.now)] if sessions.is_live(ctx) and (rested or sessions.is_overloaded(ctx)) else []


def resume(ctx: Context, enrolment: Enrolment, purpose: Purpose) -> Change[Started]:
    """An archived course becomes active again."""
    turning = [ev.Archived(ctx.now, enrolment.id, False)] if enrolment.archived else lookup.focus(ctx, enrolment)
    events = [*turning, *_close_the_last(ctx), *purpose_events(ctx, enrolment, purpose)]
    return Change(events, lambda: _started(ctx, enrolment, resumed=True))


def start(ctx: Context, name: str, purpose: Purpose, scheduler: Scheduler) -> Change[Started]:
    """Resume the course of that name, or else begin an empty guided one."""
    if known := lookup.by_name(ctx, name):
        return resume(ctx, known, purpose)
    creation = editing.create(ctx, editing.NewCourse(name, purpose=purpose, guided=True, scheduler=scheduler))
    events = [*creation.events, *_close_the_last(ctx)]
    return Change(events, lambda: _started(ctx, creation.result().enrolment, resumed=False))


def close(ctx: Context, enrolment: Enrolment, plan: IfThen | None = None) -> Change[habits.Recap]:
    learner, old = ctx.learner, ctx.learner.intention
    checked_in = learner.affects and ctx.age(learner.affects[-1].created_at) < ctx.age(learner.closed_at)
    events: list[ev.Event] = [ev.SessionClosed(ctx.now)] if sessions.is_live(ctx) or checked_in else []
    if plan:
        new = Intention(ctx.now, enrolment.id, plan.trigger.strip(), plan.action.strip(), plan.at)
        same = old and (old.trigger, old.action, old.scheduled_for) == (new.trigger, new.action, plan.at)
        if not (old and same and ctx.age(old.at) < ctx.rules.session_gap_seconds):
            events.append(ev.IntentionSet(ctx.now, new))
    return Change(events, lambda: habits.recap(ctx, enrolment))
