"""Practice with no model: a link to the study page, and the same screens as an app in the chat."""

from typing import Literal

from msgspec import to_builtins
from pydantic import Field

from tutor_actors.actions import lookup
from tutor_actors.actions.study import agenda
from tutor_actors.actions.study.choosing import Scope
from tutor_actors.connector.results import carry_on, then
from tutor_actors.connector.tool import APP_ONLY, Call, Json, Outcome, TopicArguments, tool
from tutor_actors.errors import Refusal
from tutor_actors.inputs.shapes import Short
from tutor_actors.messages import catalogue_for
from tutor_actors.teaching.reports import reviews
from tutor_actors.web.study import forms, sitting

_SHOW = "Always give the learner url, as the app may not show. They answer there, so ask nothing yourself. After that:"
_UNSTOCKED = "Practice asks only stocked questions, and there are none here. Write some, and call practice again."


class Practice(TopicArguments):
    element: Short = ""
    mode: Literal["today", "missed", "exam"] | None = None


def _for_the_app(call: Call) -> Json:
    chosen = call.learner.profile.language
    return {"token": call.access.token(call.learner), "language": chosen and catalogue_for(chosen)}


@tool("reads", flow="both", app="opens")
def practice(call: Call, args: Practice) -> Outcome:
    """A page where the learner answers stocked questions directly. Best for reviews."""
    enrolments, concept = lookup.scope(call, args.domain_id), None
    if args.element.strip():
        enrolment, concept = lookup.locate(call, args.domain_id, args.element, "element")
        enrolments = [enrolment]
    course = enrolments[0].id if args.domain_id or concept else ""
    choice = {"course": course, "concept": concept.name if concept else "", "mode": "" if concept else args.mode or ""}
    stocked = any(concept.id in each.course.questions if concept else each.course.questions for each in enrolments)
    onward = carry_on(call, enrolments[0] if course else None)
    if enrolments and not stocked and call.settings.toolset != "classic":
        onward = then("add_questions", _UNSTOCKED)
    else:
        onward = then(onward["tool"], f"{_SHOW} {onward['why']}")
    return {
        "url": call.access.url(sitting.address(course=course, concept=choice["concept"], mode=choice["mode"])),
        "due_count": reviews.count_due(call, enrolments),
        "ready_count": agenda.to_go(call, Scope(enrolments)),
        "next": onward,
        APP_ONLY: _for_the_app(call) | {"choice": choice},
    }


class PracticeStep(TopicArguments):
    token: Short
    fields: dict[str, str] = Field(default_factory=dict, max_length=40)


@tool("adds", flow="both", app="serves", takes_answers=True)
def practice_step(call: Call, args: PracticeStep) -> Outcome:
    """For the app only."""
    if not call.access.admits(call.learner, args.token):
        raise Refusal("token: spent or unknown. Only the practice app can use this tool. Call practice instead.")
    language = catalogue_for(call.learner.profile.language or args.fields.get("locale", "")[:40])
    shown = forms.step(call, args.fields, language)
    return {"next": carry_on(call), APP_ONLY: _for_the_app(call) | {"shown": to_builtins(shown)}}
