"""One exercise, several reviews: a clean pass that used a prerequisite counts in part as a review of it.

The server cannot see that it was really used, so the credit is small. It only sets the prerequisite's clock back.
"""

from tutor_actors.model.calendar import DAY
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.records import Concept
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.scheduling.frontier import frontier


def _days_of_credit(ctx: Context, reviewed_at: float) -> int:
    return round(ctx.rules.fold_credit * ctx.days_after(reviewed_at))


def nearly_due(ctx: Context, enrolment: Enrolment, concept: Concept) -> list[Concept]:
    """The prerequisites that an exercise on the concept should also use. One that was missed needs its own review."""
    if not concept.requires:
        return []
    day_end, found = frontier(ctx, enrolment).day_end, []
    for key in concept.requires:
        progress = ctx.progress(enrolment, key)
        card = progress.card if progress.mastered and not progress.provisional else None
        if card and not card.relearning and (retention := progress.retention(day_end)) < ctx.rules.fold_below:
            found += [(retention, key)] if _days_of_credit(ctx, card.reviewed_at) else []
    return [enrolment.course.concepts[key] for _, key in sorted(found)[: ctx.rules.max_folded]]


def credit(
    ctx: Context, enrolment: Enrolment, concept: Concept, uses: tuple[int, ...]
) -> dict[int, tuple[float, float]]:
    """For each of `uses` that was nearly due, the new times of its last review and of its next."""
    credited = {}
    for used in nearly_due(ctx, enrolment, concept):
        progress = ctx.progress(enrolment, used.id)
        if used.id in uses and progress.card and progress.due:
            days = _days_of_credit(ctx, progress.card.reviewed_at)
            credited[used.id] = progress.card.reviewed_at + days * DAY, ctx.start_of(ctx.day_of(progress.due) + days)
    return credited
