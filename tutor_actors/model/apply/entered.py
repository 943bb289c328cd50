"""Keeping count of the answers that the learner entered with no model in between."""

from msgspec.structs import replace

from tutor_actors.model import events as ev
from tutor_actors.model.apply import bounds
from tutor_actors.model.learner import Learner, Miss, Practised


def count(learner: Learner, event: ev.Answered) -> None:
    old, marking, success = learner.practised, event.feedback.marking, event.answer.success
    if not (marking and marking.entered):
        if old and old.seq:  # a model is teaching, so its results have told it
            learner.practised = replace(old, seq=0, misses=())
        return
    day, misses = event.session.day, old.misses if old else ()
    answers, right = (old.answers, old.right) if old and old.day == day else (0, 0)
    if not success:
        others = [each for each in misses if (each.enrolment, each.concept) != (event.enrolment, event.concept)]
        misses = (*others, Miss(learner.seq, event.at, event.enrolment, event.concept))[-bounds.ANSWERS :]
    learner.practised = Practised(day, answers + 1, right + success, learner.seq, misses)


def discount(learner: Learner, drill_id: str, day: int) -> None:
    """Before its receipt is voided."""
    old, receipt = learner.practised, learner.receipts.get(drill_id)
    marking = receipt and receipt.feedback.marking
    if old and old.day == day and receipt and marking and marking.entered:
        learner.practised = replace(old, answers=max(0, old.answers - 1), right=max(0, old.right - receipt.success))
