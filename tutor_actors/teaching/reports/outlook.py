"""Whether a learner will be ready for their exam, at their own pace and their own cost in answers."""

from math import ceil

from msgspec import Struct

from tutor_actors.model.enrolment import Enrolment
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.scheduling import exam
from tutor_actors.teaching.scheduling.frontier import frontier

PACE_DAYS = 7
USUAL_COST, USUAL_WEIGHT = 6, 8  # answers a concept, reviews included, and how many concepts that guess counts for


class Outlook(Struct, frozen=True, kw_only=True, gc=False):
    day: int
    days_left: int
    answers_a_day: int  # that it would take
    pace: int  # answers a day lately
    on_course: bool


class Workload(Struct, frozen=True, array_like=True, gc=False):
    """What an outlook rests on. It holds for any day up to the exam's, until the learner answers again."""

    day: int
    answers: float  # that it would take before that day
    on_the_day: int  # reviews
    tallies: list[tuple[int, int]]  # a day, and its answers
    is_met: bool = False  # a class's date asks only that everything be mastered


def workload(ctx: Context, enrolment: Enrolment) -> Workload | None:
    if not (day := exam.day(ctx, enrolment)) or not enrolment.course.concepts:
        return None
    view = frontier(ctx, enrolment)
    begun = (len(view.started) + len(view.waiting)) / 2
    cost = (enrolment.pace.answers + USUAL_COST * USUAL_WEIGHT) / (view.mastered + begun + USUAL_WEIGHT)
    answers = (view.unlearned - begun) * max(ctx.rules.least_run, cost) + len(view.due) + view.reviews_before(day)
    is_met = bool(enrolment.terms and enrolment.terms.due_day) and view.mastered == len(view.course.concepts)
    tallies = [(each.day, each.answers) for each in enrolment.diary.tallies]
    return Workload(day, answers, view.reviews_on(day), tallies, is_met)


def on_day(work: Workload | None, today: int) -> Outlook | None:
    if work is None or work.day < today:
        return None
    needed = ceil((work.answers + work.on_the_day * (work.day == today)) / max(1, work.day - today))
    # Today may have only begun, so it counts only if that helps.
    week = [(day, answers) for day, answers in work.tallies if day >= today - PACE_DAYS]
    past_days = min(PACE_DAYS, today - work.tallies[0][0]) if work.tallies else 0
    before_today = sum(answers for day, answers in week if day < today) / max(1, past_days)
    pace = round(max(before_today, sum(answers for _, answers in week) / max(1, past_days + 1)))
    on_course = work.is_met or pace >= needed
    return Outlook(day=work.day, days_left=work.day - today, answers_a_day=needed, pace=pace, on_course=on_course)


def for_exam(ctx: Context, enrolment: Enrolment) -> Outlook | None:
    return on_day(workload(ctx, enrolment), ctx.day)
