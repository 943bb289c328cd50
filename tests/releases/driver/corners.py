"""Scripts for what chance seldom reaches. Their learners make no other visit."""

from tests.releases.driver.caller import Caller, Learner
from tests.support.clock import DAY, MINUTE

WITHOUT_A_TOPIC = {
    "record_interaction": {"concept": "Sums", "success": True},
    "learning_negotiation": {},
    "record_transfer_result": {"concept_id": "Sums", "context_type": "teaching", "score": 1},
    "record_session_close": {},
    "set_goal_relevance": {"relevance": {"Sums": 1}},
    "get_goal_relevance": {},
    "add_concepts": {"concepts": ["Sums"]},
    "decompose": {"elements": [{"name": "Sums"}]},
}


class Corners(Caller):
    async def corners(self):
        await self.cram()
        await self.marathon()
        self.learner = self.learners[0]

    async def cram(self):
        """A topic that needs paging, and more reviews than a day allows."""
        self.learner = Learner("finn@example.org", 1.0, 0.0, 0.0)
        await self.call("get_learner_context")
        names = [f"Word {number}" for number in range(210)]
        await self.call("init_domain", name="Words", concepts=names)
        for tool in ("get_dashboard_state", "get_goal_relevance"):
            await self.call(tool, offset=(await self.call(tool))["next_offset"])
        await self.call("edit_graph", remove=names[22:])
        for name in names[:22]:
            for _ in range(5):
                if (await self.call("record_interaction", concept=name, success=True))["mastered"]:
                    break
        self.now += 20 * DAY
        issued = await self.call("get_next_activity")
        for _ in range(20):
            answer = {"concept": issued["activity"]["concept"], "attempt_id": issued["attempt_id"], "success": True}
            issued = (await self.call("record_interaction", want_next=True, **answer))["next_activity"]
        await self.call("next_step")
        await self.call("get_next_activity", more_reviews=True)

    async def marathon(self):
        """A guided session that runs too long, in which mastery is won and lost."""
        self.learner = Learner("gia@example.org", 1.0, 1.0, 0.0)
        for tool, arguments in WITHOUT_A_TOPIC.items():
            await self.call(tool, **arguments)
        other = await self.call("init_domain", name="Other", concepts=["Things"])
        await self.call("start", topic="Arithmetic", scheduler="sm2")
        await self.call("decompose", elements=[{"name": "Sums"}, {"name": "Products", "requires": ["Sums"]}])
        await self.call("start", topic="Arithmetic", scheduler="fsrs")
        await self.call("get_next_activity")
        for success in [True] * 5 + [False] * 4:
            self.now += 8 * MINUTE
            drill = await self._set_a_sum(self.fresh("Sum"))
            await self.call("grade", drill_id=drill["drill_id"], answer=4 if success else 5, criteria_met=[success])
        await self.call("undo_answer", domain_id=other["domain_id"])
        await self._set_a_sum(f"Sum {self.serial}")
        drill = await self._set_a_sum(self.fresh("Sum"))
        await self.call("start")
        self.now += DAY
        await self.call("grade", drill_id=drill["drill_id"], answer=4, criteria_met=[True])
        for _ in range(2):
            await self.call("delete_domain", domain_id=other["domain_id"], confirm=True)

    async def _set_a_sum(self, question):
        rung = (await self.call("next_step", element="Sums"))["element"]["rung"]
        terms = {"check": "rubric", "rubric": ["Is sound"]} if rung == "explain_back" else {"check": "number", "key": 4}
        return await self.call("drill", element="Sums", question=question, **terms)
