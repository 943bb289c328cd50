"""Our tutor as a policy: the real tools, called as a model would call them."""

from bench.teaching.datasets import Graph
from bench.teaching.memories import DAY
from bench.teaching.offline import START, OfflineTutor
from tutor_actors.model.calendar import iso_day, learner_day
from tutor_actors.teaching.rules import Rules


def _date(day: int | None) -> dict[str, str]:
    return {"exam_date": iso_day(learner_day(START + day * DAY, "UTC"))} if day else {}


class Classic:
    """It stops where a model is told that it may."""

    def __init__(self, graph: Graph, rules: Rules | None = None, *, exam: int | None = None) -> None:
        self.tutor = OfflineTutor(rules)
        self.tutor.call("init_domain", name="Course", concepts=list(graph), prerequisites=graph)
        if exam:
            self.tutor.call("edit_graph", **_date(exam))

    def choose(self, now: float) -> str | None:
        self.tutor.now = START + now
        issued = self.tutor.call("get_next_activity")
        if issued["activity"]["type"] == "CLOSE_SESSION":
            self.close_session()
            issued = self.tutor.call("get_next_activity")
        is_over = issued.get("day_over") or issued["next"]["tool"] == "record_session_close"
        return None if is_over else str(issued["activity"]["concept"])

    def record(self, concept: str, right: bool, now: float) -> None:
        self.tutor.call("record_interaction", concept=concept, success=right)

    def close_session(self) -> None:
        self.tutor.call("record_session_close")

    def mastered(self) -> set[str]:
        return self.tutor.mastered()


class Guided:
    """Each rung is one exercise. A graph with no edges is a deck of facts."""

    def __init__(self, graph: Graph, rules: Rules | None = None, *, exam: int | None = None) -> None:
        self.tutor, self._asked, self._element = OfflineTutor(rules), 0, {}
        kind = "skill" if any(graph.values()) else "fact"
        self.tutor.call("start", topic="Course", **_date(exam))
        self.tutor.call("decompose", elements=[{"name": n, "requires": r, "kind": kind} for n, r in graph.items()])

    def choose(self, now: float) -> str | None:
        self.tutor.now = START + now
        self._element = self.tutor.call("next_step")["element"]
        return self._element and str(self._element["name"])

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
