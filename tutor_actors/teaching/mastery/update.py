"""How one answer moves a concept's progress. This is the one place where study gains or loses mastery."""

from tutor_actors.algorithms import bkt, prediction
from tutor_actors.algorithms.prediction import Skill
from tutor_actors.model.calendar import DAY
from tutor_actors.model.progress import Progress
from tutor_actors.model.records import APPLY, RECALL, Estimate, Failure, Mastery, Practice
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.mastery.attempt import Attempt
from tutor_actors.teaching.rules import Rules

FAILURE_LASTS = 2 * DAY
_CHALLENGE_LETTERS = {"MASTERY_CHALLENGE": "C", "FEYNMAN_PROMPT": "F", "TRANSFER_PROBE": "T"}


def beliefs(
    rules: Rules, old: Progress, ability: Skill, attempt: Attempt, noise: tuple[float, float]
) -> tuple[float, Skill, Skill]:
    """The new p, ability and skill. A right answer that had help is practice, and no evidence."""
    p, skill, success = old.p, old.skill, attempt.answer.success
    if attempt.clean or not success:
        p = bkt.posterior(p, success, slip=noise[0], guess=noise[1])
        ability, skill = prediction.update(learner=ability, concept=skill, correct=success)
    return bkt.learning_step(p, learn=rules.learn, forget=rules.forget), ability, skill


def practice(ctx: Context, old: Progress, attempt: Attempt, *, day: int, initiated: bool) -> Practice:
    answer = attempt.answer
    if answer.success:
        failure = old.failure if old.failure and ctx.age(old.failure.at) <= FAILURE_LASTS else None
    else:
        failure = Failure(ctx.now, day, answer.hints, answer.error_type, answer.misconception)
    return Practice(
        attempts=old.attempts + 1,
        successes=old.successes + answer.success,
        clean_run=old.clean_run + 1 if attempt.clean else 0,
        fail_run=0 if answer.success else old.fail_run + 1,
        seen_at=ctx.now,
        seen_day=day,
        days=old.days + (old.seen_day != day),
        initiated=old.initiated + initiated,
        failure=failure,
        challenges=(old.challenges + _CHALLENGE_LETTERS.get(answer.type, "."))[-50:].lstrip("."),
    )


def mastery(
    ctx: Context, old: Progress, attempt: Attempt, practised: Practice, *, p: float, ability: Skill, skill: Skill
) -> Mastery:
    rules, success, clean = ctx.rules, attempt.answer.success, attempt.clean
    rung, applied = old.rung, old.applied
    if attempt.rung is not None:
        rung = min(APPLY, attempt.rung + 1) if clean else max(RECALL, attempt.rung - (not success))
        applied = applied or (clean and attempt.rung == APPLY)
    revoked = old.mastered and (practised.fail_run >= rules.failures_to_revoke or (old.provisional and not success))
    mastered = (old.mastered and not revoked) or (
        clean
        and p >= rules.mastery
        and (applied or attempt.rung is None)
        and (
            practised.clean_run >= rules.clean_run_to_master
            or prediction.predict(learner=ability, concept=skill) >= rules.mastery
        )
    )
    passed_challenge = success and attempt.answer.type == "MASTERY_CHALLENGE"
    return Mastery(
        mastered=mastered,
        mastery_changed_at=old.mastery_changed_at if mastered == old.mastered else ctx.now,
        rung=rung,
        applied=applied and not revoked,
        server_marked=(old.server_marked or (clean and attempt.by_server)) and not revoked,
        challenge_passed=mastered and (old.challenge_passed or passed_challenge),
        placed=old.placed and not revoked,
        provisional=old.provisional and not clean and not revoked,
    )


def estimate(rules: Rules, old: Progress, *, p: float, skill: Skill, mastered: bool) -> Estimate:
    if mastered or old.mastered or p >= old.best_p + rules.least_rise:
        return Estimate(p, skill, best_p=p, stalled=0)
    return Estimate(p, skill, best_p=old.best_p, stalled=old.stalled + 1)


def rung_of(progress: Progress | Mastery) -> int:
    """The rung of the concept's next drill."""
    return APPLY if progress.mastered else progress.rung


def on_plateau(rules: Rules, progress: Progress) -> bool:
    """Not mastered, with no new high of p for some answers, and not in the middle of a recovery."""
    stalled = progress.stalled >= rules.plateau_answers and progress.attempts > rules.plateau_answers
    return stalled and progress.clean_run < 2 and not progress.mastered
