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


def for_exam(ctx: Context, enrolment: Enrolment) -> Outlook | None:
    if not (day := exam.day(ctx, enrolment)) or not enrolment.course.concepts:
        return None
    view, tallies = frontier(ctx, enrolment), enrolment.diary.tallies
    begun = (len(view.started) + len(view.waiting)) / 2
    cost = (enrolment.pace.answers + USUAL_COST * USUAL_WEIGHT) / (view.mastered + begun + USUAL_WEIGHT)
    answers = (view.unlearned - begun) * max(ctx.rules.least_run, cost) + len(view.due) + view.reviews_before(day)
    needed = ceil(answers / max(1, day - ctx.day))
    # Today may have only begun, so it counts only if that helps.
    week = [tally for tally in tallies if tally.day >= ctx.day - PACE_DAYS]
    past_days = min(PACE_DAYS, ctx.day - tallies[0].day) if tallies else 0
    before_today = sum(tally.answers for tally in week if tally.day < ctx.day) / max(1, past_days)
    pace = round(max(before_today, sum(tally.answers for tally in week) / max(1, past_days + 1)))
    return Outlook(day=day, days_left=day - ctx.day, answers_a_day=needed, pace=pace, on_course=pace >= needed)
