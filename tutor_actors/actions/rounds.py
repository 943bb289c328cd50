"""Grading several answers at once, and opening what follows them, in one append."""

from collections.abc import Container, Sequence

from msgspec import Struct
from msgspec.structs import replace

from tutor_actors.actions import drills, lookup, serving
from tutor_actors.actions.change import Change, giving
from tutor_actors.actions.trial import trying
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.refusals import Refused
from tutor_actors.teaching.context import Context

Verdict = drills.Graded | drills.ToJudge | Refused


class Marked(Struct, frozen=True, gc=False):
    enrolment: Enrolment  # of the last answer that was taken
    verdicts: list[Verdict]


def holders(ctx: Context, ids: Container[str]) -> list[str]:
    """The enrolments in which any of these drills is open."""
    return [key for key, each in ctx.learner.enrolments.items() if any(d.id in ids for d in each.drills.unanswered())]


def grade(ctx: Context, replies: Sequence[drills.Reply], *, then_open: int = 0) -> Change[Marked]:
    """An answer that is refused holds up no other, and its drill stays open. A lone one is refused as usual."""
    verdicts: list[Verdict] = []
    last = None
    with trying(ctx, holders(ctx, {reply.drill_id.strip() for reply in replies})) as trial:
        for reply in replies:
            try:
                change = drills.grade(trial.ctx, reply)
            except Refused as refused:
                if len(replies) == 1:
                    raise
                verdicts.append(refused)
                continue
            trial.add(change.events)
            verdict = change.result()
            verdicts.append(last := replace(verdict, enrolment=ctx.learner.enrolments[verdict.enrolment.id]))
        if (
            then_open
            and isinstance(last, drills.Graded)
            and not (last.feedback.marking and last.feedback.marking.probe)
        ):
            trial.events += serving.onward(trial.ctx, trial.ctx.learner.enrolments[last.enrolment.id], then_open).events
    return giving(Marked(last.enrolment if last else lookup.require(ctx, ""), verdicts), trial.events)
