"""Making and extending domains."""

from tutor_actors.actions import lookup
from tutor_actors.actions.courses import editing
from tutor_actors.connector.results import carry_on
from tutor_actors.connector.tool import Arguments, Call, Json, Outcome, tool
from tutor_actors.inputs.shapes import CourseFields, OutlineFields
from tutor_actors.model.enrolment import Enrolment


class NewDomain(CourseFields, Arguments):
    pass


class Concepts(OutlineFields, Arguments):
    pass


def _grown(call: Call, enrolment: Enrolment, **result: object) -> Json:
    if call.settings.scores_goals:
        reason = "If only some concepts serve the learner's goal, score them."
        result["next_action"] = {"version": 1, "tool": "set_goal_relevance", "required": False, "reason": reason}
    return {"domain_id": enrolment.id, **result, "next": carry_on(call, enrolment)}


@tool("once")
def init_domain(call: Call, args: NewDomain) -> Outcome:
    """Create a subject from your list of small concepts and their prerequisites. To extend one, use add_concepts."""

    def shown(created: editing.Created) -> Json:
        enrolment = created.enrolment
        message = f'Created "{enrolment.name}"' + (", with its earlier progress." if created.inherited else ".")
        return _grown(call, enrolment, concept_count=len(enrolment.course.concepts), message=message)

    return editing.create(call, args.course()).then(shown)


@tool("once", offers_setup=True)
def add_concepts(call: Call, args: Concepts) -> Outcome:
    """Add new concepts to a domain. Prerequisites may name old and new ones. Progress is kept."""
    enrolment, added = lookup.require(call, args.domain_id), len(args.concepts)

    def shown(_: None) -> Json:
        total = len(enrolment.course.concepts)
        return _grown(call, enrolment, added=added, total_concepts=total, message=f"Added {added}.")

    return editing.extend(call, enrolment, args.outline()).then(shown)
