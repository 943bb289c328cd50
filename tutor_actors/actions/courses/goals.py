"""Saying what a course is for, and how much each concept serves that."""

from collections.abc import Mapping

from msgspec import Struct

from tutor_actors.actions.change import Change, giving
from tutor_actors.model.calendar import iso_day
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.events import Event, ExamSet, GoalSet, RelevanceSet, RetentionSet
from tutor_actors.refusals import Refused
from tutor_actors.teaching import terms
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.names import find

MAX_EXAM_DAYS = 3_660
LEAST_RETENTION, MOST_RETENTION = 0.7, 0.99


class Purpose(Struct, frozen=True):
    """Whatever is empty here stays as it was."""

    goal: str = ""
    framings: Mapping[str, str] = {}
    exam_day: int | None = None  # 0 calls the exam off
    retention: float | None = None  # 0 lets it follow the learner's time


def purpose_events(ctx: Context, enrolment: Enrolment, purpose: Purpose) -> list[Event]:
    old, given = enrolment.goal, {axis: text.strip() for axis, text in purpose.framings.items() if text.strip()}
    text, framings = purpose.goal.strip() or old.text, old.framings | given
    events: list[Event] = []
    if (text, framings) != (old.text, old.framings):
        events.append(GoalSet(ctx.now, enrolment.id, text, framings))
    if (day := purpose.exam_day) is not None and day != old.exam_day:
        terms.check_may_set_date(enrolment)
        if day and not ctx.day <= day <= ctx.day + MAX_EXAM_DAYS:
            raise Refused("exam_out_of_range", today=iso_day(ctx.day))
        events.append(ExamSet(ctx.now, enrolment.id, day))
    if (retention := purpose.retention) is not None and retention != old.retention:
        if retention and not LEAST_RETENTION <= retention <= MOST_RETENTION:
            raise Refused("retention_out_of_range", least=LEAST_RETENTION, most=MOST_RETENTION)
        if enrolment.scheduler == "sm2":
            raise Refused("retention_with_sm2")
        events.append(RetentionSet(ctx.now, enrolment.id, retention))
    return events


def score(ctx: Context, enrolment: Enrolment, scores: Mapping[str, float]) -> Change[int]:
    """Merge scores, by concept name. The result is how many had to be brought into the range 0 to 1."""
    terms.check_may_change(enrolment)
    ids, goal = enrolment.course.ids, enrolment.goal
    by_id = {find(ids, name, "relevance"): min(1.0, max(0.0, value)) for name, value in scores.items()}
    unchanged = by_id.items() <= goal.relevance.items() and not is_stale(enrolment)
    clamped = sum(not 0 <= value <= 1 for value in scores.values())
    return giving(clamped, [] if unchanged else [RelevanceSet(ctx.now, enrolment.id, by_id)])


def is_stale(enrolment: Enrolment) -> bool:
    """Whether the graph has changed since it was scored."""
    return enrolment.goal.scored_graph < enrolment.changes.graphs
