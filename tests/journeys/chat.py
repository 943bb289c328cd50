"""An assistant that does as the guided tools tell it, and passes on what the learner says."""

import json


class Chat:
    def __init__(self, person, course):
        self.person, self.course = person, course

    async def __call__(self, tool, /, **arguments):
        self.person.promise = None
        return await self.person.tool(tool, topic_id=self.person.id_of(self.course), **arguments)

    async def concept(self, name):
        look = await self.person.fresh_look(self.course)
        return next(concept for concept, shown in look.names.items() if shown == name)

    async def write(self, element):
        """A drill of the assistant's own."""
        question = self.person.journey.author.question("rubric" if element["rung"] == "explain_back" else "text")
        question.in_file = question.stocked = False
        (await self.concept(element["name"])).questions.append(question)
        terms = {"rubric": [question.key]} if question.check == "rubric" else {"key": question.key}
        return await self("drill", element=element["name"], question=question.text, check=question.check, **terms)

    async def next_drill(self):
        """None, if there is nothing to ask."""
        step = await self("next_step")
        if not step["element"] or step["next"]["tool"] not in ("drill", "grade"):
            return None
        if "open_drill" in step:
            return step["open_drill"]
        if "stocked" in step["next"]["why"]:
            return await self("drill", element=step["element"]["name"])
        return await self.write(step["element"])

    async def ask(self, drill):
        about = ""
        if any(each.is_twin and each.name == drill["question"] for each in self.course.concepts):
            about = (await self.concept(drill["element"])).heading
        asked = self.person.recognise(drill["question"], about, json.dumps(drill, ensure_ascii=False), "chat")
        self.person.taught.add(asked.concept)
        if "answer" not in drill and "rubric" not in drill:
            await self.person.notice("asked", asked, None)
        return asked

    def reply(self, drill, asked):
        answer, question = self.person.gives(asked, self.person.knows(asked)), asked.question
        said = drill.get("answer") or (question.right(asked.wording) if answer.right else question.wrong())
        return answer, {"drill_id": drill["drill_id"], "answer": said}

    async def marked(self, answer, reply, result):
        if "correct" not in result:
            result = await self("grade", **reply, criteria_met=[answer.right])
        answer.marked_right, answer.key = (
            result["correct"],
            result.get("key", answer.asked.question.key * answer.right),
        )
        answer.clean = "hinted" not in result.get("message", "")
        await self.person.notice("answer", answer)

    async def grade(self, drill):
        answer, reply = self.reply(drill, asked := await self.ask(drill))
        has_rubric = "rubric" in drill or (asked.question.check == "rubric" and not asked.question.stocked)
        judged = {"criteria_met": [answer.right]} if has_rubric else {}
        await self.marked(answer, reply, await self("grade", **reply, **judged))
        return answer

    async def teach(self, most):
        """Whether there was anything to ask."""
        self.person.says(f"asks their assistant about {self.course}")
        await self("start")
        for count in range(most):
            if not (drill := await self.next_drill()):
                return count > 0
            await self.grade(drill)
        return True
