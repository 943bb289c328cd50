"""The prerequisite gate: a concept is locked while it is unmastered and a direct prerequisite is not met."""

from typing import Literal

from tutor_actors.errors import Refusal
from tutor_actors.model.concept import Concept
from tutor_actors.model.domain import Domain
from tutor_actors.pedagogy.frontier import frontier, is_met
from tutor_actors.pedagogy.names import quoted
from tutor_actors.pedagogy.turn import Turn


def locked_by(turn: Turn, domain: Domain, concept: Concept) -> list[str]:
    if concept.progress.mastered:
        return []
    needs = (domain.concepts[key] for key in concept.requires)
    return [need.name for need in needs if not is_met(need.progress, turn.rules)]


def status(turn: Turn, domain: Domain, concept: Concept) -> Literal["done", "current", "locked"]:
    if concept.progress.mastered:
        return "done"
    return "locked" if frontier(turn, domain).nodes[concept.id].missing else "current"


def explain_lock(turn: Turn, domain: Domain, concept: Concept) -> str:
    view = frontier(turn, domain)
    open_now = view.available() or [n.name for n in view.nodes.values() if not n.locked and not n.mastered]
    return (
        f'"{concept.name}" is locked until the learner masters {quoted(locked_by(turn, domain, concept))}. '
        f"Do not teach it yet. Can be studied now: {quoted(open_now)}."
    )


def require_unlocked(turn: Turn, domain: Domain, concept: Concept, *, next_tool: str) -> None:
    if frontier(turn, domain).nodes[concept.id].locked:
        raise Refusal(f"{explain_lock(turn, domain, concept)} Nothing was recorded. Call {next_tool}.")


def unlocked_by(turn: Turn, domain: Domain, concept: Concept) -> tuple[int, ...]:
    """What would open if this concept were met."""
    nodes = frontier(turn, domain).nodes
    node = nodes[concept.id]
    if node.met:
        return ()
    return tuple(key for key in node.successors if nodes[key].missing == 1 and not nodes[key].mastered)
