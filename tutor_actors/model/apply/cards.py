"""Events about how a learner wants their cards."""

from tutor_actors.model import events as ev
from tutor_actors.model.apply import drills
from tutor_actors.model.learner import Learner


def way_set(learner: Learner, event: ev.CardWaySet) -> None:
    learner.enrolments[event.enrolment].card_way = event.way


def suspended(learner: Learner, event: ev.CardSuspended) -> None:
    enrolment = learner.enrolments[event.enrolment]
    enrolment.suspensions[event.concept] = event.suspended
    drills.abandon(enrolment.drills, lambda each: each.concept == event.concept)
    enrolment.reconsider(event.concept)
