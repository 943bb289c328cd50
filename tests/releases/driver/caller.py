"""What the driver knows of its learners, and how it makes a call or a choice."""

import json
import random
from dataclasses import dataclass, field
from datetime import UTC, datetime

from tests.support.clock import HOUR, MINUTE, FakeClock

LONG_GAP = 3 * HOUR  # longer than an issued activity is held


class Enough(Exception):
    pass


@dataclass
class Topic:
    id: str
    name: str
    guided: bool
    concepts: list[str]
    archived: bool = False
    former: list[str] = field(default_factory=list)  # names that were renamed or removed
    mastered: list[str] = field(default_factory=list)


@dataclass
class Learner:
    email: str
    skill: float
    guided_share: float
    hint_share: float
    topics: list[Topic] = field(default_factory=list)
    deleted: list[Topic] = field(default_factory=list)
    answers: list[tuple[str, dict]] = field(default_factory=list)  # those with an id, to send again
    accepted: dict[str, dict] = field(default_factory=dict)  # the last good arguments of each tool, to spoil
    plans: set[str] = field(default_factory=set)  # the topics in which a negotiated plan may be in force
    answered_under_plan: bool = False
    visits: int = 0


def iso(seconds):
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class Caller:
    def __init__(self, player, seed):
        self.player, self.seed, self.random = player, seed, random.Random(seed)
        self.steps, self.calls, self.limit, self.serial = [], 0, float("inf"), 0
        self.now, self.alarms, self.toolset = FakeClock().now(), False, "all"
        self.learners = [
            Learner("ana@example.org", 0.88, 0.1, 0.05),
            Learner("ben@example.org", 0.85, 0.9, 0.1),
            Learner("chloe@example.org", 0.5, 0.3, 0.5),
            Learner("dev@example.org", 0.97, 0.5, 0.0),
            Learner("emi@example.org", 0.75, 0.5, 0.7),
        ]
        self.learner = self.learners[0]

    # Steps

    async def _play(self, step):
        outcome = await self.player.play(step)
        self.steps.append(step | outcome)
        return outcome

    async def restart(self, settings=None, *, alarms=False):
        self.now += LONG_GAP
        self.alarms, self.toolset = alarms, (settings or {}).get("toolset", "all")
        await self._play({"at": self.now, "open": settings or {}, "alarms": alarms})

    async def call(self, tool, /, **arguments):
        """The result, which is empty if the call was refused or must not be made."""
        learner = self.learner
        if self.calls >= self.limit:
            raise Enough
        if tool == "undo_answer" and (learner.plans or learner.answered_under_plan):
            return {}
        self.calls += 1
        self.now += self.pick([0, 0.25, 1, 2, 5])
        step = {"at": self.now, "learner": learner.email, "tool": tool, "arguments": json.loads(json.dumps(arguments))}
        result = (await self._play(step | {"ids": f"{self.seed}.{self.calls}"})).get("result", {})
        if result and not result.get("duplicate"):
            learner.accepted[tool] = arguments
            self._follow_plans(tool, arguments, result)
        return result

    def _follow_plans(self, tool, arguments, result):
        learner, topic = self.learner, arguments.get("domain_id")
        if tool == "learning_negotiation" and result.get("accepted"):
            learner.plans.add(topic)
        elif tool == "delete_domain":
            learner.plans.discard(topic)
        elif tool == "grade" or (tool == "record_interaction" and result.get("updated")):
            learner.answered_under_plan = bool(learner.plans)
            if tool == "record_interaction":
                learner.plans.discard(topic)
            elif "placed" not in result:
                learner.plans.discard(result["step"]["topic_id"])

    async def maybe_twice(self, tool, /, **arguments):
        result = await self.call(tool, **arguments)
        if self.chance(0.15):
            await self.call(tool, **arguments)
        return result

    # Choices

    def chance(self, share):
        return self.random.random() < share

    def pick(self, options):
        return self.random.choice(options)

    def some(self, share, **arguments):
        return {name: value for name, value in arguments.items() if self.chance(share)}

    def fresh(self, stem):
        self.serial += 1
        return f"{stem} {self.serial}"

    def think(self):
        self.now += self.pick([10, 30, 60, 90, 240, 7 * MINUTE])

    def concept(self, topic):
        """Now and then as a model might get it wrong."""
        name = self.pick(topic.concepts or ["Nothing"])
        return self.pick([name.upper(), f" {name} ", name[:-1] + "x", *topic.former]) if self.chance(0.2) else name

    def needs(self, earlier):
        return self.random.sample(earlier[-3:], min(len(earlier), self.pick([0, 1, 1, 1, 2])))

    def graph(self, names, earlier=()):
        return {name: self.needs([*earlier, *names[:index]]) for index, name in enumerate(names)}
