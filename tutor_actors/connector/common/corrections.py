"""Putting mistakes right: in the graph, or in the last answer. Both are shown in the learner's status."""

from pydantic import Field

from tutor_actors.actions import answers, courses, lookup
from tutor_actors.actions.goals import Purpose
from tutor_actors.connector.results import available, carry_on
from tutor_actors.connector.tool import Arguments, Call, Outcome, tool
from tutor_actors.errors import Refusal
from tutor_actors.inputs.shapes import Framings, Name, Names, Paragraph, Prerequisites
from tutor_actors.model.records import RUNGS
from tutor_actors.teaching.graph.draft import MAX_CONCEPTS
from tutor_actors.teaching.reports import edits


class Edit(Arguments):
    remove: Names = Field(default_factory=list, description="Their successors inherit their prerequisites")
    rename: dict[Name, Name] = Field(default_factory=dict, max_length=MAX_CONCEPTS, description="Old name: new name")
    prerequisites: Prerequisites = Field(default_factory=dict, description="Concept: its whole new list, by new names")
    goal: Paragraph = ""
    value_framings: Framings | None = None


@tool("once", flow="both", destructive=True)
def edit_graph(call: Call, args: Edit) -> Outcome:
    """Mend a mistake in a graph, or change its goal. Progress is kept. Not for skipping: whatever an edit unlocks
    is shown in the learner's status."""
    enrolment = lookup.require(call, args.domain_id)
    if not (args.remove or args.rename or args.prerequisites or args.goal.strip() or args.value_framings):
        raise Refusal("Send at least one of remove, rename, prerequisites, goal and value_framings.")
    purpose = Purpose(args.goal, dict(args.value_framings or ()))
    repair = courses.Repair(remove=args.remove, rename=args.rename, prerequisites=args.prerequisites, purpose=purpose)
    return courses.repair(call, enrolment, repair).then(
        lambda repaired: {
            "domain_id": enrolment.id,
            "changed": repaired.changed,
            "total_concepts": len(enrolment.course.concepts),
            "reports": [edits.sentence(edit) for edit in repaired.edits],
            "available": available(call, enrolment),
            "next": carry_on(call, enrolment),
        }
    )


@tool("adds", flow="both", destructive=True)
def undo_answer(call: Call, args: Arguments) -> Outcome:
    """Take back the last answer, if it was recorded by mistake or its key was wrong. Undone failures are counted in
    the learner's status."""
    return answers.undo(call, args.domain_id).then(
        lambda undone: {
            "undone": True,
            "domain_id": undone.enrolment.id,
            "concept": undone.concept.name,
            "was_correct": undone.was_right,
            "mastery": round(undone.p, 4),
            "mastered": undone.mastered,
            **({"rung": RUNGS[undone.rung]} if undone.enrolment.guided else {}),
            "message": "That question is void: set a different one.",
            "undone_failures": undone.enrolment.changes.undone_failures,
            "overruled_marks": undone.enrolment.changes.overruled_marks,
            "next": carry_on(call, undone.enrolment),
        }
    )
