"""Putting mistakes right: in the graph, or in the last answer. Both are shown in the learner's status."""

from pydantic import Field

from tutor_actors.actions import lookup
from tutor_actors.actions.courses import editing
from tutor_actors.actions.courses.goals import Purpose
from tutor_actors.actions.study import taking_back
from tutor_actors.connector.results import available, carry_on, outlook
from tutor_actors.connector.tool import Arguments, Call, ExamDate, Outcome, exam_day, tool
from tutor_actors.errors import Refusal
from tutor_actors.inputs.shapes import Framings, Name, Names, NewName, Paragraph, Prerequisites
from tutor_actors.model.records import RUNGS
from tutor_actors.teaching.graph.draft import MAX_CONCEPTS
from tutor_actors.teaching.reports import edits, standing


class Edit(Arguments):
    remove: Names = Field(default_factory=list, description="Their successors inherit their prerequisites")
    rename: dict[Name, NewName] = Field(default_factory=dict, max_length=MAX_CONCEPTS, description="Old name: new name")
    prerequisites: Prerequisites = Field(default_factory=dict, description="Concept: its whole new list, by new names")
    summaries: dict[Name, Paragraph] = Field(default_factory=dict, max_length=MAX_CONCEPTS, description="By new names")
    goal: Paragraph = ""
    exam_date: ExamDate = ""
    value_framings: Framings | None = None


@tool("once", flow="both", destructive=True)
def edit_graph(call: Call, args: Edit) -> Outcome:
    """Mend a mistake in a graph, or change its goal or exam date. Progress is kept. Not for skipping: whatever an edit
    unlocks is shown in the learner's status."""
    enrolment = lookup.require(call, args.domain_id)
    repair = editing.Repair(
        remove=args.remove,
        rename=args.rename,
        prerequisites=args.prerequisites,
        summaries=args.summaries,
        purpose=Purpose(args.goal.strip(), dict(args.value_framings or ()), exam_day(args.exam_date)),
    )
    if repair == editing.Repair(remove=[]):
        raise Refusal("Send at least one of remove, rename, prerequisites, summaries, goal, exam_date, value_framings.")
    return editing.repair(call, enrolment, repair).then(
        lambda repaired: {
            "domain_id": enrolment.id,
            "changed": repaired.changed,
            "total_concepts": len(enrolment.course.concepts),
            "reports": [edits.sentence(edit) for edit in repaired.edits],
            "available": available(call, enrolment),
            **outlook(call, enrolment),
            "next": carry_on(call, enrolment),
        }
    )


@tool("adds", flow="both", destructive=True)
def undo_answer(call: Call, args: Arguments) -> Outcome:
    """Take back the last answer, if it was recorded by mistake or its key was wrong. Undone failures are counted in
    the learner's status."""
    return taking_back.undo(call, args.domain_id).then(
        lambda undone: {
            "undone": True,
            "domain_id": undone.enrolment.id,
            "concept": undone.concept.name,
            "was_correct": undone.was_right,
            "mastery": round(undone.p, 4),
            "mastered": undone.mastered,
            "standing": standing.state(call, undone.enrolment, undone.concept),
            **({"rung": RUNGS[undone.rung]} if undone.enrolment.guided else {}),
            "message": "That question is void: set a different one.",
            "undone_failures": undone.enrolment.changes.undone_failures,
            "disputed_marks": undone.enrolment.changes.disputed_marks,
            "overruled_marks": undone.enrolment.changes.overruled_marks,
            "next": carry_on(call, undone.enrolment),
        }
    )
