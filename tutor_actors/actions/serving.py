"""Opening drills from a course's stock: one on a concept, or a round on what is to be studied now."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, takewhile

from msgspec import Struct, json

from tutor_actors.actions import drills
from tutor_actors.actions.change import Change, giving
from tutor_actors.marking import loading, templates
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.events import DrillOpened
from tutor_actors.model.records import Concept, Drill
from tutor_actors.refusals import Refused
from tutor_actors.teaching import terms
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.mastery import rotation
from tutor_actors.teaching.scheduling.activity import next_activity
from tutor_actors.teaching.scheduling.frontier import frontier
from tutor_actors.teaching.scheduling.selection import reviews_today

MAX_ROUND = 10
ROUND_BYTES = 16_000  # so that a round of long questions, or its marks, fits in one result
MAX_TRIES = 2 * rotation.DRAWS  # at a key, on one concept
MAX_CONCEPTS_TRIED = 200


class Served(Struct, frozen=True, gc=False):
    drills: list[Drill]
    duplicate: bool = False  # they were open already


def draw(
    ctx: Context,
    enrolment: Enrolment,
    concept: Concept,
    *,
    probe: bool = False,
    direct: bool = False,
    stale: bool = True,
) -> Drill | None:
    """The concept's next stocked question. Values for which a template has no key are passed over."""
    found = rotation.candidates(ctx, enrolment, concept, probe=probe, direct=direct, stale=stale)
    for drawn in islice(found, MAX_TRIES):
        loading.require(drawn.question)
        with suppress(Refused):
            draft = drills.drafted(ctx, concept, templates.instance(drawn.question, drawn.values))
            return drills.in_context(ctx, enrolment, concept, draft, probe=probe)
    return None


def chosen(ctx: Context, enrolment: Enrolment) -> Concept | None:
    """What the scheduler would have studied next, unless nothing needs it."""
    activity = next_activity(ctx, enrolment)
    return activity.concept if activity and activity.choice.reason != "optional" else None


def reviews(ctx: Context, enrolment: Enrolment) -> Iterator[int]:
    """The stocked concepts that are due, as far as today has room for them."""
    room = max(0, ctx.rules.max_reviews_a_day - reviews_today(ctx))
    return islice(filter(enrolment.course.questions.__contains__, frontier(ctx, enrolment).due), room)


def skill_to_begin(ctx: Context, enrolment: Enrolment) -> list[int]:
    """Where only entered answers count, the lesson is the teacher's to give, so the next skill waits for no tutor."""
    first = chosen(ctx, enrolment) if terms.is_entered_only(enrolment) else None
    return [first.id] if first and first.kind == "skill" and first.id not in enrolment.progress else []


def practicable(ctx: Context, enrolment: Enrolment, *, new: bool = True) -> Iterator[Concept]:
    """Stocked concepts that need no lesson first: the scheduler's choice, reviews, what was begun, and new facts."""
    if not (stocked := enrolment.course.questions):
        return
    view, concepts, due = frontier(ctx, enrolment), enrolment.course.concepts, reviews(ctx, enrolment)
    new_facts = (each.id for each in (view.fresh if new else ()) if each.kind == "fact")
    first = chosen(ctx, enrolment)
    ready = (
        first and first.id not in view.waiting and ((new and first.kind == "fact") or first.id in enrolment.progress)
    )
    seen: set[int] = set()
    ahead = [first.id] if first and ready else skill_to_begin(ctx, enrolment)
    found = filter(stocked.__contains__, chain(ahead, due, view.started, new_facts))
    for key in takewhile(lambda _: len(seen) < MAX_CONCEPTS_TRIED, found):
        if key not in seen:
            seen.add(key)
            yield concepts[key]


def _filled(ctx: Context, enrolment: Enrolment, found: list[Drill], count: int) -> list[Drill]:
    """Each answer may move its concept to another rung, so a round has one drill on each."""
    others = (each for each in practicable(ctx, enrolment) if all(each.id != drill.concept for drill in found))
    more = filter(None, (draw(ctx, enrolment, each, stale=False) for each in others))
    for drill in islice(more, min(count, MAX_ROUND) - len(found)):
        if found and len(json.encode([*found, drill])) > ROUND_BYTES:
            break
        found.append(drill)
    return found


def _opening(ctx: Context, enrolment: Enrolment, found: list[Drill]) -> Change[Served]:
    return giving(Served(found), [DrillOpened(ctx.now, enrolment.id, each, at > 0) for at, each in enumerate(found)])


def onward(ctx: Context, enrolment: Enrolment, count: int) -> Change[Served]:
    """What comes next, if it is in stock. One drill is on the scheduler's choice; a round is of whatever is ready."""
    if waiting := drills.all_awaiting(ctx, enrolment):
        return giving(Served(waiting, duplicate=True))
    found = _filled(ctx, enrolment, [], count) if count > 1 else []
    if not found and (concept := chosen(ctx, enrolment)) and (drill := draw(ctx, enrolment, concept, stale=False)):
        found = [drill]
    return _opening(ctx, enrolment, found)


def serve(ctx: Context, enrolment: Enrolment, concept: Concept, count: int = 1) -> Change[Served]:
    """A drill on that concept, and then others up to `count`. Asking again does not change the question."""
    terms.check_may_relay(enrolment)
    waiting = drills.all_awaiting(ctx, enrolment)
    probe = enrolment.drills.picked == concept.id
    if (same := enrolment.drills.on(concept.id)) in waiting and same and same.is_stocked and (same.probe or not probe):
        return giving(Served([same, *(each for each in waiting if each is not same)][:count], duplicate=True))
    drills.pass_gate(ctx, enrolment, concept)
    if not (drill := draw(ctx, enrolment, concept, probe=probe)):
        raise Refused("no_stock", name=concept.name)
    return _opening(ctx, enrolment, [drill] if probe else _filled(ctx, enrolment, [drill], count))


def serve_any(ctx: Context, enrolment: Enrolment, count: int) -> Change[Served]:
    """`onward`, for a caller who has named no concept and must be told if there is nothing."""
    terms.check_may_relay(enrolment)
    if (picked := enrolment.drills.picked) in enrolment.course.concepts and picked:
        return serve(ctx, enrolment, enrolment.course.concepts[picked])
    change = onward(ctx, enrolment, count)
    if not change.result().drills:
        raise Refused("nothing_stocked")
    return change
