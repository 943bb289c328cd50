"""What a class's teacher does to a learner's record: giving its courses, unlocking, resetting and settling."""

from collections.abc import Container

from msgspec import Struct
from msgspec.structs import replace

from tutor_actors.actions import courses
from tutor_actors.actions.change import Change, giving
from tutor_actors.actions.goals import Purpose, purpose_events
from tutor_actors.model import events as ev
from tutor_actors.model.course import Course
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.learner import Learner
from tutor_actors.model.progress import to_record
from tutor_actors.model.records import Terms
from tutor_actors.refusals import Refused
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.reports import standing


class Handout(Struct, frozen=True):
    """Every member is given this very version, so a concept has one id throughout the class."""

    name: str
    goal: str
    terms: Terms
    course: Course


def held(learner: Learner) -> dict[str, Enrolment]:
    """By the id of the class's course, even if they have left the class."""
    return {each.terms.course: each for each in learner.enrolments.values() if each.terms}


def require(ctx: Context, class_course: str) -> Enrolment:
    if enrolment := held(ctx.learner).get(class_course):
        return enrolment
    raise Refused("no_course")


def is_behind(terms: Terms | None, edition: int) -> bool:
    return terms is None or terms.ended or terms.edition < edition


def is_in_step(learner: Learner, editions: str) -> bool:
    """With their classes' courses, which the store lists as "id:edition,id:edition"."""
    running = [terms for each in learner.enrolments.values() if (terms := each.terms) and not terms.ended]
    if not running or not editions:
        return not running and not editions
    return {f"{each.course}:{each.edition}" for each in running} == set(editions.split(","))


def take(ctx: Context, handout: Handout) -> list[ev.Event]:
    now, terms, events = ctx.now, handout.terms, list[ev.Event]()
    if not (enrolment := held(ctx.learner).get(terms.course)):
        enrolled, enrolment = courses.enrol(ctx, courses.NewCourse(handout.name, guided=True))
        events.append(ev.Enrolled(now, enrolled.enrolment, enrolled.name, guided=True))  # it inherits no progress
    events.append(ev.TermsSet(now, enrolment.id, terms))
    if enrolment.archived:
        events.append(ev.Archived(now, enrolment.id, False))
    if enrolment.course != handout.course:
        events.append(ev.CourseRevised(now, enrolment.id, handout.course))
    had_date = enrolment.terms and enrolment.terms.due_day
    if (terms.due_day or had_date) and terms.due_day != enrolment.goal.exam_day:
        events.append(ev.ExamSet(now, enrolment.id, terms.due_day))
    return [*events, *purpose_events(ctx, enrolment, Purpose(enrolment.goal.text or handout.goal))]


def end(ctx: Context, *, but: Container[str]) -> list[ev.Event]:
    """A course of a class that they have left is archived. They may bring it back, and it is still the teacher's."""
    events: list[ev.Event] = []
    for key, each in held(ctx.learner).items():
        if each.terms and not each.terms.ended and key not in but:
            events += [
                ev.TermsSet(ctx.now, each.id, replace(each.terms, ended=True)),
                ev.Archived(ctx.now, each.id, True),
            ]
    return events


def unlock(ctx: Context, class_course: str, concept_id: int) -> Change[bool]:
    """False if it was not locked."""
    enrolment = require(ctx, class_course)
    concept = enrolment.course.concepts.get(concept_id)
    if concept is None or not standing.is_locked(ctx, enrolment, concept):
        return giving(False)
    untouched = to_record(ctx.progress(enrolment, concept_id))
    return giving(True, [ev.ConceptUnlocked(ctx.now, enrolment.id, concept_id, untouched)])


def reset(ctx: Context, class_course: str, concept_id: int) -> Change[bool]:
    """Its answers stay in the journal, and count no longer. False if it has no progress."""
    enrolment = require(ctx, class_course)
    touched = concept_id in enrolment.progress
    return giving(touched, [ev.ConceptReset(ctx.now, enrolment.id, concept_id)] * touched)


def uphold_key(ctx: Context, class_course: str, drill_id: str) -> Change[bool]:
    """The question is asked again. The disputed answer still counts neither way."""
    enrolment = require(ctx, class_course)
    is_open = any(each.drill_id == drill_id for each in enrolment.changes.disputes)
    return giving(is_open, [ev.DisputeSettled(ctx.now, enrolment.id, drill_id)] * is_open)
