"""Ending a session, and leaving messages for later."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from tutor_actors.errors import Refusal
from tutor_actors.model.calendar import DAY, iso_time, local_time, zone
from tutor_actors.model.domain import FAILED, WON, Domain
from tutor_actors.model.events import Event, IntentionSet, SessionClosed
from tutor_actors.model.learner import Intention
from tutor_actors.pedagogy import nudging, sessions
from tutor_actors.pedagogy.frontier import frontier
from tutor_actors.pedagogy.names import find_domain
from tutor_actors.pedagogy.turn import Json, Turn, Write
from tutor_actors.server.tools.arguments import NOT_BLANK, Arguments, Long, Name, Short, Strict
from tutor_actors.server.tools.registry import Outcome, tool
from tutor_actors.server.tools.results import clip, language_note, notices, setup_needed, then

KINDS = ("daily_motivation", "daily_recap", "reactivation", "reminder", "mirror_message")
CLOCK_SLACK = 300.0  # a model's "now" is a little behind ours
_ASK_PLAN = then("record_session_close", "Only if the learner names a time and place: send implementation_intention.")
_NEXT_TIME = then("get_learner_context", "Not now: the session is over. Call it when the learner returns.")


def _moment(turn: Turn, text: str, argument: str) -> float:
    """A time without an offset is on the learner's clock."""
    try:
        parsed = datetime.fromisoformat(text.strip().upper())
        if len(text.strip()) <= len("YYYY-MM-DD") or not 2000 <= parsed.year < 3000:
            raise ValueError(text)
    except ValueError:
        raise Refusal(f"{argument}: write an RFC 3339 date and time. Now is {iso_time(turn.now)}.") from None
    return parsed.replace(tzinfo=parsed.tzinfo or zone(turn.learner.profile.timezone)).timestamp()


class IfThen(Strict):
    trigger: Long = Field(pattern=NOT_BLANK, description="When and where")
    action: Long = Field(pattern=NOT_BLANK)
    scheduled_for: Short = Field("", description="RFC 3339")


class Close(Arguments):
    implementation_intention: IfThen | None = Field(None, description="The learner's own plan for next time")


def _instruction(turn: Turn, domain: Domain, ask: bool) -> str:
    text = f"Close in two or three sentences, naming one win. {language_note(turn)}"
    if ask:
        text += " Ask when and where they will next study, and call this again with implementation_intention."
    profile = turn.learner.profile
    if profile.webhook:
        motivation, model, recap = (iso_time(local_time(turn.day + 1, profile.timezone, hour=h)) for h in (8, 13, 21))
        text += (
            f" Queue three warm, goal-linked messages without raw figures: daily_motivation at {motivation}, "
            f"a factual olm:{domain.id} (from get_olm_snapshot) at {model}, and daily_recap at {recap}."
        )
    return text


def _recap(turn: Turn, domain: Domain) -> Json:
    learner, view = turn.learner, frontier(turn, domain)
    fresh = domain.session == learner.session.number and turn.age(learner.session.last_at) <= sessions.SESSION_GAP
    marks = {view.nodes[key].name: mark for key, mark in domain.session_marks.items() if fresh and key in view.nodes}
    ask = learner.intention is None or turn.age(learner.intention.at) > 7 * DAY
    recap = {
        "concepts_practiced": clip(marks, limit=200, budget=10_000),
        "wins": clip((name for name, mark in marks.items() if mark & WON), limit=200, budget=10_000),
        "interesting_struggles": clip(name for name, mark in marks.items() if mark == WON | FAILED),
        "prompt_for_implementation_intent": ask,
        "instruction": _instruction(turn, domain, ask),
    }
    if soonest := min((*view.due, *view.scheduled[:1]), key=lambda node: node.due, default=None):
        local = datetime.fromtimestamp(soonest.due, zone(learner.profile.timezone))
        recap["next_scheduled_review"] = f"{soonest.name} ({local:%d/%m %H:%M %Z})"
    queue = then("queue_webhook_message", "Optional: write tomorrow's messages, or plain ones are sent.")
    onward = _ASK_PLAN if ask else queue if learner.profile.webhook else _NEXT_TIME
    return {"recap_brief": recap, **notices(turn), "next": onward}


@tool("sets")
def record_session_close(turn: Turn, args: Close) -> Outcome:
    """End the session and get its recap. Call it again to add the learner's if-then plan."""
    domain = find_domain(turn, args.domain_id)
    if domain is None:
        return setup_needed()
    learner = turn.learner
    checked_in = learner.affects and turn.age(learner.affects[-1].created_at) < turn.age(learner.closed_at)
    events: list[Event] = [SessionClosed(turn.now)] if sessions.is_live(turn) or checked_in else []
    if plan := args.implementation_intention:
        when = plan.scheduled_for.strip()
        at = _moment(turn, when, "implementation_intention.scheduled_for") if when else None
        new, old = Intention(turn.now, domain.id, plan.trigger.strip(), plan.action.strip(), at), learner.intention
        same = old and (old.trigger, old.action, old.scheduled_for) == (new.trigger, new.action, at)
        if not (old and same and turn.age(old.at) < sessions.SESSION_GAP):
            events.append(IntentionSet(turn.now, new))
    return Write(events, lambda: _recap(turn, domain))


class Message(Arguments):
    kind: Name = Field(description=f"{', '.join(KINDS)} or olm:<domain_id>")
    scheduled_for: Name = Field(description="RFC 3339")
    content: Annotated[str, Field(max_length=1_500, pattern=NOT_BLANK, description="Markdown, about 300 characters")]
    expires_at: Short = ""
    priority: Annotated[int, Field(ge=-1_000_000, le=1_000_000)] = 0


@tool("sets", open_world=True)
def queue_webhook_message(turn: Turn, args: Message) -> Outcome:
    """Queue a message to the learner's Discord webhook. One of each kind is sent a day, but any number of reminders."""
    kind, _, domain_id = args.kind.strip().partition(":")
    kind = kind.lower()
    if not (kind == "olm" if domain_id else kind in KINDS):
        raise Refusal(f"kind: must be {', '.join(KINDS)} or olm:<domain_id>.")
    domain = find_domain(turn, domain_id) if domain_id else None
    due = _moment(turn, args.scheduled_for, "scheduled_for")
    if due < turn.now - CLOCK_SLACK:
        raise Refusal(f"scheduled_for: is in the past. Now is {iso_time(turn.now)}; send a later time.")
    expires = _moment(turn, args.expires_at, "expires_at") if args.expires_at.strip() else None
    if expires is not None and expires <= max(due, turn.now):
        raise Refusal("expires_at: must be later than scheduled_for, and than now.")
    post, events = nudging.queue(
        turn, kind, args.content.strip(), domain=domain.id if domain else "", due=due, expires=expires,
        priority=args.priority,
    )  # fmt: skip
    result = {"queue_id": post.id, "kind": args.kind.strip(), "scheduled_for": iso_time(due), **notices(turn)}
    profile = turn.learner.profile
    if not profile.webhook or profile.do_not_disturb:
        needed = "do_not_disturb is turned off" if profile.webhook else "the learner gives a Discord webhook_url"
        result["next"] = then("update_learner_profile", f"Queued, but not sent unless {needed}.")
    else:
        result["next"] = then("get_learner_context", "Queued. Call this when the learner returns.")
    return Write(events, lambda: result)
