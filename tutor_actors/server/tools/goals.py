"""How much each concept serves the learner's goal."""

from pydantic import Field

from tutor_actors.model.domain import Domain
from tutor_actors.model.events import RelevanceSet
from tutor_actors.pedagogy.graph import MAX_CONCEPTS
from tutor_actors.pedagogy.names import Names, find_domain
from tutor_actors.pedagogy.turn import Json, Turn, Write
from tutor_actors.server.tools.arguments import Arguments, Name, Offset
from tutor_actors.server.tools.registry import Outcome, tool
from tutor_actors.server.tools.results import PAGE_BYTES, carry_on, clip, page, setup_needed, time_or_none


class Paged(Arguments):
    offset: Offset = 0


class Scores(Arguments):
    relevance: dict[Name, float] = Field(min_length=1, max_length=MAX_CONCEPTS, description="Concept: 0 to 1")


def _coverage(turn: Turn, domain: Domain) -> Json:
    return {
        "domain_id": domain.id,
        "for_graph_version": domain.relevance_version,
        "all_concepts_count": len(domain.concepts),
        "covered_concepts_count": len(domain.relevance),
        "next": carry_on(turn, domain),
    }


@tool("sets", needs_goal=True)
def set_goal_relevance(turn: Turn, args: Scores) -> Outcome:
    """Optional. Score how much concepts serve the learner's goal. Calls merge; an unscored concept counts 0.5."""
    domain = find_domain(turn, args.domain_id)
    if domain is None:
        return setup_needed()
    names = Names(domain.derived.ids)
    scores = {names.find(name, "relevance"): min(1.0, max(0.0, score)) for name, score in args.relevance.items()}

    def reply() -> Json:
        uncovered = (concept.name for concept in domain.concepts.values() if concept.id not in domain.relevance)
        return _coverage(turn, domain) | {
            "concepts_updated": len(args.relevance),
            "concepts_clamped": sum(not 0 <= score <= 1 for score in args.relevance.values()),
            "uncovered_concepts": clip(uncovered, limit=200, budget=PAGE_BYTES),
            "stale_after_set": False,  # the actor lets nothing change the graph during a call
        }

    unchanged = scores.items() <= domain.relevance.items() and domain.relevance_version == domain.graph_version
    return Write([] if unchanged else [RelevanceSet(turn.now, domain.id, scores)], reply)


@tool("reads", needs_goal=True)
def get_goal_relevance(turn: Turn, args: Paged) -> Outcome:
    """Read the goal scores, and which concepts have none."""
    domain = find_domain(turn, args.domain_id)
    if domain is None:
        return setup_needed()
    every = [(concept.name, domain.relevance.get(concept.id)) for concept in domain.concepts.values()]
    rows, more = page(every[args.offset :], args.offset, len(every))
    result = _coverage(turn, domain) | more
    result |= {
        "graph_version": domain.graph_version,
        "stale": domain.relevance_version < domain.graph_version,
        "set_at": time_or_none(domain.relevance_at),
        "uncovered_concepts": [name for name, score in rows if score is None],
    }
    if domain.relevance_at is not None:
        result["relevance"] = {name: score for name, score in rows if score is not None}
    return result
