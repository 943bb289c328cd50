"""Freezing a drill before it is answered, and turning its answer into evidence."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from tutor_actors.actions import lookup
from tutor_actors.actions.change import Change, giving
from tutor_actors.marking import answers, choice, digests, keys, loading, stock
from tutor_actors.marking.verdicts import Mark
from tutor_actors.model.calendar import DAY
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.events import Answered, DrillOpened, KeyShown
from tutor_actors.model.questions import Question
from tutor_actors.model.receipts import Receipt
from tutor_actors.model.records import (
    APPLY,
    EXPLAIN_BACK,
    Answer,
    Concept,
    Drill,
    Feedback,
    Marking,
    Words,
)
from tutor_actors.refusals import Refused
from tutor_actors.teaching import terms
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.mastery import placement, rotation
from tutor_actors.teaching.mastery.attempt import Attempt
from tutor_actors.teaching.mastery.evidence import assess
from tutor_actors.teaching.mastery.update import rung_of
from tutor_actors.teaching.reports import standing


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
    entered: bool = False  # by the learner, with no model in between
    gave_up: bool = False  # no words can say so, as any might be the key


class Graded(Struct, frozen=True, gc=False):
    enrolment: Enrolment
    concept: int
    correct: bool
    feedback: Feedback
    duplicate: bool = False


class ToJudge(Struct, frozen=True, gc=False):
    """A stocked drill that the server cannot mark. Its answer is fixed, so its rubric may now be shown."""

    enrolment: Enrolment
    drill: Drill


def _stands(ctx: Context, enrolment: Enrolment, drill: Drill) -> bool:
    concept = enrolment.course.concepts[drill.concept]
    return ctx.age(drill.at) < DAY and (drill.probe or not standing.is_locked(ctx, enrolment, concept))


def all_awaiting(ctx: Context, enrolment: Enrolment) -> list[Drill]:
    """The drills that await an answer, but for any that has lapsed or whose concept has been locked."""
    return [each for each in enrolment.drills.unanswered() if _stands(ctx, enrolment, each)]


def awaiting(ctx: Context, enrolment: Enrolment) -> Drill | None:
    return next(iter(all_awaiting(ctx, enrolment)), None) if enrolment.drills.open else None


def _terms(drill: Drill) -> Drill:
    return replace(
        drill,
        id="",
        at=0.0,
        question=replace(drill.question, options=tuple(sorted(drill.question.options))),
        replacement=False,
    )


def pass_gate(ctx: Context, enrolment: Enrolment, concept: Concept) -> None:
    """Placement may probe a locked concept, with one question at a time."""
    if standing.is_locked(ctx, enrolment, concept):
        if (waiting := awaiting(ctx, enrolment)) and waiting.probe:
            lookup.pass_gate(ctx, enrolment, concept, "probe")
        elif enrolment.drills.picked != concept.id:
            lookup.pass_gate(
                ctx, enrolment, concept, "placement" if placement.is_under_way(ctx, enrolment) else "drill"
            )


def _check_it_may_be_set(ctx: Context, enrolment: Enrolment, concept: Concept, draft: Drill) -> None:
    pass_gate(ctx, enrolment, concept)
    if draft.probe and draft.question.check == "rubric":
        raise Refused("probe_needs_key")
    if draft.rung == EXPLAIN_BACK and draft.question.check != "rubric":
        raise Refused("rung_needs_rubric", name=concept.name)
    if rotation.is_spent(ctx, enrolment, concept, rotation.digest(concept.id, draft.question.text), probe=draft.probe):
        raise Refused("question_used")


def in_context(ctx: Context, enrolment: Enrolment, concept: Concept, draft: Drill, *, probe: bool) -> Drill:
    """With its rung, and with what would keep a pass from being clean."""
    old = enrolment.drills.on(concept.id)
    unanswered_at = old.at if old and not old.is_sealed else enrolment.drills.abandoned.get(concept.id)
    return replace(
        draft,
        probe=probe,
        rung=APPLY if probe else rung_of(concept, ctx.progress(enrolment, concept.id)),
        repeated=rotation.digest(concept.id, draft.question.text) in rotation.repeats(ctx, enrolment, concept),
        replacement=unanswered_at is not None and ctx.age(unanswered_at) < DAY,
    )


def drafted(ctx: Context, concept: Concept, question: Question) -> Drill:
    loading.require(question)
    question, drill_id = keys.checked(question), ctx.new_id()
    question = replace(question, options=choice.ordered(question.options, drill_id)) if question.options else question
    return Drill(drill_id, concept.id, ctx.now, question, APPLY, gives_key_away=keys.is_given_away(question))


def freeze(
    ctx: Context, enrolment: Enrolment, concept: Concept, question: Question, uses: Sequence[str]
) -> Change[Frozen]:
    """It replaces any open drill. If that was on the same concept, its key may have been seen."""
    terms.check_may_relay(enrolment)
    waiting, probe = awaiting(ctx, enrolment), enrolment.drills.picked == concept.id
    draft = Drill("", concept.id, ctx.now, question, APPLY)
    _check_it_may_be_set(ctx, enrolment, concept, in_context(ctx, enrolment, concept, draft, probe=probe)) if not (
        waiting and waiting.question.text == question.text.strip()
    ) else None
    drill = replace(drafted(ctx, concept, question), uses=lookup.concept_ids(enrolment, uses, "uses"))
    drill = in_context(ctx, enrolment, concept, drill, probe=probe)
    if waiting and _terms(waiting) == _terms(drill):
        return giving(Frozen(waiting, duplicate=True))
    _check_it_may_be_set(ctx, enrolment, concept, drill)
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
        for drill in enrolment.drills.unanswered():
            if drill.id == drill_id and not enrolment.archived:
                if _stands(ctx, enrolment, drill):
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


def attempt_at(drill: Drill, answer: Answer, *, by_server: bool, entered: bool = False) -> Attempt:
    met = answer.words.criteria_met if answer.words else ()
    return Attempt(
        answer,
        uses=drill.uses,
        rung=drill.rung,
        options=len(drill.question.options),
        by_server=by_server,
        self_rated=entered and not by_server,
        seen_key=drill.replacement or drill.gives_key_away or drill.repeated,
        nearly=2 * sum(met) > len(met),
    )


def answered(ctx: Context, enrolment: Enrolment, drill: Drill, attempt: Attempt, marking: Marking) -> Answered:
    """The event for a marked drill that is no probe."""
    concept = enrolment.course.concepts[drill.concept]
    event = assess(ctx, enrolment, concept, attempt)
    event.feedback = replace(event.feedback, marking=replace(marking, rung=rung_of(concept, event.progress.mastery)))
    return event


def _mark(enrolment: Enrolment, drill: Drill, reply: Reply) -> Mark | None:
    """`None` if it must be judged against a rubric that has not been shown."""
    if reply.entered and drill.question.criteria:
        if not (drill.question.check == "self") or enrolment.course.concepts[drill.concept].kind != "fact":
            raise Refused("needs_tutor", name=enrolment.course.concepts[drill.concept].name)
        return None if drill.is_sealed or not reply.criteria_met else Mark(all(reply.criteria_met))
    if reply.gave_up:
        return Mark(False)
    if reply.entered and reply.text in drill.question.options:  # it was tapped, so it is no letter
        return Mark(reply.text == drill.question.key, option=reply.text)
    try:
        return answers.mark(drill.question, drill.given or reply.text, None if drill.is_sealed else reply.criteria_met)
    except Refused as refused:
        if drill.is_stocked and refused.code == "criteria_count":
            return None
        raise


def grade(ctx: Context, reply: Reply) -> Change[Graded | ToJudge]:
    """The same answer sent again gets the feedback that it got the first time."""
    drill_id = reply.drill_id.strip()
    if drill_id in ctx.learner.receipts:
        return giving(regrade(ctx, ctx.learner.receipts[drill_id], reply))
    enrolment, drill = find(ctx, drill_id)
    if not reply.entered:
        terms.check_may_relay(enrolment)
    loading.require(drill.question)
    if (mark := _mark(enrolment, drill, reply)) is None:
        if not drill.is_sealed:
            return giving(ToJudge(enrolment, drill))
        shown = KeyShown(ctx.now, enrolment.id, drill.concept, reply.text)
        return giving(ToJudge(enrolment, replace(drill, given=reply.text)), [shown])
    criteria = tuple(reply.criteria_met or ()) if drill.question.criteria and not drill.is_sealed else ()
    said = mark.option or drill.given or reply.text
    words = Words(
        drill.question.text, said, rotation.digest(drill.concept, drill.question.text), criteria, drill.question.id
    )
    answer = _answer(ctx, enrolment, drill, reply, words, correct=mark.correct)
    attempt = attempt_at(drill, answer, by_server=not drill.question.criteria, entered=reply.entered)
    marking = Marking(
        answer_digest=digests.of_answer(drill.question, reply.text),
        key=keys.shown(drill.question),
        rung=APPLY,
        clean=attempt.clean,
        by_server=attempt.by_server,
        accents_only=mark.near_miss == "accents",
        probe=drill.probe,
        near_miss=mark.near_miss or "",
        missing=tuple(criterion for criterion, met in zip(drill.question.criteria, criteria, strict=False) if not met),
        entered=reply.entered,
        explanation=stock.explanation(drill.question, said, mark) if drill.is_stocked else "",
    )
    if drill.probe:
        probed, placed = placement.assess_probe(ctx, enrolment, drill, words, marking, correct=mark.correct)
        return giving(Graded(enrolment, drill.concept, mark.correct, probed.feedback), [probed, *placed])
    event = answered(ctx, enrolment, drill, attempt, marking)
    return giving(Graded(enrolment, drill.concept, mark.correct, event.feedback), [event])
