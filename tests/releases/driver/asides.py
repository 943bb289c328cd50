"""Calls between exercises: reads, the profile, nudges and mistakes."""

import json

from tests.releases.driver.caller import Caller, iso
from tests.releases.driver.material import (
    BAD_VALUES,
    KINDS,
    READS,
    WRONG_CALLS,
)
from tests.support.clock import DAY, HOUR, MINUTE


class Asides(Caller):
    async def read(self, topic):
        tool = self.pick(READS)
        options = {
            "get_dashboard_state": {"include_archived": True, "offset": 2},
            "get_olm_snapshot": {"scope": self.pick(["global", "global", "session"])},
            "get_misconceptions": {"concept": self.concept(topic)},
            "get_pending_alerts": {"offset": 1},
            "review": {"limit": 2},
        }.get(tool, {})
        where = self.some(0.5, **{self.pick(["domain_id", "topic_id"]): topic.id})
        await self.call(tool, **where, **self.some(0.35, **options))

    def webhook(self):
        return f"https://discord.com/api/webhooks/{100 + self.learners.index(self.learner)}/made-up-token"

    async def profile(self, topic):
        windows = [
            [],
            [{"day": "daily", "start": "07:30", "end": "10pm"}],
            [{"day": "Sat", "start": "9h", "end": "12:00"}, {"day": "wednesday", "start": "22:00", "end": "01:00"}],
        ]
        changes = self.some(
            0.3,
            language=self.pick(["English", "fr", "Français", "Deutsch"]),
            timezone=self.pick(["Europe/Paris", "america/new york", "Asia/Kolkata", "Pacific/Auckland", "UTC"]),
            objective=self.fresh("Objective"),
            webhook_url=self.webhook() if self.chance(0.8) else "off",
            do_not_disturb=self.chance(0.2),
            preferred_windows=self.pick(windows),
        )
        changes |= self.some(0.1, device="phone", affect_baseline="calm", calibration_bias=-0.2, autonomy_score=0.6)
        await self.call("update_learner_profile", **changes)

    async def queue(self, topic):
        due = self.now + self.pick([-HOUR, -MINUTE, 10 * MINUTE, 5 * HOUR, DAY, 3 * DAY])
        options = self.some(0.3, expires_at=iso(due + self.pick([-1, HOUR, 2 * DAY])), priority=self.pick([-1, 9]))
        kind, content = self.pick([*KINDS, f"olm:{topic.id}", f"olm:{topic.id}"]), self.fresh("**Keep going**")
        await self.maybe_twice("queue_webhook_message", kind=kind, scheduled_for=iso(due), content=content, **options)

    async def wrong(self, topic):
        tool, arguments = self.pick(WRONG_CALLS)
        await self.call(tool, **arguments)

    async def spoil(self, topic):
        """An earlier call with one argument broken, left out, misspelt or sent as JSON text."""
        tool = self.pick(list(self.learner.accepted))
        arguments = dict(self.learner.accepted[tool])
        names = [name for name in arguments if name not in ("domain_id", "topic_id", "attempt_id")]
        # Should such a call pass, it would change topics behind the driver's back.
        untracked = tool in ("init_domain", "start", "edit_graph", "delete_domain")
        name, way = self.pick(names or ["verbose"]), self.pick(["break", "break", "omit", "misspell", "encode"])
        if not names or untracked or way == "misspell":
            arguments[name[:-1]] = arguments.pop(name, True)
        elif way == "omit":
            del arguments[name]
        else:
            arguments[name] = self.pick(BAD_VALUES) if way == "break" else json.dumps(arguments[name])
        await self.call(tool, **arguments)
