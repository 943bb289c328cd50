"""Giving a learner a teacher's course, and moving them to its next version."""

from typing import Literal

from msgspec import Struct

from tutor_actors.actions import courses, lookup
from tutor_actors.actions.change import Change, giving
from tutor_actors.actions.goals import Purpose, purpose_events
from tutor_actors.model import events as ev
from tutor_actors.model.course import SLICE, Course
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.names import fold
from tutor_actors.model.records import Assignment, Edit, ProgressRecord
from tutor_actors.teaching import terms
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.graph.gate import Gate
from tutor_actors.teaching.graph.syllabus import Syllabus
from tutor_actors.teaching.graph.versions import version_for
from tutor_actors.teaching.mastery.review_logs import progress_from


class Difference(Struct, frozen=True):
    """Between a learner's course and its next version, by the names of concepts."""

    added: list[str] = []
    removed: list[str] = []
    renamed: list[str] = []
    changed: list[str] = []
    relocked: list[str] = []
    notes_replaced: bool = False


class Given(Struct, frozen=True):
    outcome: Literal["assigned", "updated", "up_to_date", "already_there", "not_guided", "would_remove"]
    difference: Difference = Difference()
    with_history: int = 0  # concepts whose progress came from a review log
    displaced: bool = False  # the learner's own course of that name was archived
    lacking: dict[str, list[str]] = {}  # what their course had, and the file has not


def _difference(ctx: Context, enrolment: Enrolment, course: Course) -> Difference:
    old, gate = enrolment.course, Gate(enrolment.progress, ctx.rules)
    kept = [(old.concepts[key], new) for key, new in course.concepts.items() if key in old.concepts]
    return Difference(
        **course.changes_from(old),
        relocked=[new.name for was, new in kept if gate.is_locked(new) and not gate.is_locked(was)],
        notes_replaced=old.notes != course.notes,
    )


def _history(
    ctx: Context, enrolment: Enrolment, syllabus: Syllabus, course: Course
) -> list[tuple[int, ProgressRecord]]:
    """What a learner did here counts for more than a log from elsewhere."""
    studied = {*enrolment.progress, *(each.id for each in enrolment.changes.retired.values() if each.progress)}
    logs = ((course.ids[entry.name], entry.reviews) for entry in syllabus.entries if entry.reviews)
    return [(key, progress_from(ctx, log)) for key, log in logs if key not in studied]


def _install(
    ctx: Context,
    enrolment: Enrolment,
    syllabus: Syllabus,
    first: list[ev.Event],
    *,
    displaced: bool = False,
    keep: bool | None = None,
) -> Change[Given]:
    version = version_for(enrolment, syllabus, keep=bool(keep))
    course, now, key = version.course, ctx.now, enrolment.id
    if version.lacking and keep is None and key not in ctx.learner.assignments:
        return giving(Given("would_remove", lacking=version.lacking))
    record, history = (
        Assignment(enrolment.name, enrolment.guided, len(course.concepts)),
        _history(ctx, enrolment, syllabus, course),
    )
    events = [
        *first,
        *([ev.CourseRevised(now, key, course)] if course != enrolment.course else []),
        *purpose_events(ctx, enrolment, Purpose(syllabus.goal, syllabus.framings)),
        *([ev.Assigned(now, key, record)] if ctx.learner.assignments.get(key) != record else []),
        *(ev.ProgressSet(now, key, dict(history[at : at + SLICE])) for at in range(0, len(history), SLICE)),
    ]
    if not enrolment.course.concepts:
        return giving(Given("assigned", with_history=len(history), displaced=displaced), events)
    return giving(
        Given(
            "updated" if events else "up_to_date",
            _difference(ctx, enrolment, course),
            len(history),
            lacking=version.lacking,
        ),
        events,
    )


def assign(
    ctx: Context, syllabus: Syllabus, *, guided: bool = False, update: bool = False, keep: bool | None = None
) -> Change[Given]:
    """All of it is one append, and a second call changes nothing, so a run that was cut short can be repeated."""
    learner = ctx.learner
    earlier = [(key, each) for key, each in learner.assignments.items() if fold(each.name) == fold(syllabus.name)]
    assigned_id, before = earlier[0] if earlier else ("", None)
    deleted = before is not None and assigned_id not in learner.enrolments
    guided = guided or bool(before and before.guided)
    present = learner.enrolments.get(assigned_id) or lookup.by_name(ctx, syllabus.name)
    if present:
        terms.check_may_change(present)
    first: list[ev.Event] = []
    if present and not present.course.concepts:
        if present.guided == guided:
            return _install(ctx, present, syllabus, [ev.Archived(ctx.now, present.id, False)] * present.archived)
        first = [ev.Unenrolled(ctx.now, present.id)]
    elif present and deleted and guided and not present.guided:  # its progress rests on no drill
        first = [ev.Archived(ctx.now, present.id, True)]
    elif present and not update:
        return giving(Given("already_there"))
    elif present and guided and not present.guided:
        return giving(Given("not_guided"))
    elif present:
        return _install(ctx, present, syllabus, [ev.Archived(ctx.now, present.id, False)] * present.archived, keep=keep)
    enrolled, empty = courses.enrol(ctx, courses.NewCourse(syllabus.name, guided=guided))
    enrolled.edits, empty.guided = (Edit("restored", ()),) if deleted else (), guided
    return _install(ctx, empty, syllabus, [*first, enrolled], displaced=bool(present and present.course.concepts))
