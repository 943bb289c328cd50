"""What one answer shows: the new estimates, the review schedule, and the mastery rule."""

from msgspec import Struct
from msgspec.structs import replace

from tutor_actors.algorithms import bkt, fsrs, prediction, sm2
from tutor_actors.algorithms.fsrs import Rating
from tutor_actors.model.calendar import DAY, HOUR, age
from tutor_actors.model.concept import APPLY, RECALL, Concept, ErrorType, Failure, Progress
from tutor_actors.model.domain import Domain, Pace, Tally
from tutor_actors.model.events import Answered
from tutor_actors.model.learner import ActivityType, Recent, Session
from tutor_actors.model.receipts import Receipt
from tutor_actors.pedagogy import gate, misconceptions, sessions
from tutor_actors.pedagogy.frontier import frontier, is_met
from tutor_actors.pedagogy.phase import diagnostic_goes_on
from tutor_actors.pedagogy.rules import FADING, MASTERY
from tutor_actors.pedagogy.selection import ANTI_REPEAT
from tutor_actors.pedagogy.turn import Turn

CLEAN_RUN_TO_MASTER = 5
FAILURES_TO_REVOKE = 2
MILESTONES = (0.7, 0.5)  # and mastery itself
RISE = 0.025  # a smaller gain in p is no progress
_CHALLENGE_LETTERS = {"MASTERY_CHALLENGE": "C", "FEYNMAN_PROMPT": "F", "TRANSFER_PROBE": "T"}


class Attempt(Struct, gc=False):
    type: ActivityType
    success: bool
    id: str = ""
    hints: int = 0
    seconds: int | None = None
    confidence: float | None = None
    error_type: ErrorType = ""
    notes: str = ""
    misconception: str = ""
    misconception_detail: str = ""
    initiated: bool | None = None
    chosen: bool = False  # by the learner rather than the tutor
    self_estimate: float | None = None
    valued: bool = False  # it came with a brief on the subject's value
    rung: int | None = None  # drills only, like the rest
    options: int = 0
    by_server: bool = False
    seen_key: bool = False

    @property
    def clean(self) -> bool:
        return self.success and not self.hints and not self.seen_key


def rating(attempt: Attempt) -> Rating:
    if not attempt.success:
        return Rating.Again
    if not attempt.clean or (attempt.confidence is not None and attempt.confidence < 0.5):
        return Rating.Hard
    return Rating.Easy if attempt.confidence is not None and attempt.confidence >= 0.9 else Rating.Good


def _cards(domain: Domain, old: Progress, attempt: Attempt, now: float, day: int) -> tuple[fsrs.Card, sm2.Card | None]:
    """Drilling in one sitting must not balloon the interval, so most answers of a day are not reviews."""
    failed_today = old.failure is not None and old.failure.day == day
    if old.card and old.seen_day == day and (attempt.success or failed_today) and now < old.card.due:
        return old.card, old.sm2_card
    card = fsrs.review(old.card, rating(attempt), now)
    if domain.scheduler != "sm2":
        return card, None
    grade = (Rating.Good if failed_today else Rating.Easy) if attempt.clean else rating(attempt)
    return card, sm2.review(old.sm2_card, grade, now)


def _progress(
    domain: Domain, old: Progress, attempt: Attempt, *, now: float, day: int, noise: tuple[float, float],
    initiated: bool,
) -> tuple[Progress, prediction.Skill]:  # fmt: skip
    success, clean = attempt.success, attempt.clean
    ability, skill = domain.ability, old.skill
    if success and not clean:
        p = bkt.learning_step(old.p)
    else:
        p = bkt.update(old.p, success, slip=noise[0], guess=noise[1])
        ability, skill = prediction.update(learner=ability, concept=skill, correct=success)
    clean_run = old.clean_run + 1 if clean else 0
    fail_run = 0 if success else old.fail_run + 1

    rung, applied = old.rung, old.applied
    if attempt.rung is not None:
        rung = min(APPLY, attempt.rung + 1) if clean else max(RECALL, attempt.rung - (not success))
        applied = applied or (clean and attempt.rung == APPLY)
    revoked = old.mastered and (fail_run >= FAILURES_TO_REVOKE or (old.provisional and not success))
    mastered = (old.mastered and not revoked) or (
        clean
        and p >= MASTERY
        and (applied or attempt.rung is None)
        and (clean_run >= CLEAN_RUN_TO_MASTER or prediction.predict(learner=ability, concept=skill) >= MASTERY)
    )
    rose = mastered or revoked or p >= old.best_p + RISE
    card, sm2_card = _cards(domain, old, attempt, now, day)
    challenges = old.challenges + _CHALLENGE_LETTERS.get(attempt.type, ".")
    recent_failure = old.failure if old.failure and age(old.failure.at, now) <= 2 * DAY else None
    progress = Progress(
        p=p,
        skill=skill,
        card=card,
        sm2_card=sm2_card,
        mastered=mastered,
        mastery_changed_at=old.mastery_changed_at if mastered == old.mastered else now,
        attempts=old.attempts + 1,
        successes=old.successes + success,
        clean_run=clean_run,
        fail_run=fail_run,
        best_p=p if rose else old.best_p,
        stalled=0 if rose else old.stalled + 1,
        seen_at=now,
        seen_day=day,
        days=old.days + (old.seen_day != day),
        initiated=old.initiated + initiated,
        failure=recent_failure
        if success
        else Failure(now, day, attempt.hints, attempt.error_type, attempt.misconception),
        challenges=challenges[-50:].lstrip("."),
        challenge_passed=mastered and (old.challenge_passed or (success and attempt.type == "MASTERY_CHALLENGE")),
        rung=rung,
        applied=applied and not revoked,
        server_marked=(old.server_marked or (clean and attempt.by_server)) and not revoked,
        placed=old.placed and not revoked,
        provisional=old.provisional and not clean and not revoked,
    )
    return progress, ability


def _tally(turn: Turn, old: Progress, attempt: Attempt, session: Session, *, initiated: bool, review: bool) -> Tally:
    opens, known, repeat = session.answers == 1, old.p >= turn.rules.mid, attempt.type != "NEW_CONCEPT"
    early = attempt.chosen and repeat and turn.now < (old.due or 0)
    active = 0 if opens else int(session.active_seconds) - int(turn.learner.session.active_seconds)
    return Tally(
        session.day, 1, +initiated, +opens, +(opens and initiated), +known, known * attempt.hints, +repeat, +early,
        +review, active,
    )  # fmt: skip


def _milestone(before: float, after: float) -> float:
    for milestone in MILESTONES:
        if before < milestone <= after:
            return milestone
    return 0.0


def weigh(turn: Turn, domain: Domain, concept: Concept, attempt: Attempt) -> Answered:
    """The event for an answer. The caller has checked the gate."""
    now, old, pace, success = turn.now, concept.progress, domain.pace, attempt.success
    view = frontier(turn, domain)
    node = view.nodes[concept.id]
    if success and (attempt.error_type or attempt.misconception):
        attempt = replace(attempt, error_type="", misconception="")
    elif attempt.misconception:
        attempt = replace(attempt, misconception=misconceptions.label(concept, attempt.misconception))
    session = sessions.after_answer(turn, success=success, initiated=attempt.initiated)
    initiated = session.initiated if attempt.initiated is None else attempt.initiated
    noise = bkt.noise(attempt.error_type, options=attempt.options)
    progress, ability = _progress(domain, old, attempt, now=now, day=session.day, noise=noise, initiated=initiated)

    unlocked = gate.unlocked_by(turn, domain, concept) if is_met(progress, turn.rules) else ()
    review = node.is_due and (node.mastered or node.retention < FADING)
    this = Recent(now, domain.id, concept.id, attempt.type, success, attempt.seconds, attempt.confidence, "", "")
    latest = [*turn.learner.recent[-9:], this][-session.answers :]
    receipt = Receipt(
        domain.id,
        concept.id,
        success,
        progress.mastered,
        round(progress.p, 4),
        round(prediction.predict(learner=domain.ability, concept=old.skill), 4),
        round(max(0.0, (progress.due or now) - now) / HOUR, 2),
        sessions.engagement(success, attempt.confidence),
        sessions.fatigue(latest),
        sessions.frustration(latest),
        unlocked,
        old.mastered and not progress.mastered,
        None if attempt.self_estimate is None else attempt.self_estimate - success,
    )
    new_pace = Pace(
        diagnostic_goes_on(domain, view, concept, p=progress.p, unlocks=bool(unlocked)),
        pace.answers + 1,
        (concept.id, *filter(concept.id.__ne__, pace.latest))[:ANTI_REPEAT],
        pace.review_run + 1 if review else 0,
        pace.debug_run + 1 if concept.id in view.misconceived else 0,
        pace.value_briefs + attempt.valued,
        MASTERY if progress.mastered and not old.mastered else _milestone(old.p, progress.p),
        old.p,
    )
    return Answered(
        now, attempt.type, receipt, progress, ability, new_pace, session,
        _tally(turn, old, attempt, session, initiated=initiated, review=review), noise[0], noise[1],
        attempt.id, attempt.seconds, attempt.confidence, attempt.hints, attempt.error_type, attempt.notes,
        attempt.misconception, attempt.misconception_detail if attempt.misconception else "",
    )  # fmt: skip
