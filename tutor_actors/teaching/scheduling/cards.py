"""When a concept is next reviewed. This is the one place that sets a schedule."""

from msgspec.structs import replace

from tutor_actors.algorithms import fsrs, sm2
from tutor_actors.algorithms.fsrs import Rating
from tutor_actors.model.calendar import DAY
from tutor_actors.model.progress import Progress
from tutor_actors.model.records import Schedule, Scheduler
from tutor_actors.teaching.mastery.attempt import Attempt


def rating(attempt: Attempt) -> Rating:
    confidence = attempt.answer.confidence
    if not attempt.answer.success:
        return Rating.Again
    if not attempt.clean or (confidence is not None and confidence < 0.5):
        return Rating.Hard
    return Rating.Easy if confidence is not None and confidence >= 0.9 else Rating.Good


def after_answer(old: Progress, attempt: Attempt, scheduler: Scheduler, *, now: float, day: int) -> Schedule:
    """Drilling in one sitting must not balloon the interval, so most answers of a day are not reviews."""
    failed_today = old.failure is not None and old.failure.day == day
    if old.card and old.seen_day == day and (attempt.answer.success or failed_today) and now < old.card.due:
        return Schedule(old.card, old.sm2_card)
    card = fsrs.review(old.card, rating(attempt), now)
    if scheduler != "sm2":
        return Schedule(card, None)
    grade = (Rating.Good if failed_today else Rating.Easy) if attempt.clean else rating(attempt)
    return Schedule(card, sm2.review(old.sm2_card, grade, now))


def after_placement(scheduler: Scheduler, *, now: float, provisional: bool) -> Schedule:
    """What was placed without being tested itself is checked the next day."""
    card = fsrs.review(None, Rating.Good, now)
    return Schedule(
        replace(card, due=now + DAY) if provisional else card,
        sm2.review(None, Rating.Good, now) if scheduler == "sm2" else None,
    )
