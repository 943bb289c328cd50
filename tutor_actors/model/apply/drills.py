"""Events that open and close drills, and placement's probes."""

from msgspec.structs import replace

from tutor_actors.model import events as ev
from tutor_actors.model.calendar import DAY
from tutor_actors.model.enrolment import Drills
from tutor_actors.model.learner import Learner
from tutor_actors.model.receipts import Receipt
from tutor_actors.model.records import Words


def spend_question(drills: Drills, day: int, digest: int) -> None:
    if drills.spent_day != day:
        drills.spent_day, drills.spent_questions = day, set()
    drills.spent_questions.add(digest)


def close(drills: Drills, concept_id: int, words: Words, *, success: bool, day: int) -> None:
    drills.open = None
    drills.abandoned.pop(concept_id, None)
    if success:
        spend_question(drills, day, words.question_digest)


def abandon(drills: Drills) -> None:
    if drills.open:
        drills.abandoned[drills.open.concept] = drills.open.at
        drills.open = None


def interrupt_placement(drills: Drills) -> None:
    """A probe was picked for what it would settle, so it does not outlast the edges that it was picked on."""
    drills.picked = None
    if drills.open and drills.open.probe:
        abandon(drills)
    if drills.probes and drills.probes[-1].outcome == "passed":
        drills.probes = [*drills.probes[:-1], replace(drills.probes[-1], outcome="helped")]


def opened(learner: Learner, event: ev.DrillOpened) -> None:
    drills = learner.focus(event.enrolment).drills
    abandon(drills)
    drills.open = event.drill
    if not event.drill.probe:
        drills.picked = None


def probe_picked(learner: Learner, event: ev.ProbePicked) -> None:
    learner.focus(event.enrolment).drills.picked = event.concept


def probed(learner: Learner, event: ev.Probed) -> None:
    drills, concept_id = learner.focus(event.enrolment).drills, event.probe.concept
    drills.picked = learner.undo = None
    drills.probes = [*(probe for probe in drills.probes if probe.at > event.at - DAY), event.probe]
    close(drills, concept_id, event.words, success=event.success, day=event.day)
    learner.receipts[event.drill_id] = Receipt(event.enrolment, concept_id, event.success, event.feedback)
