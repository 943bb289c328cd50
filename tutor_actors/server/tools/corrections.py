"""Putting mistakes right: in the graph, or in the last answer. Both are shown in the learner's status."""

from pydantic import Field

from tutor_actors.errors import Refusal
from tutor_actors.model.concept import RUNGS
from tutor_actors.model.events import AnswerUndone
from tutor_actors.pedagogy import drills
from tutor_actors.pedagogy.frontier import frontier
from tutor_actors.pedagogy.graph import MAX_CONCEPTS, Draft
from tutor_actors.pedagogy.names import find_domain
from tutor_actors.pedagogy.turn import Turn, Write
from tutor_actors.server.tools.arguments import Arguments, Name, Paragraph
from tutor_actors.server.tools.domains import Framings, Names, Prerequisites, described
from tutor_actors.server.tools.registry import Outcome, tool
from tutor_actors.server.tools.results import carry_on, require_domain
from tutor_actors.server.tools.steps import available


class Edit(Arguments):
    remove: Names = Field(default_factory=list, description="Their successors inherit their prerequisites")
    rename: dict[Name, Name] = Field(default_factory=dict, max_length=MAX_CONCEPTS, description="Old name: new name")
    prerequisites: Prerequisites = Field(default_factory=dict, description="Concept: its whole new list, by new names")
    goal: Paragraph = ""
    value_framings: Framings | None = None


@tool("once", flow="both", destructive=True)
def edit_graph(turn: Turn, args: Edit) -> Outcome:
    """Mend a mistake in a graph, or change its goal. Progress is kept. Not for skipping: whatever an edit unlocks
    is shown in the learner's status."""
    domain = require_domain(turn, args.domain_id)
    if not (args.remove or args.rename or args.prerequisites or args.goal.strip() or args.value_framings):
        raise Refusal("Send at least one of remove, rename, prerequisites, goal and value_framings.")
    draft = Draft(turn, domain)
    if args.remove:
        draft.remove(args.remove)
    draft.rename(args.rename)
    for name, needs in args.prerequisites.items():
        draft.require(name, needs, replacing=True)
    change = draft.event()
    events = described(turn, domain, args.goal, args.value_framings)
    if change.concepts or change.removed:
        events.append(change)
    return Write(
        events,
        lambda: {
            "domain_id": domain.id,
            "changed": bool(events),
            "total_concepts": len(domain.concepts),
            "reports": list(change.reports),
            "available": available(frontier(turn, domain)),
            "next": carry_on(turn, domain),
        },
    )


@tool("adds", flow="both", destructive=True)
def undo_answer(turn: Turn, args: Arguments) -> Outcome:
    """Take back the last answer, if it was recorded by mistake or its key was wrong. Undone failures are counted in
    the learner's status."""
    undo = turn.learner.undo
    if undo is None:
        raise Refusal(
            "There is nothing to undo: only the very last answer can be, once, and not a placement probe. "
            f"Call {carry_on(turn)['tool']}."
        )
    domain = find_domain(turn, args.domain_id or undo.domain)
    if domain is None or domain.id != undo.domain:
        raise Refusal(f"domain_id: the last answer was in {undo.domain}, and only it can be undone.")
    concept = domain.concepts[undo.concept]
    return Write(
        [AnswerUndone(turn.now, turn.day)],
        lambda: {
            "undone": True,
            "domain_id": domain.id,
            "concept": concept.name,
            "was_correct": undo.success,
            "mastery": round(concept.progress.p, 4),
            "mastered": concept.progress.mastered,
            **({"rung": RUNGS[drills.rung_of(concept)]} if domain.guided else {}),
            "message": "That question is void: set a different one.",
            "undone_failures": domain.undone_failures,
            "next": carry_on(turn, domain),
        },
    )
