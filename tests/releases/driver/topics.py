"""Making, editing and shelving topics."""

from tests.releases.driver.caller import Caller, Topic
from tests.releases.driver.material import READS, SUBJECTS


class Topics(Caller):
    async def create(self, guided, name=None):
        learner = self.learner
        unused = [name for name in SUBJECTS if all(name != topic.name for topic in learner.topics)]
        again = [topic.name for topic in learner.deleted if topic.name in unused]
        name = name or self.pick(again or unused or list(SUBJECTS))
        graph = self.graph(SUBJECTS[name].split(", ")[: self.pick([2, 3, 4, 5, 6, 9])])
        if guided:
            options = self.some(0.5, goal=f"Use {name} at work", scheduler=self.pick(["sm2", "sm2", "fsrs"]))
            started = await self.call("start", topic=name, **options)
            if not started.get("topic_id") or started["resumed"]:
                return None
            topic = Topic(started["topic_id"], name, True, list(graph))
            if self.chance(0.3):
                await self.call(self.pick(["research", "next_step", "placement", "get_next_activity"]))
            if self.chance(0.7):
                await self.notes(topic)
            await self.maybe_twice("decompose", elements=self.elements(graph))
        else:
            framings = {"financial": "It pays", "intellectual": "It is elegant"}
            options = self.some(0.5, personal_goal=f"Pass the {name} exam", value_framings=framings)
            made = await self.maybe_twice(
                "init_domain", name=name, concepts=list(graph), prerequisites=graph, **options
            )
            if not made:
                return None
            topic = Topic(made["domain_id"], name, False, list(graph))
        learner.topics.append(topic)
        if guided and self.chance(0.5):
            await self.placement(topic)
        return topic

    def elements(self, graph):
        return [
            {"name": name, "requires": needs, **self.some(0.7, summary=f"All about {name}", concept="Basics")}
            for name, needs in graph.items()
        ]

    async def extend(self, topic):
        names = [self.pick(topic.former) if topic.former and self.chance(0.5) else self.fresh("Extra")]
        names += [self.concept(topic)] if self.chance(0.15) else []
        graph = self.graph(names, topic.concepts)
        if topic.guided != self.chance(0.1):
            added = await self.maybe_twice("decompose", topic_id=topic.id, elements=self.elements(graph))
        else:
            added = await self.maybe_twice("add_concepts", domain_id=topic.id, concepts=names, prerequisites=graph)
        if "added" in added:
            topic.concepts += [name.strip() for name in names]

    async def edit(self, topic):
        old, new = self.pick(topic.concepts or ["Nothing"]), self.fresh("Renamed")
        change = self.pick(
            [
                {"rename": {old: new}},
                {"rename": {old: new}, "prerequisites": {new: []}},
                {"rename": {old: self.concept(topic)}} if self.chance(0.5) else {"goal": self.fresh("Goal")},
                {"remove": [old]},
                {"prerequisites": {old: self.pick([[], [self.concept(topic)]])}},
                {"value_framings": {"employment": self.fresh("Job"), "innovation": "Make new things"}},
            ]
        )
        if (await self.maybe_twice("edit_graph", domain_id=topic.id, **change)).get("changed"):
            for name in (*change.get("remove", ()), *change.get("rename", ())):
                topic.former.append(name)
                topic.concepts.remove(name)
            topic.concepts += [name.strip() for name in change.get("rename", {}).values()]

    async def shelve(self):
        learner = self.learner
        topic = self.pick([topic for topic in learner.topics if topic.archived] or learner.topics)
        if self.chance(0.4):
            options = {"confirm": self.chance(0.8), **self.some(0.3, erase=True)}
            if await self.maybe_twice("delete_domain", domain_id=topic.id, **options):
                learner.topics.remove(topic)
                learner.deleted.append(topic)
        elif topic.archived and topic.guided and self.chance(0.4):
            topic.archived = not await self.call("start", topic_id=topic.id)
        else:
            tool = "unarchive_domain" if topic.archived else "archive_domain"
            topic.archived = (await self.maybe_twice(tool, domain_id=topic.id)).get("archived", topic.archived)
        await self.call(self.pick([*READS, "next_step", "get_next_activity"]), domain_id=topic.id)

    async def notes(self, topic):
        if self.chance(0.7):
            names = [self.concept(topic) for _ in range(self.pick([1, 2, 4]))]
            text = "\n\n".join(f"{name} is best shown by {self.fresh('example')}." for name in names)
            sources = [{"title": f"A guide to {names[0]}", "url": f"https://example.org/{self.serial}"}]
            await self.maybe_twice("research", topic_id=topic.id, notes=text, **self.some(0.5, sources=sources))
        if self.chance(0.5):
            await self.call("research", topic_id=topic.id, **self.some(0.2, offset=1))

    async def goals(self, topic):
        scores = {self.concept(topic): self.pick([0, 0.2, 0.75, 1, 1.5, -1]) for _ in range(self.pick([1, 2, 4]))}
        await self.maybe_twice("set_goal_relevance", domain_id=topic.id, relevance=scores)
        await self.call("get_goal_relevance", domain_id=topic.id)
