"""A runtime on a real file, with shorthands for what most tests do."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from tests.support.clock import eventually
from tutor_actors import Refusal, Runtime
from tutor_actors.config import Settings
from tutor_actors.connector.catalogue import offered
from tutor_actors.connector.toolbox import Toolbox
from tutor_actors.engine import open_engine

ANA, BEN = "ana@example.org", "ben@example.org"
CHAIN = {"concepts": ["a", "b", "c"], "prerequisites": {"b": ["a"], "c": ["b"]}}
ELEMENTS = [
    {"name": "sums", "concept": "Arithmetic", "summary": "Adding things up"},
    {"name": "products", "summary": "SECRET repeated sums", "requires": ["sums"]},
    {"name": "powers", "summary": "SECRET repeated products", "requires": ["products"]},
]


def chain(length):
    names = [f"c{n}" for n in range(length)]
    return {"concepts": names, "prerequisites": {names[n]: [names[n - 1]] for n in range(1, length)}}


def flat(*names):
    return {"concepts": list(names), "prerequisites": {}}


class Tutor:
    def __init__(self, path, clock, *, alarms=False, **settings):
        self.path, self.clock, self.alarms, self.settings = path, clock, alarms, settings
        self.questions = 0

    async def __aenter__(self):
        self._stack = AsyncExitStack()
        settings = Settings.load(db_path=self.path, **self.settings)
        self.engine = await self._stack.enter_async_context(open_engine(settings, self.clock, alarms=self.alarms))
        self.runtime = Runtime(self.engine)
        return self

    async def __aexit__(self, *error):
        await self._stack.aclose()

    async def restart(self, *, away=0, **settings):
        await self.__aexit__()
        self.clock.advance(away)
        self.settings |= settings
        await self.__aenter__()

    async def __call__(self, tool, /, learner=ANA, **arguments):
        return await self.runtime.call(learner, tool, arguments)

    @property
    def tools(self):
        return offered(self.engine.settings)

    async def ask(self, account_id, tool, arguments):
        """A call that reaches the actor without first waiting for the database."""
        toolbox = Toolbox(self.engine.settings)
        return await self.engine.supervisor.ask(account_id, toolbox.decision(account_id, toolbox.tool(tool), arguments))

    async def events(self):
        return (await self.engine.store.query("SELECT count(*) FROM events"))[0][0]

    async def refused(self, tool, /, **arguments):
        """The refusal's text. It must have changed nothing."""
        before = await self.events()
        with pytest.raises(Refusal) as refusal:
            await self(tool, **arguments)
        assert await self.events() == before
        return str(refusal.value)

    async def state(self, learner=ANA):
        account = await self.engine.accounts.require(learner)
        return await self.engine.supervisor.ask(account.id, lambda ctx: ctx.learner)

    async def domain(self, graph=CHAIN, name="Subject", **more):
        return (await self("init_domain", name=name, **graph, **more))["domain_id"]

    async def pressed(self, **more):
        """Gives the learner so much to learn that it competes with their reviews."""
        await self.domain(flat(*(f"later {n}" for n in range(30))), name="Later", **more)

    async def answer(self, concept, success=True, times=1, **more):
        for _ in range(times):
            result = await self("record_interaction", concept=concept, success=success, **more)
        return result

    async def master(self, *concepts, **more):
        for concept in concepts:
            for _ in range(5):
                if (result := await self.answer(concept, **more))["mastered"]:
                    break
            assert result["mastered"]
        return result

    async def activity(self, **arguments):
        return (await self("get_next_activity", **arguments))["activity"]

    async def rows(self, **arguments):
        dashboard = await self("get_dashboard_state", **arguments)
        return {row["concept"]: row for row in dashboard["domains"][0]["concepts"]}

    async def alerts(self):
        return {(alert["type"], alert["concept"]): alert for alert in (await self("get_pending_alerts"))["alerts"]}

    async def topic(self, elements=ELEMENTS, name="Maths", **more):
        started = await self("start", topic=name, **more)
        await self("decompose", elements=elements)
        return started["topic_id"]

    async def drill(self, element, **check):
        """A new question whose key is "right", or a rubric if the rung needs one."""
        self.questions += 1
        if not check:
            shown = (await self("next_step", element=element))["element"]
            rubric = shown and shown["rung"] == "explain_back"
            check = {"check": "rubric", "rubric": ["Is sound"]} if rubric else {"check": "text", "key": "right"}
        return await self("drill", element=element, question=f"Question {self.questions}?", **check)

    async def drilled(self, element, success=True, times=1, **more):
        for _ in range(times):
            drill, answer = await self.drill(element), "right" if success else "wrong"
            result = await self("grade", drill_id=drill["drill_id"], answer=answer, criteria_met=[success], **more)
        return result

    async def master_by_drills(self, element):
        for _ in range(5):
            if (result := await self.drilled(element))["mastered"]:
                return result
        raise AssertionError(f"{element} was not mastered in five clean passes")

    async def quiet(self):
        """Until every alarm that is due has rung."""

        async def idle():
            alarm = await self.engine.store.next_alarm()
            ringing = any(task.get_coro().__qualname__ == "NudgeSender.ring" for task in asyncio.all_tasks())
            asleep = any(not event.is_set() for _, event in self.clock.sleepers)
            return asleep and not ringing and (alarm is None or alarm > self.clock.now())

        await eventually(idle)

    async def live_through(self, seconds):
        """Let time pass, stopping at each alarm."""
        end = self.clock.now() + seconds
        await self.quiet()
        while self.clock.now() < end:
            self.clock.advance(max(0, min(await self.engine.store.next_alarm() or end, end) - self.clock.now()))
            await self.quiet()
