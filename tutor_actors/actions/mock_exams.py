"""A mock exam: a round on what has been studied, with no mark until all of it is handed in."""

import random
from collections.abc import Iterator, Mapping
from itertools import islice

from msgspec import Struct

from tutor_actors.actions import drills, lookup, practice, rounds, serving
from tutor_actors.actions.change import Change, giving
from tutor_actors.actions.trial import trying
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.events import DrillOpened
from tutor_actors.model.records import Drill
from tutor_actors.refusals import Refused
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.reports import standing

LENGTH = serving.MAX_ROUND  # so that each of its marks can still be disputed


class Returned(Struct, frozen=True):
    """Nothing was recorded, because these answers cannot be read."""

    paper: list[practice.Posed]
    doubts: dict[str, Refused]  # by drill


class Results(Struct, frozen=True):
    marks: list[practice.Marked]


def _suits(drill: Drill) -> bool:
    return practice.is_direct(drill) and drill.question.check != "self"


def _drawn(ctx: Context, enrolments: list[Enrolment]) -> Iterator[tuple[Enrolment, Drill]]:
    shuffler, most = random.Random(f"{ctx.learner.id} {ctx.learner.seq}"), serving.MAX_CONCEPTS_TRIED
    studied = [(each, key) for each in enrolments for key in each.progress.keys() & each.course.questions.keys()]
    for enrolment, key in shuffler.sample(studied, min(most, len(studied))):
        concept = enrolment.course.concepts[key]
        if enrolment.drills.on(key) in drills.all_awaiting(ctx, enrolment):
            continue
        stale = enrolment.progress[key].mastered  # a repeat would set back a skill that is still being learnt
        if not standing.is_locked(ctx, enrolment, concept):
            drill = serving.draw(ctx, enrolment, concept, direct=True, stale=stale)
            yield from [(enrolment, drill)] if drill and _suits(drill) else []


def paper(ctx: Context, enrolment_id: str = "") -> Change[list[practice.Posed]]:
    """Questions that are open already are part of it, so asking again gives the same paper."""
    enrolments = lookup.scope(ctx, enrolment_id)
    waiting = [
        (each, drill)
        for each in enrolments
        for drill in drills.all_awaiting(ctx, each)
        if _suits(drill) and drill.concept in each.progress
    ][:LENGTH]
    new = list(islice(_drawn(ctx, enrolments), LENGTH - len(waiting)))
    found = sorted([*waiting, *new], key=lambda pair: pair[1].id)
    events = [DrillOpened(ctx.now, each.id, drill, joins=True) for each, drill in new]
    return giving([practice.posed(*pair) for pair in found], events)


def hand_in(ctx: Context, answers: Mapping[str, str]) -> Change[Results | Returned]:
    """By drill. A blank is wrong. A question that has lapsed, or was answered otherwise elsewhere, is left out."""
    still_open, doubts, marks = [], {}, []
    with trying(ctx, rounds.holders(ctx, answers)) as trial:
        for drill_id, text in islice(answers.items(), LENGTH):
            reply = drills.Reply(drill_id=drill_id, text=text, entered=True, gave_up=not text.strip())
            try:
                if drill_id not in ctx.learner.receipts:
                    still_open.append(practice.asked(trial.ctx, drill_id))
                change = drills.grade(trial.ctx, reply)
            except Refused as refused:
                if still_open and still_open[-1].drill_id == drill_id:
                    doubts[drill_id] = refused
                continue
            if isinstance(graded := change.result(), drills.Graded):
                trial.add(change.events)
                marks.append(practice.marked(trial.ctx, drill_id, graded))
    if doubts:
        return giving(Returned(still_open, doubts))
    return giving(Results(list(filter(None, marks))), trial.events)
