"""What has become of the courses that a teacher assigned."""

from typing import Literal

from msgspec import Struct

from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.learner import Learner
from tutor_actors.model.names import fold
from tutor_actors.model.records import Assignment


class Fate(Struct, frozen=True):
    """A `namesake` is the learner's own course, under the name of an assigned one."""

    state: Literal["own", "namesake", "assigned", "archived", "deleted"]
    enrolment: Enrolment | None
    assignment: Assignment | None = None


def fates(learner: Learner) -> list[Fate]:
    """Of each active course, and of each assigned one that is active no longer."""
    names, found = {fold(each.name) for each in learner.assignments.values()}, []
    for enrolment in learner.newest_first():
        if assignment := learner.assignments.get(enrolment.id):
            found.append(Fate("archived" if enrolment.archived else "assigned", enrolment, assignment))
        elif enrolment.terms and not enrolment.archived:
            given = Assignment(enrolment.name, enrolment.guided, len(enrolment.course.concepts))
            found.append(Fate("assigned", enrolment, given))
        elif not enrolment.archived:
            found.append(Fate("namesake" if fold(enrolment.name) in names else "own", enrolment))
    gone = (each for key, each in learner.assignments.items() if key not in learner.enrolments)
    return [*found, *(Fate("deleted", None, each) for each in gone)]
