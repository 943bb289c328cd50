"""The one piece of coaching, if any, that a step of the guided flow brings.

Nothing records what was said. A piece is about the answer that was just given, or has its own place among a session's
answers, so none comes twice running.
"""

from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct

from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.records import Concept, Feedback
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.mastery.update import on_plateau
from tutor_actors.teaching.reflection import fade, metacognition, motivation, sessions
from tutor_actors.teaching.reports import alerts

Kind = Literal[
    "check_in",
    "break",
    "motivation",
    "milestone",
    "effort",
    "new_angle",
    "self_estimate",
    "calibration",
    "teach_back",
    "transfer",
    "mirror",
    "alert",
]
CYCLE = 40  # answers, after which a long session has its turns again
ALERT_AT, MIRROR_AT, ESTIMATE_EVERY, TRANSFER_EVERY, BREAK_EVERY = 1, 5, 8, 4, 5
LEAST_ESTIMATES = 5  # before they are said to show a habit
SURPRISE = 0.75  # between a self-estimate and its result, as when someone who was fairly sure is wrong


class Piece(Struct, frozen=True, gc=False):
    kind: Kind
    about: Any = None


def answers_so_far(ctx: Context) -> int:
    return ctx.learner.session.answers if sessions.is_live(ctx) else 0


def opening(ctx: Context) -> Piece | None:
    """A check-in, unless this session has had one."""
    last = ctx.learner.affects[-1] if ctx.learner.affects else None
    is_done = last is not None and last.session_id == sessions.label(ctx)
    return None if is_done else Piece("check_in")


def _on_the_answer(ctx: Context, enrolment: Enrolment, concept: Concept, feedback: Feedback) -> Iterator[Piece]:
    progress, motivates = ctx.progress(enrolment, concept.id), fade.fade(ctx) is not fade.HIGH
    transfers = enrolment.transfers.get(concept.id)
    if transfers and progress.challenges.endswith("T") and transfers[-1].score < 1:
        yield Piece("teach_back", concept.name)
    if feedback.calibration_delta is not None and abs(feedback.calibration_delta) >= SURPRISE:
        yield Piece("calibration", feedback.calibration_delta)
    if feedback.gained and concept.kind == "skill" and motivates:
        yield Piece("milestone", concept.name)
    if progress.fail_run == ctx.rules.stuck_after - 1 and motivates:
        yield Piece("effort")
    if concept.kind == "skill" and on_plateau(ctx.rules, progress) and not progress.stalled % ctx.rules.plateau_answers:
        yield Piece("new_angle", concept.name)


def _is_news(ctx: Context, alert: alerts.Alert) -> bool:
    if alert.kind == "CALIBRATION_DIVERGING":
        return len(ctx.learner.calibrations) >= LEAST_ESTIMATES
    return alert.kind in alerts.METACOGNITIVE or alert.urgency == "critical"


def _in_its_turn(ctx: Context, enrolment: Enrolment, concept: Concept, turn: int) -> Iterator[Piece]:
    progress = ctx.progress(enrolment, concept.id)
    opens = turn == 0 and fade.fade(ctx) is not fade.HIGH
    if opens and (feeling := motivation.hard_feeling(ctx)):
        yield Piece("motivation", feeling)
    is_review = progress.mastered and concept.kind == "skill" and not progress.fail_run
    if is_review and turn % TRANSFER_EVERY == 0 and "T" not in progress.challenges[-TRANSFER_EVERY:]:
        yield Piece("transfer", concept.name)
    brief = motivation.brief(ctx, enrolment, concept, lesson=True) if opens else None
    if brief and brief.kind != "growth_mindset":  # effort is credited when it is made
        yield Piece("motivation", brief)
    if turn == ALERT_AT:
        yield from (Piece("alert", each) for each in alerts.pressing(ctx, enrolment, concept) if _is_news(ctx, each))
    if turn == MIRROR_AT and answers_so_far(ctx) < CYCLE and (mirror := metacognition.mirror(ctx, ctx.learner.tallies)):
        yield Piece("mirror", mirror)
    if turn % ESTIMATE_EVERY == 2:
        yield Piece("self_estimate")


def for_step(
    ctx: Context, enrolment: Enrolment, following: Concept | None, answered: list[tuple[int, Feedback]]
) -> Piece | None:
    """`answered` has the concept and the feedback of each answer that this call has marked."""
    count, concepts = answers_so_far(ctx), enrolment.course.concepts
    turns = range(count - len(answered) + 1, count + 1) if answered or count else range(1)
    if sessions.is_overloaded(ctx) and (not answered or any(turn % BREAK_EVERY == 0 for turn in turns)):
        return Piece("break")
    for key, feedback in reversed(answered):
        for piece in _on_the_answer(ctx, enrolment, concepts[key], feedback) if key in concepts else ():
            return piece
    for turn in turns:
        for piece in _in_its_turn(ctx, enrolment, following, turn % CYCLE) if following else ():
            return piece
    return None
