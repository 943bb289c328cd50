"""Which stocked question comes next on a concept, and when a question has been seen too lately to show anything.

A concept's stock is gone through in order, from where it was left. Nothing here works out a key.
"""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Literal

from msgspec import Struct

from tutor_actors.marking import digests, templates
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.questions import Question
from tutor_actors.model.records import APPLY, RECALL, Concept
from tutor_actors.teaching import terms
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.mastery.update import rung_of

DRAWS = 12  # of a template's values, among which to find some that are fresh and have a key
Supply = Literal["none", "low", "enough"]


class Drawn(Struct, frozen=True, gc=False):
    question: Question
    digest: int  # of its text as it will be asked
    values: tuple[str, ...]  # of a template's variables


def digest(concept_id: int, question: str) -> int:
    return digests.of_question(f"{concept_id} {question.strip()}")


def is_spent(ctx: Context, enrolment: Enrolment, concept: Concept, question: int, *, probe: bool) -> bool:
    """It was passed or undone today."""
    drills = enrolment.drills
    return (concept.kind == "skill" or probe) and question in drills.spent_questions and ctx.is_today(drills.spent_day)


def repeats(ctx: Context, enrolment: Enrolment, concept: Concept) -> list[int]:
    """The questions that would earn no clean pass, oldest first. A fact has one question, so it has none.

    Until a skill is mastered, its last question is among them however old. So one question never masters it.
    """
    progress = ctx.progress(enrolment, concept.id)
    days = 0 if terms.is_entered_only(enrolment) else ctx.rules.repeat_days  # no tutor will write a new one
    return [
        each.digest
        for each in (progress.asked if concept.kind == "skill" else ())
        if ctx.days_since(each.day) <= days or (each is progress.asked[-1] and not progress.mastered)
    ]


def _rungs(ctx: Context, enrolment: Enrolment, concept: Concept, *, probe: bool) -> tuple[int, ...]:
    """Of the questions that will do, best first. A harder one can stand in, and any can serve as a review."""
    progress = ctx.progress(enrolment, concept.id)
    if concept.kind == "fact":
        return (RECALL,)
    if terms.is_entered_only(enrolment):  # there is no tutor to judge an explanation, or to write what is missing
        return (APPLY, RECALL) if rung_of(concept, progress) else (RECALL, APPLY)
    if probe or progress.mastered:
        return (APPLY,) if probe else (APPLY, RECALL)
    rung = rung_of(concept, progress)
    return (RECALL, APPLY) if rung == RECALL else (rung,)


def _suits(question: Question, *, probe: bool, direct: bool) -> bool:
    if probe:
        return question.check not in ("rubric", "self") and not 0 < len(question.options) < 4
    return not direct or question.check != "rubric"


def _in_turn(ctx: Context, enrolment: Enrolment, concept: Concept, *, probe: bool, direct: bool) -> Iterator[Drawn]:
    stock = enrolment.course.questions.get(concept.id, ())
    withheld = [each.question_id for each in enrolment.changes.disputes if each.concept == concept.id]
    lately = [each for each in ctx.progress(enrolment, concept.id).asked if each.question_id][-1:]
    start = next((place for place, each in enumerate(stock, 1) if lately and each.id == lately[0].question_id), 0)
    last = lately[0].digest if lately else 0
    for rung in _rungs(ctx, enrolment, concept, probe=probe):
        for place in chain(range(start, len(stock)), range(min(start, len(stock)))):
            question = stock[place]
            if question.rung != rung or question.id in withheld or not _suits(question, probe=probe, direct=direct):
                continue
            seed = f"{enrolment.id} {concept.id} {ctx.learner.seq}"
            for values in templates.draws(question, seed, DRAWS) if question.variables else [()]:
                asked = digest(concept.id, templates.worded(question.text, question, values))
                if not (values and asked == last) and not is_spent(ctx, enrolment, concept, asked, probe=probe):
                    yield Drawn(question, asked, values)


def candidates(
    ctx: Context,
    enrolment: Enrolment,
    concept: Concept,
    *,
    probe: bool = False,
    direct: bool = False,
    stale: bool = True,
) -> Iterator[Drawn]:
    """Best first. `direct` leaves out what needs a tutor to mark it. The `stale` ones are repeats, and come last."""
    lately, put_off = repeats(ctx, enrolment, concept), []
    for drawn in _in_turn(ctx, enrolment, concept, probe=probe, direct=direct):
        if drawn.digest in lately:
            put_off.append(drawn)
        else:
            yield drawn
    if stale:
        yield from sorted(put_off, key=lambda drawn: lately.index(drawn.digest))


def supply(ctx: Context, enrolment: Enrolment, concept: Concept, *, probe: bool = False) -> Supply:
    """Of questions that could earn a clean pass now."""
    if concept.id not in enrolment.course.questions:
        return "none"
    wanted = 1 if concept.kind == "fact" else ctx.rules.low_stock
    found = len(list(islice(candidates(ctx, enrolment, concept, probe=probe, stale=False), wanted)))
    return "enough" if found == wanted else "low" if found else "none"
