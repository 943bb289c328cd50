"""A learner's own course, from a file.

A large deck would hold up other learners if it were one decision. So its course is built by `preparing`, a slice at a
time, and its history is brought likewise. Each step can be repeated.
"""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from tutor_actors.actions import courses, lookup
from tutor_actors.actions.change import Change, giving
from tutor_actors.actions.goals import Purpose, purpose_events
from tutor_actors.model import events as ev
from tutor_actors.model.enrolment import Changes, Enrolment
from tutor_actors.refusals import Refused
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.graph.syllabus import Entry, Syllabus
from tutor_actors.teaching.graph.versions import Version, building, version_for
from tutor_actors.teaching.mastery.review_logs import progress_from


class Prepared(Struct, frozen=True):
    syllabus: Syllabus
    basis: Enrolment
    version: Version
    keep: bool


def _target(ctx: Context, name: str) -> tuple[list[ev.Event], Enrolment]:
    if not (present := lookup.by_name(ctx, name)):
        enrolled, empty = courses.enrol(ctx, courses.NewCourse(name, guided=True))
        return [enrolled], empty
    if present.id in ctx.learner.assignments or present.terms:
        raise Refused("name_assigned", name=present.name)
    return [ev.Archived(ctx.now, present.id, False)] if present.archived else [], present


def basis(ctx: Context, name: str) -> Enrolment:
    """What the ids of a course of that name depend on, apart from the learner's state."""
    _, target = _target(ctx, name)
    changes = Changes(retired=dict(target.changes.retired), next_concept_id=target.changes.next_concept_id)
    return Enrolment("", target.name, 0.0, target.course, changes=changes)


def preparing(syllabus: Syllabus, basis: Enrolment, *, keep: bool = False) -> Iterator[Prepared]:
    """Only the last one is ready."""
    return (Prepared(syllabus, basis, each, keep) for each in building(basis, syllabus, keep=keep))


def install(ctx: Context, prepared: Prepared, *, replace: bool = False, seen: str = "") -> Change[str]:
    """Gives the enrolment's id. A course of that name is changed only with `replace`, and keeps its progress.

    If the file lacks anything, `seen` must be the version of the course that the learner compared it with.
    """
    syllabus, version = prepared.syllabus, prepared.version
    events, target = _target(ctx, syllabus.name)
    if (target.course, target.changes.next_concept_id) != (
        prepared.basis.course,
        prepared.basis.changes.next_concept_id,
    ):
        version = version_for(target, syllabus, keep=prepared.keep)
    if version.course != target.course and target.course.concepts and not replace:
        raise Refused("name_in_use", name=target.name)
    if version.lacking and seen != target.course.version:
        raise Refused("would_remove", name=target.name, lacking=version.lacking, seen=target.course.version)
    if (course := version.course) != target.course:
        events.append(ev.CourseRevised(ctx.now, target.id, course))
    return giving(target.id, [*events, *purpose_events(ctx, target, Purpose(syllabus.goal, syllabus.framings))])


def bring_history(ctx: Context, enrolment_id: str, entries: Sequence[Entry]) -> Change[int]:
    """Gives how many concepts took their progress from it. What was done here counts for more than a log."""
    enrolment = lookup.require(ctx, enrolment_id, archived=True)
    logs = ((enrolment.course.ids.get(each.name), each.reviews) for each in entries if each.reviews)
    found = {key: progress_from(ctx, log) for key, log in logs if key and key not in enrolment.progress}
    return giving(len(found), [ev.ProgressSet(ctx.now, enrolment.id, found)] if found else [])
