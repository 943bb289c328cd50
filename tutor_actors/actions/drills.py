"""Freezing a drill before it is answered, and turning its answer into evidence."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from tutor_actors.actions import lookup
from tutor_actors.actions.change import Change, giving
from tutor_actors.model.calendar import DAY
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.events import Answered, DrillOpened
from tutor_actors.model.receipts import Receipt
from tutor_actors.model.records import (
    APPLY,
    EXPLAIN_BACK,
    Answer,
    Check,
    Concept,
    Drill,
    Feedback,
    Form,
    Marking,
    Words,
)
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.marking import answers, digests, keys, loading
from tutor_actors.teaching.mastery import placement
from tutor_actors.teaching.mastery.attempt import Attempt
from tutor_actors.teaching.mastery.evidence import assess
from tutor_actors.teaching.mastery.update import rung_of
from tutor_actors.teaching.names import clean
from tutor_actors.teaching.refusals import Refused
from tutor_actors.teaching.reports import standing


class Question(Struct, frozen=True, kw_only=True, gc=False):
    text: str
    check: Check
    key: str = ""
    also: Sequence[str] = ()
    options: Sequence[str] = ()
    tolerance: float = 0.0
    rubric: Sequence[str] = ()
    exact: bool = False
    form: Form | None = None
    unit: str = ""
    uses: Sequence[str] = ()


class Frozen(Struct, frozen=True, gc=False):
    drill: Drill
    duplicate: bool


class Reply(Struct, frozen=True, kw_only=True, gc=False):
    """A learner's answer to a drill."""

    drill_id: str
    text: str
    criteria_met: Sequence[bool] | None = None
    hints: int = 0
    misconception: str = ""


class Graded(Struct, frozen=True, gc=False):
    enrolment: Enrolment
    concept: int
    correct: bool
    feedback: Feedback
    duplicate: bool = False


def _question_digest(concept_id: int, question: str) -> int:
    return digests.of_question(f"{concept_id} {question.strip()}")


def awaiting(ctx: Context, enrolment: Enrolment) -> Drill | None:
    """The drill that awaits an answer, unless it has lapsed or its concept has been locked."""
    drill = enrolment.drills.open
    if drill is None or ctx.age(drill.at) >= DAY:
        return None
    return (
        drill
        if drill.probe or not standing.is_locked(ctx, enrolment, enrolment.course.concepts[drill.concept])
        else None
    )


def _terms(drill: Drill) -> Drill:
    return replace(drill, id="", at=0.0, options=tuple(sorted(drill.options)), replacement=False)


def _check_it_may_be_set(ctx: Context, enrolment: Enrolment, concept: Concept, draft: Drill) -> None:
    """Placement may probe a locked concept, with one question at a time."""
    if standing.is_locked(ctx, enrolment, concept):
        if (waiting := awaiting(ctx, enrolment)) and waiting.probe:
            lookup.pass_gate(ctx, enrolment, concept, "probe")
        elif not draft.probe:
            lookup.pass_gate(
                ctx, enrolment, concept, "placement" if placement.is_under_way(ctx, enrolment) else "drill"
            )
    if draft.probe and draft.check == "rubric":
        raise Refused("probe_needs_key")
    if draft.rung == EXPLAIN_BACK and draft.check != "rubric":
        raise Refused("rung_needs_rubric", name=concept.name)
    spent = enrolment.drills.spent_questions if ctx.is_today(enrolment.drills.spent_day) else ()
    if (concept.kind == "skill" or draft.probe) and _question_digest(concept.id, draft.question) in spent:
        raise Refused("question_used")


def _was_asked_lately(ctx: Context, enrolment: Enrolment, concept: Concept, question: str) -> bool:
    """A fact has one question, so only a skill's counts."""
    digest, asked = _question_digest(concept.id, question), ctx.progress(enrolment, concept.id).asked
    lately = (each for each in asked if each.digest == digest and ctx.days_since(each.day) <= ctx.rules.repeat_days)
    return concept.kind == "skill" and any(lately)


def freeze(ctx: Context, enrolment: Enrolment, concept: Concept, question: Question) -> Change[Frozen]:
    """It replaces any open drill. If that was on the same concept, its key may have been seen."""
    drills, waiting = enrolment.drills, awaiting(ctx, enrolment)
    probe = drills.picked == concept.id
    draft = Drill(
        id=ctx.new_id(),
        concept=concept.id,
        at=ctx.now,
        question=question.text.strip(),
        check=question.check,
        rung=APPLY if probe else rung_of(concept, ctx.progress(enrolment, concept.id)),
        key=question.key,
        also=tuple(question.also),
        options=tuple(map(clean, question.options)),
        tolerance=question.tolerance,
        rubric=tuple(map(clean, question.rubric)),
        probe=probe,
        exact=question.exact,
        form=question.form,
        unit=clean(question.unit),
        uses=lookup.concept_ids(enrolment, question.uses, "uses"),
        repeated=_was_asked_lately(ctx, enrolment, concept, question.text),
    )
    loading.require(draft)
    if waiting and waiting.question == draft.question and _terms(waiting) == _terms(keys.checked(draft)):
        return giving(Frozen(waiting, duplicate=True))
    _check_it_may_be_set(ctx, enrolment, concept, draft)
    old = drills.open
    unanswered_at = old.at if old and old.concept == concept.id else drills.abandoned.get(concept.id)
    drill = replace(keys.checked(draft), replacement=unanswered_at is not None and ctx.age(unanswered_at) < DAY)
    return giving(Frozen(drill, duplicate=False), [DrillOpened(ctx.now, enrolment.id, drill)])


def regrade(ctx: Context, receipt: Receipt | None, reply: Reply) -> Graded:
    if receipt is None:
        raise Refused("drill_undone")
    if receipt.feedback.marking is None or not digests.fits(receipt.feedback.marking.answer_digest, reply.text):
        raise Refused("drill_graded")
    enrolment = lookup.require(ctx, receipt.enrolment)
    return Graded(enrolment, receipt.concept, receipt.success, receipt.feedback, duplicate=True)


def find(ctx: Context, drill_id: str) -> tuple[Enrolment, Drill]:
    for enrolment in ctx.learner.last_used_first():
        if enrolment.drills.open and enrolment.drills.open.id == drill_id and not enrolment.archived:
            if drill := awaiting(ctx, enrolment):
                return enrolment, drill
            raise Refused("drill_lapsed")
    raise Refused("unknown_drill")


def _answer(ctx: Context, enrolment: Enrolment, drill: Drill, reply: Reply, words: Words, *, correct: bool) -> Answer:
    progress = ctx.progress(enrolment, drill.concept)
    return Answer(
        type="RECALL_EXERCISE" if progress.mastered else "PRACTICE" if progress.attempts else "NEW_CONCEPT",
        success=correct,
        id=drill.id,
        hints=reply.hints,
        misconception=reply.misconception.strip(),
        words=words,
    )


def attempt_at(drill: Drill, answer: Answer, *, by_server: bool) -> Attempt:
    met = answer.words.criteria_met if answer.words else ()
    return Attempt(
        answer,
        uses=drill.uses,
        rung=drill.rung,
        options=len(drill.options),
        by_server=by_server,
        seen_key=drill.replacement or drill.gives_key_away or drill.repeated,
        nearly=2 * sum(met) > len(met),
    )


def answered(ctx: Context, enrolment: Enrolment, drill: Drill, attempt: Attempt, marking: Marking) -> Answered:
    """The event for a marked drill that is no probe."""
    concept = enrolment.course.concepts[drill.concept]
    event = assess(ctx, enrolment, concept, attempt)
    event.feedback = replace(event.feedback, marking=replace(marking, rung=rung_of(concept, event.progress.mastery)))
    return event


def grade(ctx: Context, reply: Reply) -> Change[Graded]:
    """The same answer sent again gets the feedback that it got the first time."""
    drill_id = reply.drill_id.strip()
    if drill_id in ctx.learner.receipts:
        return giving(regrade(ctx, ctx.learner.receipts[drill_id], reply))
    enrolment, drill = find(ctx, drill_id)
    loading.require(drill)
    mark = answers.mark(drill, reply.text, reply.criteria_met)
    criteria = tuple(reply.criteria_met or ()) if drill.check == "rubric" else ()
    words = Words(drill.question, mark.option or reply.text, _question_digest(drill.concept, drill.question), criteria)
    answer = _answer(ctx, enrolment, drill, reply, words, correct=mark.correct)
    attempt = attempt_at(drill, answer, by_server=drill.check != "rubric")
    marking = Marking(
        answer_digest=digests.of_answer(drill, reply.text),
        key=keys.shown(drill),
        rung=APPLY,
        clean=attempt.clean,
        by_server=attempt.by_server,
        accents_only=mark.near_miss == "accents",
        probe=drill.probe,
        near_miss=mark.near_miss or "",
        missing=tuple(criterion for criterion, met in zip(drill.rubric, criteria, strict=False) if not met),
    )
    if drill.probe:
        probed, placed = placement.assess_probe(ctx, enrolment, drill, words, marking, correct=mark.correct)
        return giving(Graded(enrolment, drill.concept, mark.correct, probed.feedback), [probed, *placed])
    event = answered(ctx, enrolment, drill, attempt, marking)
    return giving(Graded(enrolment, drill.concept, mark.correct, event.feedback), [event])
