"""What the guided tools tell the model to do next, and how they show a drill."""

from tutor_actors.connector.results import then
from tutor_actors.connector.tool import Json
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.records import RUNGS, Drill

DECOMPOSE = then("decompose", "Break the topic into small elements, each with what it requires.")
DONE = then("review", "All mastered and nothing due: say when to return, and stop. Call this only for other topics.")
_GRADE = then("grade", "Show the question, wait for the learner, then send their answer uncorrected.")
_GRADE_RUBRIC = then("grade", "Show the question, wait for the learner, then send their words, with criteria_met.")


def to_grade(drill: Drill) -> Json:
    return _GRADE_RUBRIC if drill.rubric else _GRADE


def shown_drill(enrolment: Enrolment, drill: Drill) -> Json:
    """Never the key."""
    shown: Json = {
        "drill_id": drill.id,
        "element": enrolment.course.concepts[drill.concept].name,
        "rung": RUNGS[drill.rung],
        "check": drill.check,
        "question": drill.question,
        "options": list(drill.options),
    }
    if drill.form:
        shown["form"] = drill.form
    if drill.rubric:
        shown["criteria_count"] = len(drill.rubric)
    return shown


def resumed_drill(enrolment: Enrolment, drill: Drill) -> Json:
    """For a model that may not be the one that set it, and that must still mark it."""
    return shown_drill(enrolment, drill) | ({"rubric": list(drill.rubric)} if drill.rubric else {})
