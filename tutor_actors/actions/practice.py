"""Practice with no model: the next question across courses, and the learner's own answer to it.

These use the same drills as the chat, so the two can be used in turn. A `Posed` holds no key until it is answered.
"""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from tutor_actors.actions import drills, lookup, serving
from tutor_actors.actions.change import Change, giving
from tutor_actors.actions.trial import trying
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.events import DrillOpened
from tutor_actors.model.records import Check, Concept, Drill, Form
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.scheduling.frontier import frontier


class Scope(Struct, frozen=True):
    """By default, whatever is ready in any active course."""

    enrolment_id: str = ""
    concepts: Sequence[tuple[str, int]] | None = None  # only these, by enrolment and id, whether or not they are due


class Posed(Struct, frozen=True, kw_only=True):
    drill_id: str
    enrolment_id: str
    course: str
    concept: Concept
    question: str
    check: Check
    options: tuple[str, ...]
    form: Form | None
    self_rated: bool
    to_rate: str | None  # a self-rated question's key, once the learner has asked to see it


class ForTheTutor(Struct, frozen=True):
    """What comes next in a course needs a lesson, a rubric, or a question that is not in stock."""

    enrolment_id: str
    course: str
    concept: Concept


class Finished(Struct, frozen=True):
    for_the_tutor: list[ForTheTutor]


class Answered(Struct, frozen=True):
    graded: drills.Graded | None  # None: it is self-rated, and `following` is the same question with its key
    following: Posed | Finished


EVERYTHING = Scope()


def _posed(enrolment: Enrolment, drill: Drill) -> Posed:
    return Posed(
        drill_id=drill.id,
        enrolment_id=enrolment.id,
        course=enrolment.name,
        concept=enrolment.course.concepts[drill.concept],
        question=drill.question,
        check=drill.check,
        options=drill.options,
        form=drill.form,
        self_rated=drill.is_self_rated,
        to_rate=drill.key if drill.is_self_rated and not drill.is_sealed else None,
    )


def _by_urgency(ctx: Context, enrolments: list[Enrolment]) -> list[Enrolment]:
    """Reviews come first, in the course that has the most forgotten one."""

    def urgency(enrolment: Enrolment) -> float:
        view = frontier(ctx, enrolment)
        return next((view.progress(key).recall(view.day_end) for key in view.due), 2.0)

    return sorted(enrolments, key=urgency)


def _wanted(ctx: Context, enrolments: list[Enrolment], scope: Scope) -> Iterator[tuple[Enrolment, Concept]]:
    if scope.concepts is None:
        yield from ((each, one) for each in _by_urgency(ctx, enrolments) for one in serving.practicable(ctx, each))
        return
    by_id = {each.id: each for each in enrolments}
    for enrolment_id, key in scope.concepts:
        if (enrolment := by_id.get(enrolment_id)) and (concept := enrolment.course.concepts.get(key)):
            yield from [] if frontier(ctx, enrolment).gate.is_locked(concept) else [(enrolment, concept)]


def _left_over(ctx: Context, enrolments: list[Enrolment]) -> Iterator[ForTheTutor]:
    for each in enrolments:
        drill = drills.awaiting(ctx, each)
        concept = each.course.concepts[drill.concept] if drill else serving.chosen(ctx, each)
        if concept and (drill or concept.id not in frontier(ctx, each).waiting):
            yield ForTheTutor(each.id, each.name, concept)


def next_question(ctx: Context, scope: Scope = EVERYTHING) -> Change[Posed | Finished]:
    """Until it is answered, asking again gives the same one. A drill that awaits the tutor is left open."""
    enrolments = lookup.scope(ctx, scope.enrolment_id)
    waiting = {
        (each.id, drill.concept): (each, drill) for each in enrolments for drill in drills.all_awaiting(ctx, each)
    }
    for key, (enrolment, drill) in waiting.items():
        direct = not drill.probe and (drill.check != "rubric" or drill.is_self_rated)
        if direct and (scope.concepts is None or key in scope.concepts):
            return giving(_posed(enrolment, drill))
    for enrolment, concept in _wanted(ctx, enrolments, scope):
        if (enrolment.id, concept.id) in waiting:
            continue
        # A repeat would break the run of clean passes that mastery needs, so it is served only if asked for.
        stale = scope.concepts is not None or ctx.progress(enrolment, concept.id).mastered
        if new := serving.draw(ctx, enrolment, concept, direct=True, stale=stale):
            joins = len(enrolment.drills.unanswered()) < 2 * serving.MAX_ROUND
            return giving(_posed(enrolment, new), [DrillOpened(ctx.now, enrolment.id, new, joins)])
    return giving(Finished(list(_left_over(ctx, enrolments))))


def answer(
    ctx: Context, drill_id: str, text: str = "", *, knew: bool | None = None, scope: Scope = EVERYTHING
) -> Change[Answered]:
    """Marks it and opens the next. A self-rated fact is sent twice: to see its key, and then with `knew`."""
    reply = drills.Reply(drill_id=drill_id, text=text, criteria_met=None if knew is None else [knew], entered=True)
    change = drills.grade(ctx, reply)
    verdict = change.result()
    if isinstance(verdict, drills.ToJudge):
        return giving(Answered(None, _posed(verdict.enrolment, verdict.drill)), change.events)
    with trying(ctx, [verdict.enrolment.id]) as trial:
        trial.add(change.events)
        following = next_question(trial.ctx, scope)
    return giving(Answered(verdict, following.result()), [*change.events, *following.events])
