"""A seeded model and its learners, who choose each call from the results so far.

It stays clear of three things that release 1 gets wrong, so that no recording holds later code to them:

- The clock never goes back.
- No answer is undone while a negotiated plan is in force, or if one was when it was given.
- No activity is answered across a restart or an eviction. Where either can happen, visits are `LONG_GAP` apart.
"""

from contextlib import suppress

from tests.releases.driver.asides import Asides
from tests.releases.driver.caller import LONG_GAP, Enough
from tests.releases.driver.classic import Classic
from tests.releases.driver.corners import Corners
from tests.releases.driver.guided import Guided
from tests.releases.driver.material import READS
from tests.releases.driver.topics import Topics
from tests.support.clock import DAY, HOUR, MINUTE

# Each segment's share of the calls, its settings, and whether alarms ring.
SEGMENTS = [
    (0.36, {}, False),
    (0.12, {}, True),
    (0.06, {"toolset": "guided"}, False),
    (0.06, {"toolset": "classic"}, False),
    (0.07, {"regulation_threshold": "off"}, False),
    (0.05, {f"regulation_{flag}": "off" for flag in ("goal", "action", "concept", "gate")}, False),
    (0.10, {"regulation_fade": "on"}, True),
    (0.18, {}, False),
]


class Driver(Topics, Classic, Guided, Asides, Corners):
    async def run(self, calls, segments=SEGMENTS):
        """Exactly that many more calls."""
        start, done, self.limit = self.calls, 0.0, self.calls + calls
        with suppress(Enough):
            for share, settings, alarms in segments:
                done += share
                await self.restart(settings, alarms=alarms)
                if self.calls == 0 and calls >= 2_000:
                    await self.corners()
                while self.calls < start + done * calls:
                    await self.visit()
            while True:
                await self.visit()
        self.limit = float("inf")

    def _next_learner(self):
        if self.alarms or self.chance(0.75):
            self.now += 6 * DAY if self.chance(0.02) else LONG_GAP + self.random.randrange(10 * HOUR)
            return self.pick(self.learners)
        self.now += self.random.randrange(90 * MINUTE)
        return self.learner if self.chance(0.6) else self.pick(self.learners)

    async def visit(self):
        learner = self.learner = self._next_learner()
        learner.visits += 1
        if learner.visits == 1:
            await self.call("get_learner_context")
            for tool in self.random.sample([*READS, "start", "next_step", "get_next_activity", "undo_answer"], 4):
                await self.call(tool)
            await self.call("update_learner_profile", webhook_url=self.webhook())
            await self.profile(None)
        guided = {"guided": True, "classic": False}.get(self.toolset, self.chance(learner.guided_share))
        topics = [topic for topic in learner.topics if topic.guided == guided and not topic.archived]
        topic = self.pick([topics[0], *topics]) if topics and self.chance(0.9) else await self.create(guided)
        if topic is None:
            return
        session = self.fresh("session")
        if guided:
            await self.call("start", **self.pick([{"topic": topic.name}, {"topic_id": topic.id}, {}]))
        elif self.chance(0.5):
            await self.call("get_learner_context")
        if checked_in := self.chance(0.3):
            await self.call("record_affect", session_id=session, **self.ratings("energy", "confidence"))
        for _ in range(self.pick([1, 2, 2, 3])):
            # Either flow may be used on a classic topic.
            await (self.drills if guided or self.chance(0.08) else self.exercises)(topic)
            for _ in range(self.pick([1, 2, 3])):
                await self.aside(topic)
        if checked_in:
            ratings = self.ratings("satisfaction", "perceived_difficulty", "next_session_intent")
            await self.maybe_twice("record_affect", session_id=session, **ratings)
        if self.chance(0.45):
            await self.close()
        if self.chance(0.25):
            await self.shelve()

    def ratings(self, *names):
        return {name: self.random.randint(1, 4) for name in names}

    async def aside(self, topic):
        weights = {
            self.read: 9,
            self.spoil: 4,
            self.wrong: 2,
            self.challenge: 4,
            self.edit: 2.5,
            self.extend: 1,
            self.negotiate: 2,
            self.calibrate: 1.5,
            self.goals: 1,
            self.notes: 1,
            self.profile: 1,
            self.queue: 1.5,
            self.resend: 1,
            self.stray: 2,
        }
        await self.random.choices(list(weights), list(weights.values()))[0](topic)
