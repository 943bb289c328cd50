"""Closing a session: how it felt, the learner's plan, and reminders."""

from itertools import islice
from typing import Annotated

from pydantic import Field

from tutor_actors.actions import lookup, nudges, reflection, sessions
from tutor_actors.actions.change import enact
from tutor_actors.actions.study import agenda
from tutor_actors.actions.study.choosing import Scope
from tutor_actors.connector.guided.lessons import Rating
from tutor_actors.connector.guided.stock import to_stock
from tutor_actors.connector.results import clip, notices, then
from tutor_actors.connector.times import IfThen, moment, why_unsent
from tutor_actors.connector.tool import Call, Json, Outcome, TopicArguments, tool
from tutor_actors.errors import Refusal
from tutor_actors.inputs.shapes import Short
from tutor_actors.model.calendar import iso_day, iso_time
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.teaching.reflection import sessions as sittings
from tutor_actors.teaching.reports import reviews
from tutor_actors.teaching.reports.habits import Recap

UNSTOCKED_NAMED, WINS_NAMED = 8, 3
_PLAN = "when and where they will next study (plan)"
_FEELING = "how the session felt (satisfaction, difficulty)"
_CLOSE = "Close in two sentences, naming one of wins, if there is any."
_ALONE = "Say that they can practise alone at practice_url on come_back."
_REMINDER = "If they want a reminder on Discord, send reminder and remind_at."
_OVER = then("start", "Not now: the session is over. Call it when the learner returns.")


class Finish(TopicArguments):
    satisfaction: Rating = Field(0, description="1 frustrating, 4 flow")
    difficulty: Rating = Field(0, description="1 too hard, 4 too easy")
    plan: IfThen | None = Field(None, description="The learner's own, for next time")
    reminder: Annotated[str, Field(max_length=1_500)] = Field("", description="A message to their Discord")
    remind_at: Short = Field("", description="RFC 3339. Default: the plan's time")


def _remind_at(call: Call, args: Finish, plan: sessions.IfThen | None) -> float | None:
    at = moment(call, args.remind_at, "remind_at") if args.remind_at.strip() else plan.at if plan else None
    if args.reminder.strip() and at:
        return at
    if args.reminder.strip() or args.remind_at.strip():
        raise Refusal("reminder: send its text together with remind_at. Nothing was changed.")
    return None


def _finished(call: Call, args: Finish, enrolment: Enrolment, recap: Recap, remind_at: float | None) -> Json:
    last = call.learner.affects[-1] if call.learner.affects else None
    is_rated = last is not None and last.session_id == sittings.label(call, closing=True) and last.satisfaction
    to_ask = [_FEELING] * bool(recap.practised and not is_rated) + [_PLAN] * recap.needs_intention
    back = agenda.ending(call, Scope(call.learner.active())).comes_back
    passed = ((name, call.progress(enrolment, enrolment.course.ids[name])) for name in recap.wins)
    clean = sorted((each for each in passed if each[1].clean_run), key=lambda each: -each[1].mastery_changed_at)
    saved = [name for name in ("satisfaction", "difficulty", "plan") if getattr(args, name)]
    advice = [_REMINDER] * bool(args.plan and not remind_at) if saved else [_CLOSE, *[_ALONE] * bool(back)]
    advice += [f"Ask once {' and '.join(to_ask)}."] * bool(to_ask and not saved)
    result: Json = {
        "practised_now": clip(recap.practised),
        "wins": [name for name, _ in clean[:WINS_NAMED]],
        **({"come_back": iso_day(back), "practice_url": call.access.url("/study")} if back else {}),
        **({"saved": saved} if saved else {}),
        **({"instruction": " ".join(advice)} if advice else {}),
        **notices(call),
        "next": then("finish", "Only if they answer that: send what they said.") if to_ask and not saved else _OVER,
    }
    if remind_at:
        result["reminder"] = why_unsent(call) or f"Queued for {iso_time(remind_at)}."
    unstocked = reviews.unaskable(call, enrolment)
    return result | to_stock(call, enrolment, islice(unstocked, UNSTOCKED_NAMED))


@tool("sets", flow="guided", open_world=True)
def finish(call: Call, args: Finish) -> Outcome:
    """End the session and get its recap. Call it again to add how it felt, an if-then plan, or a reminder."""
    enrolment = lookup.require(call, args.domain_id)
    plan = args.plan.planned(call, "plan") if args.plan else None
    if remind_at := _remind_at(call, args, plan):
        enact(call, nudges.queue(call, "reminder", args.reminder, due=remind_at, expires=None))
    if args.satisfaction or args.difficulty:
        label = sittings.label(call, closing=True)
        felt = reflection.Feelings(session_id=label, satisfaction=args.satisfaction, difficulty=args.difficulty)
        enact(call, reflection.check_in(call, felt))
    return sessions.close(call, enrolment, plan).then(lambda recap: _finished(call, args, enrolment, recap, remind_at))
