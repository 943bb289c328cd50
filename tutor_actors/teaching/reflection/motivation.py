"""At most one motivation brief an activity. It holds signals, and never finished text."""

from typing import Literal

from msgspec import Struct

from tutor_actors.model.calendar import DAY, HOUR
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.progress import Progress
from tutor_actors.model.records import Concept, Failure
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.mastery.update import on_plateau
from tutor_actors.teaching.reflection import sessions

AXES = ("financial", "employment", "intellectual", "innovation")

Kind = Literal[
    "milestone", "competence_value", "growth_mindset", "affect_reframe", "plateau_recontext", "why_this_exercise"
]
Interest = Literal["triggered", "sustained", "emerging", "individual"]


class Milestone(Struct, frozen=True, gc=False):
    concept: str
    p: float
    p_before: float
    threshold: float


class Worth(Struct, frozen=True, gc=False):
    """One way in which the subject is of value, with the learner's own statement of it if there is one."""

    axis: str
    statement: str


class Setback(Struct, frozen=True, gc=False):
    failure: Failure
    hours_ago: int


class Feeling(Struct, frozen=True, gc=False):
    session_id: str
    dimension: str
    value: int
    hours_ago: int


Subject = Milestone | Worth | Setback | Feeling | None


class Brief(Struct, frozen=True, gc=False):
    kind: Kind
    subject: Subject
    interest: Interest
    goal: str


def _interest(progress: Progress) -> Interest:
    if progress.p > 0.85 or (progress.days >= 3 and progress.initiated > 0.6 * progress.attempts):
        return "individual"
    return "emerging" if progress.p >= 0.5 else "sustained" if progress.days >= 3 else "triggered"


def _hours_since(ctx: Context, at: float) -> int:
    return int(max(0, ctx.now - at) / HOUR)


def _worth(enrolment: Enrolment) -> Worth:
    framings = enrolment.goal.framings
    axes = [axis for axis in AXES if axis in framings] or AXES
    axis = axes[enrolment.pace.value_briefs % len(axes)]
    return Worth(axis, framings.get(axis, ""))


def hard_feeling(ctx: Context) -> Feeling | None:
    for affect in reversed(ctx.learner.affects[-2:]):
        if ctx.age(affect.at) > DAY:
            break
        for dimension, value, worst in (
            ("satisfaction", affect.satisfaction, 2),
            ("difficulty", affect.difficulty, 1),
            ("energy", affect.energy, 1),
        ):
            if 0 < value <= worst:
                return Feeling(affect.session_id, dimension, value, _hours_since(ctx, affect.at))
        if affect.satisfaction:  # an opening check-in alone does not hide how the last session ended
            break
    return None


def _angle(ctx: Context, enrolment: Enrolment, progress: Progress, practised: int) -> tuple[Kind, Subject] | None:
    pace = enrolment.pace
    # The milestone is the last answer's, and the choice of concept has usually moved on from that one.
    if pace.crossed and practised and (last := enrolment.course.concepts.get(pace.latest[0])):
        return "milestone", Milestone(last.name, ctx.progress(enrolment, last.id).p, pace.p_before, pace.crossed)
    if practised <= 1 and (progress.days <= 1 or progress.days % 5 == 0):
        return "competence_value", _worth(enrolment)
    if (failure := progress.failure) and ctx.age(failure.at) <= DAY:
        return "growth_mindset", Setback(failure, _hours_since(ctx, failure.at))
    if ctx.learner.affects and (feeling := hard_feeling(ctx)):
        return "affect_reframe", feeling
    return ("plateau_recontext", None) if on_plateau(ctx.rules, progress) else None


def brief(ctx: Context, enrolment: Enrolment, concept: Concept, *, lesson: bool) -> Brief | None:
    progress, practised = ctx.progress(enrolment, concept.id), sessions.concepts_practised(ctx, enrolment)
    goal, angle = enrolment.goal.text or ctx.learner.profile.objective, _angle(ctx, enrolment, progress, practised)
    if angle is None and goal and (lesson or practised <= 1):
        angle = "why_this_exercise", None
    return angle and Brief(*angle, _interest(progress), goal)
