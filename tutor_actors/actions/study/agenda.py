"""What practice with no tutor holds today and later. It counts by the rules that `choosing` acts on."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, filterfalse, islice
from math import inf
from operator import attrgetter
from typing import Literal

from msgspec import Struct

from tutor_actors.actions import lookup
from tutor_actors.actions.study import choosing, drills, mock_exams
from tutor_actors.actions.study.choosing import MAX_TRIED, Place, Scope
from tutor_actors.algorithms.bkt import MAX_PASSES
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.records import Concept, Drill
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.faces import PAGE
from tutor_actors.teaching.graph import notes
from tutor_actors.teaching.mastery import rotation
from tutor_actors.teaching.mastery.update import passes_to_go
from tutor_actors.teaching.reports import reviews
from tutor_actors.teaching.scheduling import selection
from tutor_actors.teaching.scheduling.frontier import Frontier, frontier

ON_ONE_SKILL = 5  # questions, when the learner chooses it
MAX_CHOSEN, MAX_UNASKED = 20, 3
_OPTIONS = attrgetter("options")
Why = rotation.Lack | Literal["in_chat", "disputed"]


class Unasked(Struct, frozen=True):
    """A concept that is to be studied, and that only somebody else can move on."""

    enrolment: Enrolment
    concept: Concept
    why: Why


class Ending(Struct, frozen=True, kw_only=True):
    """What is left once there is nothing more to ask."""

    unasked: list[Unasked]
    comes_back: int | None  # the next day with a question
    held_reviews: int  # by the day's limit
    more_new: int  # the limit that would bring another day's worth of new concepts, if any are held back


def on_concept(ctx: Context, enrolment_id: str, name: str) -> list[Place]:
    """For a `Scope`. A fact has one answer to give, and a skill takes a few questions."""
    enrolment, concept = lookup.locate(ctx, enrolment_id, name, "concept")
    stock = rotation.for_face(enrolment, concept, PAGE)
    count = ON_ONE_SKILL if any(each.variables for each in stock) else min(ON_ONE_SKILL, len(stock))
    return [(enrolment.id, concept.id)] * (max(1, count) if concept.kind == "skill" else 1)


def misses(ctx: Context, enrolment_id: str, paper_id: str) -> list[Place]:
    """For a `Scope`: those of that mock exam, or else the latest. One that has been put right is left out."""
    enrolments = {each.id: each for each in lookup.scope(ctx, enrolment_id)}
    if paper_id:
        wrong = (each for each in mock_exams.find(ctx, paper_id).questions if each.feedback and not each.correct)
        found = ((enrolments.get(each.enrolment), each.drill.concept) for each in wrong if not each.fate)
    else:
        latest = reviews.missed(ctx, enrolments.values())
        found = ((each.enrolment, each.enrolment.course.ids[each.concept]) for each in latest)
    unmended = ((each.id, key) for each, key in found if each and ctx.progress(each, key).fail_run and each.in_use(key))
    return list(islice(unmended, MAX_CHOSEN))


def _in_chat(ctx: Context, enrolment: Enrolment) -> set[int]:
    waiting = drills.all_awaiting(ctx, enrolment)
    return {each.concept for each in waiting if drills.waits_for_tutor(ctx, enrolment, each, PAGE)}


def _stocked(enrolment: Enrolment, keys: Iterable[int]) -> Iterator[int]:
    return filter(
        enrolment.in_use if enrolment.changes.disputes or enrolment.kept else enrolment.course.questions.get, keys
    )


def _new(enrolment: Enrolment, view: Frontier) -> Iterator[int]:
    return _stocked(enrolment, (each.id for each in view.fresh))


def _answers_on(ctx: Context, enrolment: Enrolment, view: Frontier, key: int, written: Drill | None = None) -> int:
    """A drill that a tutor has `written` is one more question than the stock holds."""
    concept, progress, stock = view.course.concepts[key], view.progress(key), enrolment.in_use(key)
    if not stock:
        return int(written is not None)
    if concept.kind == "fact":
        options = (len(stock[0].options),) * MAX_PASSES if stock[0].options else ()
        return passes_to_go(ctx, progress, enrolment.pace, options, taught=False)
    coming, options = rotation.coming(ctx, enrolment, concept, PAGE), ()
    if written or any(map(_OPTIONS, stock)):  # their order may change, so the least telling go first
        ahead = sorted(islice(coming, MAX_PASSES), key=lambda each: len(each.options) or inf)
        ahead[:0] = [written.question] if written else []
        coming, options = iter(ahead), tuple([len(each.options) for each in ahead])
    taught = not progress.attempts and notes.has_lesson(view.course, concept)
    passes = passes_to_go(ctx, progress, enrolment.pace, options, taught=taught)
    return len(list(islice(coming, passes))) or int(key in view.due)


def _answers_on_all(
    ctx: Context, enrolment: Enrolment, view: Frontier, keys: Iterable[int], written: Mapping[int, Drill]
) -> int:
    """Most are new cards with no options, which all take the same."""
    count, usual = 0, passes_to_go(ctx, ctx.rules.untouched, enrolment.pace, (), taught=False)
    progress, concepts, stock = enrolment.progress, view.course.concepts, view.course.questions
    for key in keys:
        if key in progress or key in written or concepts[key].kind != "fact" or stock[key][0].options:
            count += _answers_on(ctx, enrolment, view, key, written.get(key))
        else:
            count += usual
    return count


def _spoilt(ctx: Context, enrolment: Enrolment) -> set[int]:
    """The concepts whose next pass will not be clean, as a key may have been seen in the chat."""
    left = (key for key, at in enrolment.drills.abandoned.items() if ctx.is_today(ctx.day_of(at)))
    return {
        *left,
        *(each.concept for each in enrolment.drills.open if each.replacement and ctx.is_today(ctx.day_of(each.at))),
    }


def to_go(ctx: Context, scope: Scope) -> int:
    """How many answers are left today if all are right, but for those on what a mastery will open."""
    if scope.chosen is not None:
        return len(scope.chosen)
    count, room = 0, selection.room_for_reviews(ctx, scope.limits)
    for each in (each for each in scope.enrolments if each.has_stock or each.drills.open):
        view, concepts, in_chat = frontier(ctx, each), each.course.concepts, _in_chat(ctx, each)
        first = drills.begun(ctx, each, PAGE)
        written = {one.concept: one for one in first if not one.is_stocked}
        learning = chain(
            [one.concept for one in first], islice(_stocked(each, chain(view.missed, view.started)), MAX_TRIED)
        )
        begun: dict[str | int, int] = {}
        for key in filterfalse(in_chat.__contains__, learning):
            if (sibling := begun.setdefault(note := concepts[key].note or key, key)) != key:
                begun[note] = max(sibling, key, key=partial(_answers_on, ctx, each, view))  # only one is asked today
        due = {concepts[key].note or key for key in islice(_stocked(each, view.due), 2 * room) if key not in in_chat}
        reviewed, met = min(room, len(due - begun.keys())), len(begun) + selection.room_for_new(ctx, each, scope.limits)
        if view.stuck and (weak := selection.prerequisite_to_check(ctx, each, view)) and not weak.is_due:
            count += bool(each.in_use(weak.concept.id)) and weak.concept.id not in in_chat
        for key in _new(each, view):
            if len(begun) >= met:
                break
            if (note := concepts[key].note or key) not in due and key not in in_chat:
                begun.setdefault(note, key)
        count += reviewed + _answers_on_all(ctx, each, view, begun.values(), written)
        for key in _spoilt(ctx, each).intersection(begun.values()):  # that pass is one more, and breaks the run
            count += 0 if (progress := view.progress(key)).mastered else 1 + progress.clean_run
        room -= reviewed
    return count


def _returns(ctx: Context, enrolment: Enrolment, view: Frontier) -> Iterator[tuple[int, int]]:
    """The day on which each concept that is being learnt can next be asked."""
    for key in chain(view.started, view.waiting, view.buried):
        concept, progress = view.course.concepts[key], view.progress(key)
        if progress.attempts and rotation.lack(ctx, enrolment, concept) != "one_question":
            is_spent = bool(enrolment.in_use(key)) and not _answers_on(ctx, enrolment, view, key)
            was_last = key not in view.missed and selection.is_last_card(ctx, enrolment, concept)
            is_over = key in view.buried or is_spent or was_last
            yield key, progress.wait_until if key in view.waiting else ctx.day + is_over


def forecast(ctx: Context, enrolment: Enrolment, *, days: int) -> list[int]:
    """How many concepts come back on each day from today, to be reviewed or to go on being learnt."""
    view = frontier(ctx, enrolment)
    more = Counter(
        day
        for key, day in _returns(ctx, enrolment, view)
        if key not in view.due and (key not in view.scheduled or day < view.scheduled[key][0])
    )
    return [
        more[ctx.day] + len(view.due),
        *(more[day] + view.reviews_on(day) for day in range(ctx.day + 1, ctx.day + days)),
    ]


def _comes_back(ctx: Context, enrolment: Enrolment) -> Iterator[int]:
    view = frontier(ctx, enrolment)
    unburied = (key for key in view.buried if not view.progress(key).attempts)
    if any(_stocked(enrolment, chain(view.due, unburied))) or any(_new(enrolment, view)):
        yield ctx.day + 1
    yield from (max(day, ctx.day + 1) for key, day in _returns(ctx, enrolment, view) if enrolment.in_use(key))
    yield from (int(view.scheduled[key][0]) for key in islice(_stocked(enrolment, view.scheduled), 1))


def _unasked(ctx: Context, enrolment: Enrolment, keys: Iterable[int]) -> Iterator[Unasked]:
    in_chat, set_aside = _in_chat(ctx, enrolment), frontier(ctx, enrolment).set_aside
    for concept in map(enrolment.course.concepts.__getitem__, dict.fromkeys(islice(keys, MAX_TRIED))):
        why: Why = "in_chat" if concept.id in in_chat else rotation.lack(ctx, enrolment, concept)
        if why and why != "in_chat" and any(each.concept == concept.id for each in enrolment.changes.disputes):
            why = "disputed"
        if why and concept.id not in set_aside:
            yield Unasked(enrolment, concept, why)


def ending(ctx: Context, scope: Scope) -> Ending:
    views = [(each, frontier(ctx, each)) for each in scope.enrolments]
    if scope.chosen is None:
        wanted = [(each, chain(v.due, v.started, v.waiting, (one.id for one in v.fresh))) for each, v in views]
    else:
        wanted = [(each, chain([one.node.concept.id])) for each, one in choosing.chosen(ctx, scope, PAGE)]
    unasked = chain.from_iterable(_unasked(ctx, each, keys) for each, keys in wanted)
    at_limit = [
        each for each, view in views if not selection.room_for_new(ctx, each, scope.limits) and any(_new(each, view))
    ]
    has_room = selection.room_for_reviews(ctx, scope.limits)
    return Ending(
        unasked=list(islice(unasked, MAX_UNASKED)),
        comes_back=min((day for each in scope.enrolments for day in _comes_back(ctx, each)), default=None),
        held_reviews=0 if has_room else sum(len(list(_stocked(each, view.due))) for each, view in views),
        more_new=min((selection.met_today(ctx, each) + ctx.rules.new_a_day for each in at_limit), default=0),
    )
