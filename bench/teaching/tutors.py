"""Our tutor as a policy: the real tools, called as a model would call them."""

from collections.abc import Callable

from bench.teaching.datasets import Graph
from bench.teaching.memories import DAY
from bench.teaching.offline import START, OfflineTutor
from tutor_actors.model.calendar import iso_day, learner_day
from tutor_actors.teaching.rules import Rules

Folding = Callable[[str, float], None]  # what it does to the learner when a passed exercise claims to use a concept


class Classic:
    """When nothing is left, the learner takes the optional challenge. `fold_in` is ignored unless `folding` is set."""

    def __init__(self, graph: Graph, rules: Rules | None = None, *, folding: Folding | None = None) -> None:
        self.tutor, self._folding, self._uses = OfflineTutor(rules), folding, list[str]()
        self.tutor.call("init_domain", name="Course", concepts=list(graph), prerequisites=graph)

    def set_exam(self, day: int) -> None:
        self.tutor.call("edit_graph", exam_date=iso_day(learner_day(START + day * DAY, "UTC")))

    def choose(self, now: float) -> str:
        self.tutor.now = START + now
        issued = self.tutor.call("get_next_activity")
        if issued["activity"]["type"] == "CLOSE_SESSION":
            self.close_session()
            issued = self.tutor.call("get_next_activity")
        self._uses = issued.get("fold_in", []) if self._folding else []
        return str(issued["activity"]["concept"])

    def record(self, concept: str, right: bool, now: float) -> None:
        self.tutor.call("record_interaction", concept=concept, success=right, uses=self._uses)
        for used in self._uses if right else ():
            assert self._folding
            self._folding(used, now)

    def close_session(self) -> None:
        self.tutor.call("record_session_close")

    def mastered(self) -> set[str]:
        return self.tutor.mastered()


class Guided:
    """Each rung is one exercise. A graph with no edges is a deck of facts."""

    def __init__(self, graph: Graph, rules: Rules | None = None) -> None:
        self.tutor, self._asked, self._element = OfflineTutor(rules), 0, {}
        kind = "skill" if any(graph.values()) else "fact"
        self.tutor.call("start", topic="Course")
        self.tutor.call("decompose", elements=[{"name": n, "requires": r, "kind": kind} for n, r in graph.items()])

    def choose(self, now: float) -> str:
        self.tutor.now = START + now
        self._element = self.tutor.call("next_step")["element"]
        if self._element is None:  # all is done, and the learner asks for more
            spare = self.tutor.call("get_next_activity")["activity"]["concept"]
            self._element = self.tutor.call("next_step", element=spare)["element"]
        return str(self._element["name"])

    def record(self, concept: str, right: bool, now: float) -> None:
        self._asked += 1
        explains = self._element["rung"] == "explain_back"
        check = {"check": "rubric", "rubric": ["Is sound"]} if explains else {"check": "text", "key": "yes"}
        drill = self.tutor.call("drill", element=concept, question=f"Question {self._asked}", **check)
        self.tutor.call("grade", drill_id=drill["drill_id"], answer="yes" if right else "no", criteria_met=[right])

    def close_session(self) -> None:
        pass

    def mastered(self) -> set[str]:
        return self.tutor.mastered()
