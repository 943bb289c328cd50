"""What the learner did in practice with no model."""

from collections.abc import Iterator

from tutor_actors.teaching.context import Context
from tutor_actors.teaching.reports import standing
from tutor_actors.teaching.reports.reviews import Missed


def today(ctx: Context) -> tuple[int, int]:
    """How many answers they entered, and how many of those were right."""
    practised = ctx.learner.practised
    return (practised.answers, practised.right) if practised and ctx.is_today(practised.day) else (0, 0)


def missed(ctx: Context, *, after_seq: int = 0) -> Iterator[Missed]:
    """Since a model last recorded an answer, the latest first. A miss that was taken back is none."""
    for miss in reversed(ctx.learner.practised.misses if ctx.learner.practised else ()):
        enrolment = ctx.learner.enrolments.get(miss.enrolment)
        if miss.seq <= after_seq or not enrolment or enrolment.archived:
            continue
        progress = ctx.progress(enrolment, miss.concept)
        if (mistake := progress.mistake) and mistake.at == miss.at:
            concept = enrolment.course.concepts[miss.concept]
            if (state := standing.state(ctx, enrolment, concept)) != "locked":
                yield Missed(enrolment, concept.name, state, mistake, not progress.fail_run)
