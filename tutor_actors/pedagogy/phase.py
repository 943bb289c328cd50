"""A domain's phase. Only the end of the diagnostic is remembered; the rest follows from the frontier."""

from typing import Literal

from tutor_actors.algorithms import bkt
from tutor_actors.model.concept import Concept
from tutor_actors.model.domain import Domain
from tutor_actors.pedagogy.frontier import Frontier
from tutor_actors.pedagogy.rules import FADING

Phase = Literal["DIAGNOSTIC", "INSTRUCTION", "MAINTENANCE"]
DIAGNOSTIC_ANSWERS = 8
DIAGNOSTIC_BITS = 0.2


def phase(domain: Domain, view: Frontier) -> Phase:
    if domain.pace.diagnostic and view.fresh and not domain.guided:
        return "DIAGNOSTIC"
    if view.unlearned:
        return "INSTRUCTION"
    for node in view.due:
        if node.retention >= FADING:
            break
        if node.weight:
            return "INSTRUCTION"
    return "MAINTENANCE"


def diagnostic_goes_on(domain: Domain, view: Frontier, concept: Concept, *, p: float, unlocks: bool) -> bool:
    """Whether it outlasts an answer that moves this concept to `p`."""
    if not domain.pace.diagnostic or domain.pace.answers + 1 >= DIAGNOSTIC_ANSWERS:
        return False
    if not unlocks and all(node.concept is concept for node in view.fresh):
        return False
    if domain.entry_entropy <= bkt.entropy(bkt.PRIOR):
        return True  # from the prior, entropy can fall by 0.136 at most
    entropies = [bkt.entropy(p if other is concept else other.progress.p) for other in domain.concepts.values()]
    return domain.entry_entropy - sum(entropies) / len(entropies) < DIAGNOSTIC_BITS
