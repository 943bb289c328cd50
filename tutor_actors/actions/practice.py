"""Practice with no model: the next question across courses, and the learner's own answer to it.

These use the same drills as the chat, so the two can be used in turn. A `Posed` holds no key until it is answered.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from tutor_actors.actions import drills, lookup, serving
from tutor_actors.actions.change import Change, giving
from tutor_actors.actions.trial import trying
from tutor_actors.marking import keys, loading, replies, stock
from tutor_actors.marking.verdicts import RIGHT
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.events import DrillOpened
from tutor_actors.model.questions import Check, Form
from tutor_actors.model.records import Concept, Drill
from tutor_actors.refusals import Refused
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.mastery import rotation
from tutor_actors.teaching.reports import reviews
from tutor_actors.teaching.scheduling.frontier import frontier

ON_ONE_SKILL = 5  # questions, when the learner chooses it
MAX_CHOSEN = 20
Place = tuple[str, int]  # an enrolment, and one of its concepts


class Scope(Struct, frozen=True):
    """By default, whatever is ready in any active course."""

    enrolment_id: str = ""
    concepts: Sequence[Place] | None = None  # only these, whether or not they are due
    new_facts: int = 0  # how many the learner wants to meet today, if that is more than usual


class Posed(Struct, frozen=True, kw_only=True):
    drill_id: str
    enrolment_id: str
    course: str
    concept: Concept
    question: str
    check: Check
    options: tuple[str, ...]
    form: Form | None
    is_new: bool
    self_rated: bool
    to_rate: str | None  # a self-rated question's key, once the learner has asked to see it
    explanation: str  # likewise

    @property
    def place(self) -> Place:
        return self.enrolment_id, self.concept.id


class ForTheTutor(Struct, frozen=True):
    """What comes next in a course needs a lesson, a rubric, or a question that is not in stock."""

    enrolment_id: str
    course: str
    concept: Concept
    is_new: bool
    has_questions: bool  # that the learner could try without the tutor


class Finished(Struct, frozen=True):
    for_the_tutor: list[ForTheTutor]
    more_facts: int = 0  # the `new_facts` that would bring another day's worth, if any are left


class Marked(Struct, frozen=True):
    posed: Posed
    graded: drills.Graded
    given: str
    key_latex: str


class Answered(Struct, frozen=True):
    graded: drills.Graded | None  # None: it is self-rated, and `following` is the same question with its key
    following: Posed | Finished
    marked: Marked | None = None  # also None for a repeat that comes too late to be shown again


EVERYTHING = Scope()


def posed(enrolment: Enrolment, drill: Drill) -> Posed:
    shown = drill.question if (drill.question.check == "self") and not drill.is_sealed else None
    return Posed(
        drill_id=drill.id,
        enrolment_id=enrolment.id,
        course=enrolment.name,
        concept=enrolment.course.concepts[drill.concept],
        question=drill.question.text,
        check="rubric" if drill.question.check == "self" else drill.question.check,
        options=drill.question.options,
        form=drill.question.form,
        is_new=drill.concept not in enrolment.progress,
        self_rated=(drill.question.check == "self"),
        to_rate=drill.question.key if shown else None,
        explanation=stock.explanation(shown, "", RIGHT) if shown else "",
    )


def is_direct(drill: Drill) -> bool:
    """The learner can answer it with no tutor."""
    return not drill.probe and (drill.question.check != "rubric")


def on_concept(ctx: Context, enrolment_id: str, name: str) -> list[Place]:
    """For a `Scope`. A fact has one answer to give, and a skill takes a few questions."""
    enrolment, concept = lookup.locate(ctx, enrolment_id, name, "concept")
    return [(enrolment.id, concept.id)] * (1 if concept.kind == "fact" else ON_ONE_SKILL)


def missed_lately(ctx: Context, enrolment_id: str) -> list[Place]:
    """For a `Scope`: the latest misses that have questions in stock."""
    missed = reviews.missed(ctx, lookup.scope(ctx, enrolment_id))
    found = ((each.enrolment, each.enrolment.course.ids[each.concept]) for each in missed)
    return list(islice(((each.id, key) for each, key in found if key in each.course.questions), MAX_CHOSEN))


def _met_today(ctx: Context) -> int:
    tallies = ctx.learner.tallies
    return tallies[-1].answers - tallies[-1].repeats if tallies and ctx.is_today(tallies[-1].day) else 0


def _room_for_facts(ctx: Context, scope: Scope) -> int:
    return max(0, max(scope.new_facts, ctx.rules.new_facts_a_day) - _met_today(ctx))


def _new_facts(ctx: Context, enrolments: list[Enrolment]) -> Iterator[int]:
    for each in enrolments:
        fresh = islice(frontier(ctx, each).fresh, serving.MAX_CONCEPTS_TRIED)
        yield from (one.id for one in fresh if one.kind == "fact" and one.id in each.course.questions)


def to_go(ctx: Context, scope: Scope = EVERYTHING) -> int:
    """How many concepts are still to be asked. One that is being learnt may take several questions."""
    if scope.concepts is not None:
        return len(scope.concepts)
    enrolments = [each for each in lookup.scope(ctx, scope.enrolment_id) if each.course.questions]
    count = len(list(islice(_new_facts(ctx, enrolments), _room_for_facts(ctx, scope))))
    for each in enrolments:
        started = [*islice(frontier(ctx, each).started, serving.MAX_CONCEPTS_TRIED), *serving.skill_to_begin(ctx, each)]
        count += len({*serving.reviews(ctx, each), *filter(each.course.questions.__contains__, started)})
    return count


def _is_asked_tomorrow(ctx: Context, enrolment: Enrolment, concept: Concept) -> bool:
    """By then, one of its questions can earn a clean pass with no tutor."""
    tomorrow = replace(ctx, now=ctx.start_of(ctx.day + 1), day=ctx.day + 1)
    return any(rotation.candidates(tomorrow, enrolment, concept, direct=True, stale=False))


def resumes_tomorrow(ctx: Context, enrolments: list[Enrolment]) -> bool:
    """Whether there will be new facts to meet, a concept whose rest is over, or one whose questions are fresh again."""
    for each in enrolments:
        started = islice(frontier(ctx, each).started, serving.MAX_CONCEPTS_TRIED)
        if any(_is_asked_tomorrow(ctx, each, each.course.concepts[key]) for key in started):
            return True
    resting = (each.progress[key] for each in enrolments for key in frontier(ctx, each).waiting)
    return any(_new_facts(ctx, enrolments)) or any(each.wait_until == ctx.day + 1 for each in resting)


def _by_urgency(ctx: Context, enrolments: list[Enrolment]) -> list[Enrolment]:
    """Reviews come first, in the course that has the most forgotten one."""

    def urgency(enrolment: Enrolment) -> float:
        view = frontier(ctx, enrolment)
        return next((view.progress(key).recall(view.day_end) for key in view.due), 2.0)

    return sorted(enrolments, key=urgency) if len(enrolments) > 1 else enrolments


def _wanted(ctx: Context, enrolments: list[Enrolment], scope: Scope) -> Iterator[tuple[Enrolment, Concept]]:
    if scope.concepts is None:
        new = _room_for_facts(ctx, scope) > 0
        for each in _by_urgency(ctx, enrolments):
            yield from ((each, one) for one in serving.practicable(ctx, each, new=new))
        return
    by_id = {each.id: each for each in enrolments}
    for enrolment_id, key in dict.fromkeys(scope.concepts):
        if (enrolment := by_id.get(enrolment_id)) and (concept := enrolment.course.concepts.get(key)):
            yield from [] if frontier(ctx, enrolment).gate.is_locked(concept) else [(enrolment, concept)]


def _next_in_each(ctx: Context, enrolments: list[Enrolment]) -> Iterator[tuple[Enrolment, Concept]]:
    for each in enrolments:
        drill = drills.awaiting(ctx, each)
        concept = each.course.concepts[drill.concept] if drill else serving.chosen(ctx, each)
        if concept and (drill or concept.id not in frontier(ctx, each).waiting):
            yield each, concept


def _finished(ctx: Context, enrolments: list[Enrolment], scope: Scope) -> Finished:
    left = []
    for each, concept in _next_in_each(ctx, enrolments) if scope.concepts is None else _wanted(ctx, enrolments, scope):
        is_new = concept.id not in each.progress
        ready = is_new and not each.drills.on(concept.id) and bool(serving.draw(ctx, each, concept, direct=True))
        resumes = not is_new and not each.drills.on(concept.id) and _is_asked_tomorrow(ctx, each, concept)
        if not resumes and not (ready and concept.kind == "fact"):  # those wait only for another day
            left.append(ForTheTutor(each.id, each.name, concept, is_new, ready))
    held_back = scope.concepts is None and not _room_for_facts(ctx, scope) and any(_new_facts(ctx, enrolments))
    return Finished(left, _met_today(ctx) + ctx.rules.new_facts_a_day if held_back else 0)


def next_question(ctx: Context, scope: Scope = EVERYTHING) -> Change[Posed | Finished]:
    """Until it is answered, asking again gives the same one. A drill that awaits the tutor is left open."""
    enrolments = lookup.scope(ctx, scope.enrolment_id)
    waiting = {
        (each.id, drill.concept): (each, drill) for each in enrolments for drill in drills.all_awaiting(ctx, each)
    }
    for key, (enrolment, drill) in waiting.items():
        if is_direct(drill) and (scope.concepts is None or key in scope.concepts):
            return giving(posed(enrolment, drill))
    for enrolment, concept in _wanted(ctx, enrolments, scope):
        if (enrolment.id, concept.id) in waiting:
            continue
        # A repeat would break the run of clean passes that mastery needs, so it is served only if asked for.
        stale = scope.concepts is not None or ctx.progress(enrolment, concept.id).mastered
        if new := serving.draw(ctx, enrolment, concept, direct=True, stale=stale):
            joins = len(enrolment.drills.unanswered()) < 2 * serving.MAX_ROUND
            return giving(posed(enrolment, new), [DrillOpened(ctx.now, enrolment.id, new, joins)])
    return giving(_finished(ctx, enrolments, scope))


def asked(ctx: Context, drill_id: str) -> Posed:
    """A question that is still open."""
    return posed(*drills.find(ctx, drill_id))


def place_of(ctx: Context, drill_id: str) -> Place:
    """Of a question that is open, or was answered lately."""
    if drill_id in ctx.learner.receipts and (receipt := ctx.learner.receipts[drill_id]):
        return receipt.enrolment, receipt.concept
    return asked(ctx, drill_id).place


def _typeset(drill: Drill, text: str) -> str:
    loading.require(drill.question)
    with loading.IN_USE:
        return loading.algebra()(drill.question).typeset(replies.bare(text))


def preview(ctx: Context, drill_id: str, text: str) -> str:
    """How a formula would be read, as LaTeX. It says nothing of whether it is right."""
    _, drill = drills.find(ctx, drill_id)
    return _typeset(drill, text) if drill.question.check == "math" else ""


def marked(ctx: Context, drill_id: str, graded: drills.Graded) -> Marked | None:
    """Of one of the latest answers, once it is recorded. It can be disputed for as long as it can be shown."""
    if not (record := next((each for each in ctx.learner.disputable if each and each.drill.id == drill_id), None)):
        return None
    drill = record.drill
    try:
        latex = (
            _typeset(drill, keys.shown(drill.question)) if drill.question.check == "math" and not graded.correct else ""
        )
    except Refused:
        latex = ""
    return Marked(posed(graded.enrolment, drill), graded, record.answer, latex)


def answer(
    ctx: Context,
    drill_id: str,
    text: str = "",
    *,
    knew: bool | None = None,
    gave_up: bool = False,
    scope: Scope = EVERYTHING,
) -> Change[Answered]:
    """Marks it and opens the next. A self-rated fact is sent twice: to see its key, and then with `knew`."""
    met = None if knew is None else [knew]
    reply = drills.Reply(drill_id=drill_id, text=text, criteria_met=met, entered=True, gave_up=gave_up)
    change = drills.grade(ctx, reply)
    verdict = change.result()
    if isinstance(verdict, drills.ToJudge):
        return giving(Answered(None, posed(verdict.enrolment, verdict.drill)), change.events)
    with trying(ctx, [verdict.enrolment.id]) as trial:
        trial.add(change.events)
        following, shown = next_question(trial.ctx, scope), marked(trial.ctx, drill_id, verdict)
    return giving(Answered(verdict, following.result(), shown), [*change.events, *following.events])
