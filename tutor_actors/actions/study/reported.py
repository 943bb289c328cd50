"""Recording an answer that the tutor marked."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from tutor_actors.actions import lookup
from tutor_actors.actions.change import Change, giving
from tutor_actors.model.calendar import HOUR
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.receipts import Receipt
from tutor_actors.model.records import Answer, Concept, Feedback
from tutor_actors.refusals import Refused
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.mastery.attempt import NOT_EXERCISES, Attempt
from tutor_actors.teaching.mastery.evidence import assess
from tutor_actors.teaching.reflection import metacognition
from tutor_actors.teaching.scheduling.activity import activity_for, next_activity
from tutor_actors.teaching.scheduling.frontier import frontier
from tutor_actors.teaching.scheduling.selection import Choice


class Marked(Struct, kw_only=True, gc=False):
    """An answer, as the tutor reports it."""

    concept: str
    answer: Answer
    as_issued: bool  # the tutor named no type, so it has that of the exercise
    enrolment_id: str = ""  # by default the one that issued the attempt, or else the current one
    self_rating: float | None = None  # 1 to 5, given beforehand
    initiated: bool | None = None
    uses: Sequence[str] = ()


class Recorded(Struct, frozen=True, gc=False):
    enrolment: Enrolment
    concept: Concept
    feedback: Feedback
    counted: bool = True  # False if its type is no exercise
    duplicate: bool = False


def _repeat(ctx: Context, marked: Marked, receipt: Receipt | None) -> Recorded:
    if receipt is None:
        raise Refused("attempt_undone")
    enrolment = lookup.require(ctx, marked.enrolment_id or receipt.enrolment)
    concept = lookup.concept(enrolment, marked.concept, "concept")
    sent = (enrolment.id, concept.id, marked.answer.success)
    if receipt.feedback.marking or sent != (receipt.enrolment, receipt.concept, receipt.success):
        raise Refused("attempt_reused")
    return Recorded(enrolment, concept, receipt.feedback, duplicate=True)


def _attempt(ctx: Context, enrolment: Enrolment, concept: Concept, marked: Marked) -> Attempt:
    activity = next_activity(ctx, enrolment)
    assert activity is not None
    if was_issued := activity.concept.id == concept.id:
        chosen = activity.choice.reason == "agreed"
    else:
        node = frontier(ctx, enrolment).node(concept.id)
        chosen = node.progress.seen_at < ctx.learner.session.started_at or node.progress.seen_day != ctx.day
        activity = activity_for(ctx, enrolment, activity.phase, Choice(node, "learn", True), activity.fade)
    return Attempt(
        replace(marked.answer, type=activity.exercise.type) if marked.as_issued else marked.answer,
        initiated=True if enrolment.upcoming.agreed == concept.id else marked.initiated,
        chosen=chosen,
        self_estimate=None if marked.self_rating is None else metacognition.self_estimate(marked.self_rating),
        valued=was_issued and activity.brief is not None and activity.brief.kind == "competence_value",
        uses=lookup.concept_ids(enrolment, marked.uses, "uses"),
    )


def record(ctx: Context, marked: Marked) -> Change[Recorded]:
    """An attempt that was recorded before gets the feedback that it got then."""
    learner, answer = ctx.learner, marked.answer
    if answer.id in learner.receipts:
        return giving(_repeat(ctx, marked, learner.receipts[answer.id]))
    issuer = answer.id.partition(".")[0]
    enrolment = lookup.require(ctx, marked.enrolment_id or (issuer if issuer in learner.enrolments else ""))
    if enrolment.guided:
        raise Refused("drills_only", name=enrolment.name)
    concept = lookup.open_concept(ctx, enrolment, marked.concept, "concept")
    if answer.calibration_id:
        prediction = learner.predictions.get(answer.calibration_id)
        if prediction is None or (prediction.enrolment, prediction.concept) != (enrolment.id, concept.id):
            raise Refused("prediction_elsewhere")
    if answer.type in NOT_EXERCISES:
        progress = ctx.progress(enrolment, concept.id)
        hours = round(max(0.0, (progress.due or 0) - ctx.now) / HOUR, 2)
        as_it_was = Feedback(progress.mastered, round(progress.p, 4), review_in_hours=hours)
        return giving(Recorded(enrolment, concept, as_it_was, counted=False))
    event = assess(ctx, enrolment, concept, _attempt(ctx, enrolment, concept, marked))
    return giving(Recorded(enrolment, concept, event.feedback), (event,))
