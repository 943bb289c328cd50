"""Ending a session, and leaving messages for later."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from tutor_actors.actions import lookup, nudges, sessions
from tutor_actors.connector.results import clip, language_note, notices, then
from tutor_actors.connector.times import IfThen, moment, why_unsent
from tutor_actors.connector.tool import Arguments, Call, Json, Outcome, tool
from tutor_actors.errors import Refusal
from tutor_actors.inputs.shapes import NOT_BLANK, Name, Short
from tutor_actors.model.calendar import iso_time, local_time, zone
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.records import Nudge
from tutor_actors.teaching.nudging.rounds import SLOTS
from tutor_actors.teaching.reports.habits import Recap

KINDS = ("daily_motivation", "daily_recap", "reactivation", "reminder", "mirror_message")
_ASK_PLAN = then("record_session_close", "Only if the learner names a time and place: send implementation_intention.")
_QUEUE = then("queue_webhook_message", "Optional: write tomorrow's messages, or plain ones are sent.")
_NEXT_TIME = then("get_learner_context", "Not now: the session is over. Call it when the learner returns.")


class Close(Arguments):
    implementation_intention: IfThen | None = Field(None, description="The learner's own plan for next time")


def _instruction(call: Call, enrolment: Enrolment, recap: Recap) -> str:
    text, profile = f"Close in two or three sentences, naming one win. {language_note(call)}", call.learner.profile
    if recap.needs_intention:
        text += " Ask when and where they will next study, and call this again with implementation_intention."
    if profile.webhook:
        at = {kind: iso_time(local_time(call.day + 1, profile.timezone, hour=hour)) for kind, hour in SLOTS.items()}
        text += (
            f" Queue three warm, goal-linked messages without raw figures: daily_motivation at "
            f"{at['daily_motivation']}, a factual olm:{enrolment.id} (from get_olm_snapshot) at {at['olm']}, and "
            f"daily_recap at {at['daily_recap']}."
        )
    return text


def _closed(call: Call, enrolment: Enrolment, recap: Recap) -> Json:
    profile = call.learner.profile
    brief = {
        "concepts_practiced": clip(recap.practised, limit=200, budget=10_000),
        "wins": clip(recap.wins, limit=200, budget=10_000),
        "interesting_struggles": clip(recap.struggles),
        "prompt_for_implementation_intent": recap.needs_intention,
        "instruction": _instruction(call, enrolment, recap),
    }
    if review := recap.next_review:
        local = datetime.fromtimestamp(review.due, zone(profile.timezone))
        brief["next_scheduled_review"] = f"{review.concept} ({local:%d/%m %H:%M %Z})"
    onward = _ASK_PLAN if recap.needs_intention else _QUEUE if profile.webhook else _NEXT_TIME
    return {"recap_brief": brief, **notices(call), "next": onward}


@tool("sets", offers_setup=True)
def record_session_close(call: Call, args: Close) -> Outcome:
    """End the session and get its recap. Call it again to add the learner's if-then plan."""
    enrolment, given = lookup.require(call, args.domain_id), args.implementation_intention
    plan = given.planned(call, "implementation_intention") if given else None
    return sessions.close(call, enrolment, plan).then(lambda recap: _closed(call, enrolment, recap))


class Message(Arguments):
    kind: Name = Field(description=f"{', '.join(KINDS)} or olm:<domain_id>")
    scheduled_for: Name = Field(description="RFC 3339")
    content: Annotated[str, Field(max_length=1_500, pattern=NOT_BLANK, description="Markdown, about 300 characters")]
    expires_at: Short = ""
    priority: Annotated[int, Field(ge=-1_000_000, le=1_000_000)] = 0


def _queued(call: Call, args: Message, nudge: Nudge) -> Json:
    onward = then("get_learner_context", "Queued. Call this when the learner returns.")
    if unsent := why_unsent(call):
        onward = then("update_learner_profile", unsent)
    return {
        "queue_id": nudge.id,
        "kind": args.kind.strip(),
        "scheduled_for": iso_time(nudge.due),
        **notices(call),
        "next": onward,
    }


@tool("sets", open_world=True)
def queue_webhook_message(call: Call, args: Message) -> Outcome:
    """Queue a message to the learner's Discord webhook. One of each kind is sent a day, but any number of reminders."""
    kind, _, domain_id = args.kind.strip().partition(":")
    kind = kind.lower()
    if not (kind == "olm" if domain_id else kind in KINDS):
        raise Refusal(f"kind: must be {', '.join(KINDS)} or olm:<domain_id>.")
    enrolment = lookup.find(call, domain_id) if domain_id else None
    return nudges.queue(
        call,
        kind,
        args.content,
        due=moment(call, args.scheduled_for, "scheduled_for"),
        expires=moment(call, args.expires_at, "expires_at") if args.expires_at.strip() else None,
        enrolment_id=enrolment.id if enrolment else "",
        priority=args.priority,
    ).then(lambda nudge: _queued(call, args, nudge))
