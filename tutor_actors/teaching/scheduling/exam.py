"""How an exam moves reviews. Cards are not changed, so study goes on as usual once it is over or called off."""

from tutor_actors.model.enrolment import Enrolment
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.rules import Rules


def day(ctx: Context, enrolment: Enrolment) -> int:
    """0 unless there is an exam today or later."""
    return enrolment.goal.exam_day if enrolment.goal.exam_day >= ctx.day else 0


def is_within(ctx: Context, enrolment: Enrolment, days: int) -> bool:
    return 0 <= enrolment.goal.exam_day - ctx.day <= days


def due_day(rules: Rules, *, reviewed: int, usual: int, exam_day: int) -> int:
    """What would fade by the exam has its last review just before it, the weaker the later.

    A review that would be followed by that one soon anyway is left out, and its answer goes to something new.
    """
    interval = max(1, usual - reviewed)
    last_review = exam_day - max(1, min(rules.exam_days, round(interval * rules.exam_lead)))
    if usual > exam_day or reviewed >= last_review:
        return max(usual, exam_day + 1)
    return min(usual, last_review) if usual < exam_day - rules.exam_delay * interval else last_review


def spare_day(rules: Rules, *, reviewed: int, exam_day: int) -> int:
    """With time to spare, gaps shrink as the exam nears, until everything is seen each day."""
    return reviewed + max(1, (exam_day - reviewed) // rules.exam_gaps)
