"""An enrolment's phase. Only the end of the diagnostic is remembered; the rest follows from the frontier."""

from tutor_actors.algorithms import bkt
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.records import Concept, Phase
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.scheduling.frontier import Frontier, frontier


def phase(ctx: Context, enrolment: Enrolment, view: Frontier) -> Phase:
    if enrolment.pace.diagnostic and view.fresh and not enrolment.guided:
        return "DIAGNOSTIC"
    if view.unlearned:
        return "INSTRUCTION"
    for node in view.nodes(view.due):
        if node.progress.recall(view.day_end) >= ctx.rules.fading:
            break
        if view.weight(node.concept.id):
            return "INSTRUCTION"
    return "MAINTENANCE"


def diagnostic_goes_on(ctx: Context, enrolment: Enrolment, concept: Concept, *, p: float, unlocks: bool) -> bool:
    """Whether it outlasts an answer that moves this concept to `p`."""
    rules, pace = ctx.rules, enrolment.pace
    if not pace.diagnostic or pace.answers + 1 >= rules.diagnostic_answers:
        return False
    if not unlocks and all(other.id == concept.id for other in frontier(ctx, enrolment).fresh):
        return False
    if enrolment.entry_entropy <= bkt.entropy(rules.prior):
        return True  # from the prior, entropy can fall by 0.136 at most
    chances = [p if key == concept.id else ctx.progress(enrolment, key).p for key in enrolment.course.concepts]
    return enrolment.entry_entropy - sum(map(bkt.entropy, chances)) / len(chances) < rules.diagnostic_bits
