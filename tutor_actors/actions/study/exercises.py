"""Getting the next exercise, or negotiating another."""

from msgspec import Struct

from tutor_actors.actions.change import Change, giving
from tutor_actors.algorithms import fsrs
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.events import ConceptAgreed
from tutor_actors.model.records import Concept
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.reports import standing
from tutor_actors.teaching.scheduling import folding
from tutor_actors.teaching.scheduling.activity import Activity, next_activity


class Assignment(Struct, frozen=True, gc=False):
    attempt_id: str
    activity: Activity
    fold_in: list[Concept]


class Verdict(Struct, frozen=True, kw_only=True):
    wanted: Concept
    accepted: bool
    lock: standing.Lock | None
    retention_lost: float | None  # by the planned concept if it waits a day


def assignment(ctx: Context, enrolment: Enrolment) -> Assignment | None:
    """`None` if the course has no concepts. It stays the same until it is answered."""
    activity = next_activity(ctx, enrolment)
    if activity is None:
        return None
    attempt_id = f"{enrolment.id}.{enrolment.upcoming.attempt}"
    return Assignment(attempt_id, activity, folding.nearly_due(ctx, enrolment, activity.concept))


def negotiate(ctx: Context, enrolment: Enrolment, wanted: Concept) -> Change[Verdict]:
    """Weigh the concept that the learner would rather study. If it is accepted, it comes next."""
    planned, lock, lost = next_activity(ctx, enrolment), standing.lock(ctx, enrolment, wanted), None
    if planned and planned.concept.id != wanted.id and (card := ctx.progress(enrolment, planned.concept.id).card):
        lost = round(fsrs.retrievability(card, ctx.now) - fsrs.retrievability(card, ctx.now, days_later=1), 4)
    accepted = lock is None and (lost is None or lost <= ctx.rules.max_tradeoff)
    is_news = accepted and enrolment.upcoming.agreed != wanted.id
    verdict = Verdict(wanted=wanted, accepted=accepted, lock=lock, retention_lost=lost)
    return giving(verdict, [ConceptAgreed(ctx.now, enrolment.id, wanted.id)] if is_news else [])
