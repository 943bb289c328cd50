"""Disputing a mark, since a stocked key can be wrong."""

from msgspec import Struct

from tutor_actors.actions import lookup
from tutor_actors.actions.change import Change, giving
from tutor_actors.marking import keys
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.events import MarkDisputed
from tutor_actors.model.learner import Disputable
from tutor_actors.model.records import Dispute
from tutor_actors.refusals import Refused
from tutor_actors.teaching.context import Context

MAX_OPEN = 100  # in one course
CHARACTERS = 500  # of the answer, and of the reason


class Disputed(Struct, frozen=True, gc=False):
    enrolment: Enrolment
    dispute: Dispute
    duplicate: bool = False


def _answer(ctx: Context, drill_id: str) -> Disputable | None:
    return next((each for each in ctx.learner.disputable if each and each.drill.id == drill_id), None)


def is_possible(ctx: Context, drill_id: str) -> bool:
    """It is one of the last ten answers, and the last on its concept."""
    return _answer(ctx, drill_id) is not None


def dispute(ctx: Context, drill_id: str, reason: str = "") -> Change[Disputed]:
    """The answer counts neither way, and its question is withheld from this learner until it is changed."""
    drill_id = drill_id.strip()
    if not (answer := _answer(ctx, drill_id)):
        for enrolment in ctx.learner.enrolments.values():
            if earlier := next((each for each in enrolment.changes.disputes if each.drill_id == drill_id), None):
                return giving(Disputed(enrolment, earlier, duplicate=True))
        raise Refused("cannot_dispute")
    enrolment, drill = lookup.require(ctx, answer.enrolment), answer.drill
    if len(enrolment.changes.disputes) >= MAX_OPEN:
        raise Refused("too_many_disputes", limit=MAX_OPEN)
    record = Dispute(
        drill_id=drill_id,
        concept=drill.concept,
        question=drill.question.text,
        answer=answer.answer[:CHARACTERS],
        key=keys.shown(drill.question),
        reason=reason.strip()[:CHARACTERS],
        question_id=drill.question.id,
    )
    return giving(Disputed(enrolment, record), [MarkDisputed(ctx.now, enrolment.id, record, ctx.day)])
