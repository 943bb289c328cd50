"""The classic flow, in which the model marks the answers."""

from tests.releases.driver.caller import Caller, iso
from tests.releases.driver.material import ACTIVITY_TYPES, CONTEXTS, MISCONCEPTIONS
from tests.support.clock import DAY


class Classic(Caller):
    async def exercises(self, topic, count=None):
        issued = None
        for _ in range(count or self.pick([1, 3, 4, 6, 9])):
            issued = issued or await self.call(
                "get_next_activity", domain_id=topic.id, **self.some(0.05, more_reviews=True)
            )
            if not issued.get("activity", {}).get("concept"):
                return await self.close() if issued else None
            self.think()
            if self.chance(0.04):
                await self.aside(topic)
            options = self.some(0.9, attempt_id=issued["attempt_id"]) | self.some(0.65, want_next=True)
            result = await self.answer(topic, issued["activity"]["concept"], **options)
            issued = result.get("next_activity")
            if self.chance(0.05):
                await self.undo(topic)
                issued = None
        return None

    async def answer(self, topic, concept, **options):
        success = self.chance(self.learner.skill)
        arguments = {"concept": concept, "success": success, **options}
        if "attempt_id" not in options or self.learner.plans or self.chance(0.3):
            arguments["domain_id"] = topic.id
        arguments |= self.some(self.learner.hint_share, hints_requested=self.pick([1, 1, 3]))
        arguments |= self.some(0.05, activity_type=self.pick(ACTIVITY_TYPES), notes=self.fresh("Note"))
        arguments |= self.some(
            0.25,
            response_time_seconds=self.pick([3, 12.5, 40, 200]),
            confidence=self.pick([0.1, 0.5, 0.95]),
            predicted_mastery=self.pick([1, 2.5, 4, 5, 5]),
            self_initiated=self.chance(self.learner.skill),
        )
        if not success:
            arguments |= self.some(
                0.35,
                error_type=self.pick(["SYNTAX_ERROR", "LOGIC_ERROR", "KNOWLEDGE_GAP"]),
                misconception_type=self.pick(MISCONCEPTIONS),
                misconception_detail="Said it twice",
            )
        result = await self.call("record_interaction", **arguments)
        if result.get("updated") and "attempt_id" in arguments:
            self.learner.answers.append(("record_interaction", arguments))
            if self.chance(0.04):
                await self.call("record_interaction", **arguments)
        if result.get("mastered"):
            topic.mastered.append(concept)
        return result

    async def undo(self, topic):
        if await self.maybe_twice("undo_answer", **self.some(0.3, domain_id=topic.id)) and self.chance(0.3):
            await self.resend(topic, last=1)

    async def resend(self, topic, last=30):
        if self.learner.answers:
            tool, arguments = self.pick(self.learner.answers[-last:])
            other = {"answer": "something else"} if tool == "grade" else {"success": not arguments["success"]}
            await self.call(tool, **arguments | (other if self.chance(0.3) else {}))

    async def stray(self, topic):
        """Work on a concept that the server did not choose, and may have locked."""
        name = self.concept(topic)
        if not topic.guided or self.chance(0.2):
            await self.answer(topic, name)
        elif (shown := await self.call("next_step", topic_id=topic.id, element=name)) or self.chance(0.5):
            await self.drill(topic, shown.get("element") or {"name": name, "rung": "recall"})

    async def negotiate(self, topic):
        wish = self.some(0.85, learner_concept=self.concept(topic))
        wish |= self.some(0.4, learner_rationale="It is on the test", session_id="session")
        if (await self.call("learning_negotiation", domain_id=topic.id, **wish)).get("accepted") and self.chance(0.85):
            await (self.drills if topic.guided else self.exercises)(topic, 1)

    async def challenge(self, topic):
        name = self.pick(topic.mastered) if topic.mastered and self.chance(0.75) else self.concept(topic)
        where, context = self.some(0.7, domain_id=topic.id), self.pick(CONTEXTS)
        named = where | {self.pick(["concept_id", "concept_id", "concept"]): name}
        match self.pick(["mastery", "feynman", "transfer"]):
            case "mastery":
                if (await self.call("check_mastery", concept=name, **where)).get("mastery_ready"):
                    await self.answer(topic, name, activity_type="MASTERY_CHALLENGE")
            case "feynman":
                if (await self.call("feynman_challenge", **named)).get("eligible"):
                    await self.answer(topic, name, activity_type="FEYNMAN_PROMPT")
            case _:
                await self.call("transfer_challenge", **named, **self.some(0.7, context_type=context))
                score = self.pick([0.1, 0.3, 0.5, 0.9])
                await self.maybe_twice("record_transfer_result", **named, context_type=context, score=score)

    async def calibrate(self, topic):
        name, rating = self.concept(topic), self.pick([1, 3, 4.5, 5])
        made = await self.maybe_twice(
            "calibration_check", domain_id=topic.id, concept_id=name, predicted_mastery=rating
        )
        if made and self.chance(0.5):
            await self.answer(topic, self.pick([name, name, self.concept(topic)]), calibration_id=made["prediction_id"])
        if made and self.chance(0.8):
            score = self.pick([0, 0.4, 1])
            await self.maybe_twice("record_calibration_result", prediction_id=made["prediction_id"], actual_score=score)

    async def close(self):
        await self.call("record_session_close")
        if self.chance(0.3):
            plan = {"trigger": self.fresh("After breakfast"), "action": "Do three exercises"}
            plan |= self.some(0.6, scheduled_for=iso(self.now + DAY)[: self.pick([20, 20, 16, 10])])
            await self.maybe_twice("record_session_close", implementation_intention=plan)
