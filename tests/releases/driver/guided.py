"""The guided flow: drills and placement."""

from tests.releases.driver.caller import Caller
from tests.releases.driver.material import MISCONCEPTIONS


class Guided(Caller):
    async def drills(self, topic, count=None):
        if count is None and self.chance(0.1):
            return await self.placement(topic)
        step = None
        for _ in range(count or self.pick([1, 2, 4, 6])):
            step = step or await self.call("next_step", topic_id=topic.id)
            element = step.get("element")
            if element is None:
                due = (await self.call("review", topic_id=topic.id, **self.some(0.3, limit=1))).get("due")
                if not due:
                    return await self.extend(topic)
                element = {"name": due[0]["element"], "rung": due[0]["rung"]}
            step = (await self.drill(topic, element)).get("step")
            if self.chance(0.06):
                await self.undo(topic)
                step = None
        return None

    async def placement(self, topic):
        for _ in range(self.pick([2, 5, 8])):
            element = (await self.call("placement", topic_id=topic.id)).get("element")
            if not element:
                return
            await self.drill(topic, element)
            if self.chance(0.05):
                await self.undo(topic)

    def question(self, rung):
        """The terms of a drill, its right answers, and its wrong ones."""
        if self.chance(0.95 if rung == "explain_back" else 0.08):
            rubric = ["Names the idea", "Gives an example"][: self.pick([1, 2])]
            return {"check": "rubric", "rubric": rubric}, ["In my own words, it is this"], ["No idea"]
        options = ["red", "green", "blue", "black"][: self.pick([2, 4, 4])]
        return self.pick(
            [
                ({"check": "choice", "options": options, "key": "green"}, ["green", "Green."], ["red", "A", "b)", "Z"]),
                ({"check": "number", "key": "0.75"}, ["0.75", "3/4", "0,75", 0.75, "75%"], ["0.7", "-3/4", "lots"]),
                (
                    {"check": "number", "key": 1200, "tolerance": 5},
                    ["1200", "1,203", "1.2e3", "1200 m"],
                    [12, "1 or 2"],
                ),
                ({"check": "text", "key": "café", "also": ["coffee"]}, ["café", "Coffee!", " CAFÉ "], ["cafe", "=tea"]),
            ]
        )

    async def drill(self, topic, element):
        terms, right, wrong = self.question(element["rung"])
        if self.chance(0.04):
            terms |= self.pick([{"key": "B"}, {"key": ""}, {"tolerance": 500}, {"options": ["red", "red"]}])
        question = "The usual question?" if self.chance(0.06) else f"{self.fresh('Question')}?"
        arguments = {"topic_id": topic.id, "element": element["name"], "question": question, **terms}
        drill = await self.call("drill", **arguments)
        if drill and self.chance(0.08):
            again = self.some(0.5, question=f"{self.fresh('Another question')}?")
            drill = self.pick([drill, *[await self.call("drill", **arguments | again)] * 3])
        if not drill or self.chance(0.04):
            return {}
        self.think()
        if self.chance(0.05):
            await self.aside(topic)
        success = self.chance(self.learner.skill)
        answer = {"drill_id": drill["drill_id"], "answer": self.pick(right if success else wrong)}
        if success and "green" in drill["options"] and self.chance(0.5):
            answer["answer"] = "ABCD"[drill["options"].index("green")]
        if "rubric" in terms and self.chance(0.95):
            answer["criteria_met"] = [True] * (len(terms["rubric"]) - 1) + [success]
        answer |= self.some(self.learner.hint_share / 2, hints=1)
        answer |= {} if success else self.some(0.4, misconception=self.pick(MISCONCEPTIONS))
        result = await self.call("grade", **answer)
        if not result and self.chance(0.8):  # an answer that cannot be read is asked for again
            answer["answer"] = (right if success else wrong)[0]
            result = await self.call("grade", **answer)
        if result:
            self.learner.answers.append(("grade", answer))
            topic.mastered += [element["name"]] if result["mastered"] else []
            if self.chance(0.04):
                await self.call("grade", **answer)
        return result
