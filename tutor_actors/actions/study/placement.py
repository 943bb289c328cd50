"""Getting the next placement probe."""

from msgspec import Struct

from tutor_actors.actions import lookup
from tutor_actors.actions.change import Change, giving
from tutor_actors.actions.study import drills
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.events import ProbePicked
from tutor_actors.model.records import Concept, Drill
from tutor_actors.teaching import terms
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.mastery import placement, rotation


class NextProbe(Struct, frozen=True):
    concept: Concept | None  # None: placement is over
    drill: Drill | None  # if it has been set, and awaits its answer
    may_stop: bool = False
    stocked: bool = False


def next_probe(ctx: Context, enrolment: Enrolment) -> Change[NextProbe]:
    terms.check_may_relay(enrolment)
    waiting = drills.awaiting(ctx, enrolment)
    if waiting and waiting.probe:
        probe = NextProbe(enrolment.course.concepts[waiting.concept], waiting)
    else:
        concept = placement.pick(ctx, enrolment)
        stocked = concept is not None and rotation.supply(ctx, enrolment, concept, probe=True) != "none"
        probe = NextProbe(concept, None, placement.has_run_long(ctx, enrolment), stocked)
    picked = probe.concept.id if probe.concept else None
    if enrolment.drills.picked == picked:
        return giving(probe, lookup.focus(ctx, enrolment))
    return giving(probe, [ProbePicked(ctx.now, enrolment.id, picked)])
