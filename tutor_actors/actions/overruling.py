"""Counting as right an answer that the server marked wrong, since a key cannot list every right wording."""

from msgspec.structs import replace

from tutor_actors.actions import drills, lookup
from tutor_actors.actions.change import Change, giving
from tutor_actors.actions.trial import trying
from tutor_actors.model.calendar import DAY
from tutor_actors.model.events import MarkOverruled
from tutor_actors.model.records import Answer, Drill, Overruling
from tutor_actors.refusals import Refused
from tutor_actors.teaching import terms
from tutor_actors.teaching.context import Context

CHECKS = ("text", "code")
ANSWER_CHARACTERS = 200


def _failure(ctx: Context, drill_id: str) -> tuple[Drill, Answer] | None:
    """As with an undo, only the very last answer can be taken back, and never a probe."""
    failed = ctx.learner.undo.failed_drill if ctx.learner.undo else None
    return failed if failed and failed[0].id == drill_id and failed[0].question.check in CHECKS else None


def is_possible(ctx: Context, drill_id: str) -> bool:
    return _failure(ctx, drill_id) is not None


def overrule(ctx: Context, reply: drills.Reply, reason: str) -> Change[drills.Graded]:
    """The failure is taken back, and the same answer is recorded as a pass that the tutor marked."""
    drill_id = reply.drill_id.strip()
    if drill_id not in ctx.learner.receipts:
        drills.find(ctx, drill_id)
        raise Refused("overrule_too_soon")
    first = drills.regrade(ctx, ctx.learner.receipts[drill_id], reply)
    if first.correct:
        return giving(first)
    terms.check_may_relay(first.enrolment)
    if not (failure := _failure(ctx, drill_id)):
        raise Refused("cannot_overrule")
    (drill, answer), enrolment, marking = failure, first.enrolment, first.feedback.marking
    assert marking and answer.words
    if ctx.age(drill.at) >= DAY:
        raise Refused("drill_lapsed")
    concept = enrolment.course.concepts[drill.concept]
    overruled = MarkOverruled(ctx.now, Overruling(concept.name, answer.words.answer[:ANSWER_CHARACTERS], reason))

    # The pass is assessed on the learner as they were before the failure.
    with trying(ctx, [enrolment.id]) as before:
        before.add([overruled])
        restored = before.ctx.learner.enrolments[enrolment.id]
        lookup.pass_gate(before.ctx, restored, concept, "drill")
        passed = replace(answer, success=True, hints=max(answer.hints, reply.hints))
        attempt = drills.attempt_at(drill, passed, by_server=False)
        marking = replace(marking, clean=attempt.clean, by_server=False, entered=False, overruled=True)
        marking = replace(marking, accents_only=False, near_miss="")
        event = drills.answered(before.ctx, restored, drill, attempt, marking)
    return giving(drills.Graded(enrolment, drill.concept, True, event.feedback), [overruled, event])
