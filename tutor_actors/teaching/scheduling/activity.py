"""The next activity: a concept, an exercise on it, how hard to make it, and how to present it.

An activity is held until it is answered or a session's gap passes, so that nothing can change it
between the question and its answer.
"""

from msgspec import Struct

from tutor_actors.algorithms.irt import sigmoid
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.events import ActivityIssued
from tutor_actors.model.records import Concept, Issued, Phase
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.reflection import fade, metacognition, motivation
from tutor_actors.teaching.scheduling import daily_goal, exercises
from tutor_actors.teaching.scheduling.frontier import Frontier, frontier
from tutor_actors.teaching.scheduling.phase import phase
from tutor_actors.teaching.scheduling.selection import Choice, choose


class Activity(Struct, gc=False):
    phase: Phase
    choice: Choice
    concept: Concept
    exercise: exercises.Exercise
    difficulty: float
    minutes: int
    mode: metacognition.Mode
    brief: motivation.Brief | None
    fade: fade.Fade


class _Held(Struct, gc=False):
    issued: Issued
    choice: Choice
    seq: int  # of the learner's last event when `choice` was made
    certain: bool  # it would be chosen again at any time while it is held
    activity: Activity | None = None  # only the classic tools show one


def _effort(
    ctx: Context, enrolment: Enrolment, choice: Choice, exercise: exercises.Exercise, fading: fade.Fade
) -> tuple[float, int, metacognition.Mode]:
    difficulty, minutes, rules = exercise.difficulty, exercise.minutes, ctx.rules
    if difficulty is None:
        ability = ctx.ability(enrolment).belief.mean + choice.node.progress.skill.belief.mean
        reach = sigmoid(ability - fade.AIM_LOGITS[fading.zpd_aggressiveness])
        difficulty = min(rules.hardest, max(rules.easiest, reach))
    mode = metacognition.tutor_mode(ctx)
    if mode == "lighter":
        difficulty, minutes = difficulty * 0.7, max(min(5, minutes), int(minutes * 0.6))
    elif mode == "scaffolding":
        difficulty *= 0.75
    difficulty += 0.1 * metacognition.bias(ctx.learner)
    return round(min(rules.hardest, max(rules.easiest, difficulty)), 4), minutes, mode


def activity_for(ctx: Context, enrolment: Enrolment, current: Phase, choice: Choice, fading: fade.Fade) -> Activity:
    concept, exercise = choice.node.concept, exercises.exercise_for(ctx.rules, choice)
    difficulty, minutes, mode = _effort(ctx, enrolment, choice, exercise, fading)
    brief = None
    if fading is not fade.HIGH:
        brief = motivation.brief(ctx, enrolment, concept, lesson=exercise is exercises.LESSON)
    return Activity(current, choice, concept, exercise, difficulty, minutes, mode, brief, fading)


def _stands(ctx: Context, enrolment: Enrolment, view: Frontier, issued: Issued) -> bool:
    upcoming = enrolment.upcoming
    return (
        (issued.attempt, issued.agreed) == (upcoming.attempt, upcoming.agreed)
        and 0 <= ctx.now - issued.at <= ctx.rules.session_gap_seconds
        and not (issued.reason == "optional" and view.due)
    )


def _held(ctx: Context, enrolment: Enrolment) -> _Held | None:
    view, upcoming = frontier(ctx, enrolment), enrolment.upcoming
    held: _Held | None = enrolment.cache.activity
    issued = held.issued if held else upcoming.issued
    if issued and _stands(ctx, enrolment, view, issued):
        if held and held.seq == ctx.learner.seq:
            return held
        if not view.gate.is_locked(view.course.concepts[issued.concept]):  # it may have been issued under other rules
            return _Held(issued, Choice(view.node(issued.concept), issued.reason, issued.recall), 0, False)

    proactive, current = fade.fade(ctx).proactive_review_enabled, phase(ctx, enrolment, view)
    chosen = choose(ctx, enrolment, view, current, proactive=proactive)
    if chosen is None:
        return None
    issued = Issued(
        at=ctx.now,
        attempt=upcoming.attempt,
        agreed=upcoming.agreed,
        concept=chosen.node.concept.id,
        reason=chosen.reason,
        recall=exercises.is_recall(chosen),
        phase=current,
    )
    certain = not view.due and ctx.now + ctx.rules.session_gap_seconds < view.day_end
    held = enrolment.cache.activity = _Held(issued, chosen, ctx.learner.seq, certain)
    return held


def next_choice(ctx: Context, enrolment: Enrolment) -> Choice | None:
    """What a tutor should take next, unless the day is over."""
    held = _held(ctx, enrolment) if daily_goal.left(ctx) else None
    if held and held.choice.reason == "optional":
        is_wanted = daily_goal.extra(ctx) and held.issued.concept not in frontier(ctx, enrolment).set_aside
        return held.choice if is_wanted else None
    return held.choice if held else None


def next_activity(ctx: Context, enrolment: Enrolment) -> Activity | None:
    """`None` if the course has no concepts."""
    held = _held(ctx, enrolment)
    if held and not held.activity:
        held.activity = activity_for(ctx, enrolment, held.issued.phase, held.choice, fade.fade(ctx))
    return held.activity if held else None


def unsaved(ctx: Context) -> list[ActivityIssued]:
    """What to write when the learner leaves memory: each held activity that might not be chosen again."""
    return [
        ActivityIssued(ctx.now, enrolment.id, held.issued)
        for enrolment in ctx.learner.enrolments.values()
        if (held := enrolment.cache.activity) and not held.certain
        if _stands(ctx, enrolment, frontier(ctx, enrolment), held.issued)
    ]
