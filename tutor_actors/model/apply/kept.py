"""A tutor's own drills, kept as stock so that a chat leaves practice behind.

They stay with the enrolment, since a new version of the course for each would cost far more than the answer.
"""

from msgspec.structs import replace

from tutor_actors.model.apply import bounds
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.learner import Learner
from tutor_actors.model.questions import identified
from tutor_actors.model.records import Drill


def add(learner: Learner, enrolment: Enrolment, drill: Drill | None) -> None:
    """Not in a teacher's course, where the pupil would then be marked on questions that the teacher never saw."""
    if not drill or drill.is_stocked or drill.gives_key_away or drill.challenge:
        return
    if enrolment.terms or enrolment.id in learner.assignments:
        return
    key, text, is_rubric = drill.concept, drill.question.text, drill.question.check == "rubric"
    if any(each.text == text for each in enrolment.course.questions.get(key, ())):
        return
    old = [each for each in enrolment.kept.get(key, ()) if each.text != text]
    alike = [each for each in old if (each.check == "rubric") == is_rubric]
    if len(alike) >= bounds.KEPT:
        old.remove(alike[0])
    enrolment.kept[key] = (*old, *identified(key, [replace(drill.question, rung=drill.rung)]))


def discard(enrolment: Enrolment, concept_id: int, *texts: str) -> None:
    if left := tuple([each for each in enrolment.kept.pop(concept_id, ()) if each.text not in texts]):
        enrolment.kept[concept_id] = left


def accept(enrolment: Enrolment, concept_id: int, text: str, answer: str) -> None:
    """Another right wording, which the tutor vouched for."""
    if stock := enrolment.kept.get(concept_id):
        widened = (replace(each, also=(*each.also[-4:], answer)) if each.text == text else each for each in stock)
        enrolment.kept[concept_id] = tuple(widened)
