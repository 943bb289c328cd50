"""The next step of a guided course: the concept to teach and drill, or the drill that awaits an answer."""

from msgspec import Struct

from tutor_actors.actions import drills, lookup
from tutor_actors.actions.change import Change, giving
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.events import ProbePicked
from tutor_actors.model.progress import Progress
from tutor_actors.model.records import Concept, Drill, Reason
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.graph import notes
from tutor_actors.teaching.mastery import misconceptions, rotation
from tutor_actors.teaching.mastery.update import asks_first, rung_of
from tutor_actors.teaching.reflection import metacognition, sessions
from tutor_actors.teaching.reports import standing
from tutor_actors.teaching.scheduling import folding
from tutor_actors.teaching.scheduling.activity import next_activity


class Lesson(Struct, frozen=True, kw_only=True, gc=False):
    concept: Concept
    progress: Progress
    state: standing.State
    rung: int
    ask_first: bool
    checks_a_prerequisite: bool
    fold_in: list[Concept]
    notes: list[str]
    misconceptions: list[str]
    needs_a_break: bool
    mode: metacognition.Mode
    supply: rotation.Supply


class Step(Struct, frozen=True, gc=False):
    """With neither a lesson nor a drill, there is nothing to do for now."""

    overview: standing.Overview
    lesson: Lesson | None
    drill: Drill | None


def _lesson(ctx: Context, enrolment: Enrolment, concept: Concept, reason: Reason | None = None) -> Lesson:
    progress, state = ctx.progress(enrolment, concept.id), standing.state(ctx, enrolment, concept)
    return Lesson(
        concept=concept,
        rung=rung_of(concept, progress),
        progress=progress,
        state=state,
        ask_first=state == "new" and asks_first(ctx.rules, enrolment.pace),
        checks_a_prerequisite=reason == "prerequisite",
        fold_in=folding.nearly_due(ctx, enrolment, concept),
        notes=notes.readable(ctx, enrolment, about=concept.id),
        misconceptions=[known.label for known in misconceptions.active(ctx.rules, progress)],
        needs_a_break=sessions.is_overloaded(ctx),
        mode=metacognition.tutor_mode(ctx),
        supply=rotation.supply(ctx, enrolment, concept),
    )


def _step(ctx: Context, enrolment: Enrolment, wanted: Concept | None) -> Step:
    overview, drill = standing.overview(ctx, enrolment), drills.awaiting(ctx, enrolment)
    if drill and wanted:
        drill = next((each for each in drills.all_awaiting(ctx, enrolment) if each.concept == wanted.id), None)
    if drill:
        concept = enrolment.course.concepts[drill.concept]
        return Step(overview, None if drill.probe else _lesson(ctx, enrolment, concept), drill)
    if wanted is None and (activity := next_activity(ctx, enrolment)) and activity.choice.reason != "optional":
        return Step(overview, _lesson(ctx, enrolment, activity.concept, activity.choice.reason), None)
    return Step(overview, _lesson(ctx, enrolment, wanted) if wanted else None, None)


def peek(ctx: Context, enrolment: Enrolment) -> Step:
    return _step(ctx, enrolment, None)


def take(ctx: Context, enrolment: Enrolment, wanted: Concept | None = None) -> Change[Step | standing.Lock]:
    """Turn to the course, and leave any placement. If the learner wants a locked concept, the result is its lock."""
    if wanted and (lock := standing.lock(ctx, enrolment, wanted)):
        return giving(lock)
    events = lookup.focus(ctx, enrolment)
    if enrolment.drills.picked is not None and not drills.awaiting(ctx, enrolment):
        events.append(ProbePicked(ctx.now, enrolment.id, None))  # a lesson follows, so no probe may
    return Change(events, lambda: _step(ctx, enrolment, wanted))
