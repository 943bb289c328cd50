"""The progress that a card's reviews in another program imply."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from tutor_actors.algorithms import fsrs
from tutor_actors.algorithms.fsrs import Rating
from tutor_actors.model.calendar import learner_day
from tutor_actors.model.progress import to_record
from tutor_actors.model.records import ProgressRecord
from tutor_actors.teaching.context import Context


class Review(Struct, frozen=True, gc=False):
    at: float
    rating: Rating


def progress_from(ctx: Context, log: Sequence[Review]) -> ProgressRecord:
    """`log` is in order, and not empty. A card is learnt once it was passed twice or found easy, until it is lost."""
    card, successes, clean_run, fail_run, days = None, 0, 0, 0, set()
    for review in log:
        at, passed = min(review.at, ctx.now), review.rating != Rating.Again
        card = fsrs.review(card, review.rating, at)
        successes += passed
        clean_run, fail_run = (clean_run + 1, 0) if passed else (0, fail_run + 1)
        days.add(learner_day(at, ctx.learner.profile.timezone))
    learnt = successes >= 2 or any(review.rating == Rating.Easy for review in log)
    mastered = learnt and fail_run < ctx.rules.failures_to_revoke
    p = ctx.rules.placed_p if mastered else ctx.rules.prior
    estimated = replace(
        ctx.rules.untouched, p=p, best_p=p, card=card, mastered=mastered, applied=mastered, imported=True
    )
    counted = replace(estimated, attempts=len(log), successes=successes, clean_run=clean_run, fail_run=fail_run)
    return to_record(replace(counted, mastery_changed_at=at * mastered, seen_at=at, seen_day=max(days), days=len(days)))
