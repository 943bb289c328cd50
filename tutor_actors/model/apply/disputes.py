"""Taking back an answer whose mark the learner disputes."""

from msgspec.structs import replace

from tutor_actors.model import events as ev
from tutor_actors.model.apply import answers, drills, entered, kept
from tutor_actors.model.learner import Disputable, Learner


def _take_back_earlier(learner: Learner, answer: Disputable) -> None:
    """Later answers were built on the course's totals, so only what belongs to this concept is put back."""
    enrolment, key = learner.enrolments[answer.enrolment], answer.drill.concept
    enrolment.set_progress(key, answer.progress)
    enrolment.upcoming.attempt += 1
    enrolment.diary.marks.pop(key, None)
    this = (answer.at, enrolment.id, key)
    learner.recent = [each for each in learner.recent if (each.at, each.enrolment, each.concept) != this]
    drills.abandon(enrolment.drills, lambda each: each.concept == key)


def disputed(learner: Learner, event: ev.MarkDisputed) -> None:
    enrolment, dispute, last = learner.enrolments[event.enrolment], event.dispute, learner.undo
    answer = next(each for each in learner.disputable if each and each.drill.id == dispute.drill_id)
    entered.discount(learner, dispute.drill_id, event.day)
    if answer.drill.probe:
        this = (answer.at, dispute.concept, "failed")
        enrolment.drills.probes = [p for p in enrolment.drills.probes if (p.at, p.concept, p.outcome) != this]
    elif last and (last.enrolment, last.concept) == (enrolment.id, dispute.concept):
        drills.note_question(enrolment.drills, event.day, answers.take_back(learner).question_digest, spent=True)
    else:
        _take_back_earlier(learner, answer)
    learner.disputable = [None if each is answer else each for each in learner.disputable]
    learner.receipts.void(dispute.drill_id)
    if not dispute.question_id:
        kept.discard(enrolment, dispute.concept, dispute.question)
    changes = enrolment.changes
    changes.disputed_marks += 1
    changes.undone_failures += not answer.success
    if enrolment.question(dispute.concept, dispute.question_id):
        changes.disputes = [*changes.disputes, dispute]
        enrolment.drop_cache()
    for key, paper in learner.papers.items():
        marks = (
            replace(each, fate="disputed") if each.drill.id == dispute.drill_id else each for each in paper.questions
        )
        learner.papers[key] = replace(paper, questions=tuple(marks))


def settled(learner: Learner, event: ev.DisputeSettled) -> None:
    enrolment = learner.enrolments[event.enrolment]
    enrolment.changes.disputes = [each for each in enrolment.changes.disputes if each.drill_id != event.drill_id]
    enrolment.drop_cache()
