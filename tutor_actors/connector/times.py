"""Plans and reminders as both flows take them."""

from datetime import datetime

from pydantic import Field

from tutor_actors.actions import sessions
from tutor_actors.connector.tool import Call
from tutor_actors.errors import Refusal
from tutor_actors.inputs.parsing import Strict
from tutor_actors.inputs.shapes import NOT_BLANK, Long, Short
from tutor_actors.model.calendar import iso_time, zone


def moment(call: Call, text: str, argument: str) -> float:
    """A time without an offset is on the learner's clock."""
    try:
        parsed = datetime.fromisoformat(text.strip().upper())
        if len(text.strip()) <= len("YYYY-MM-DD") or not 2000 <= parsed.year < 3000:
            raise ValueError(text)
    except ValueError:
        raise Refusal(f"{argument}: write an RFC 3339 date and time. Now is {iso_time(call.now)}.") from None
    return parsed.replace(tzinfo=parsed.tzinfo or zone(call.learner.profile.timezone)).timestamp()


class IfThen(Strict):
    trigger: Long = Field(pattern=NOT_BLANK, description="When and where")
    action: Long = Field(pattern=NOT_BLANK)
    scheduled_for: Short = Field("", description="RFC 3339")

    def planned(self, call: Call, argument: str) -> sessions.IfThen:
        at = moment(call, self.scheduled_for, f"{argument}.scheduled_for") if self.scheduled_for.strip() else None
        return sessions.IfThen(self.trigger, self.action, at)


def why_unsent(call: Call) -> str:
    """What keeps a queued message from the learner, if anything does."""
    profile = call.learner.profile
    needed = "do_not_disturb is turned off" if profile.webhook else "update_learner_profile is given a webhook_url"
    return f"Queued, but not sent unless {needed}." if not profile.webhook or profile.do_not_disturb else ""
