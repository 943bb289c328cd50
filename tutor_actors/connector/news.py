"""Telling the model what the learner did in practice, with whichever result comes next."""

from collections.abc import Callable

from cachetools import LRUCache

from tutor_actors.connector.results import clip
from tutor_actors.connector.tool import Call, Json, Tool
from tutor_actors.teaching.reports import practised

_ADVICE = "The learner missed these when practising alone. Offer to work through them."


class News:
    """One process remembers what it has told. Another may tell it again, until an answer comes through a model."""

    def __init__(self) -> None:
        self._told: LRUCache[str, int] = LRUCache(10_000)

    def for_call(self, call: Call, tool: Tool) -> Callable[[Json], Json] | None:
        """What adds any news to its result. Ask first, as an answer in the call would clear the misses."""
        learner = call.learner
        seq, told = (
            learner.practised.seq if learner.practised else 0,
            0 if tool.resumes else self._told.get(learner.id, 0),
        )
        if seq <= told or tool.app == "serves":
            return None
        answers, right = practised.today(call)
        news: Json = {"answers_today": answers, "right_today": right}
        rows = (
            {"topic_id": each.enrolment.id, "element": each.concept, "standing": each.state}
            | {"question": each.mistake.question, "answer": each.mistake.answer}
            for each in practised.missed(call, after_seq=told)
        )
        if missed := clip(rows, limit=10):
            news |= {"missed": missed, "advice": _ADVICE}

        def add(result: Json) -> Json:
            if not tool.app:  # the app may be the caller, and then the model sees nothing
                self._told[learner.id] = seq
            return result | {"practised": news}

        return add
