"""The real tools on one learner in memory, at a time that the caller sets. Nothing is stored."""

from datetime import UTC, datetime
from itertools import count
from typing import Any

from tutor_actors.model.apply import apply
from tutor_actors.model.calendar import learner_day
from tutor_actors.model.learner import Learner
from tutor_actors.pedagogy.rules import Rules
from tutor_actors.pedagogy.turn import Json, Turn, Write
from tutor_actors.server.tools import offered
from tutor_actors.server.tools.arguments import parse

START = datetime(2026, 1, 5, 18, tzinfo=UTC).timestamp()


class OfflineTutor:
    def __init__(self) -> None:
        self.now = START
        self.learner = Learner("simulated", START)
        self._rules = Rules()
        self._tools = offered(self._rules)
        self._ids = count(1)

    def call(self, name: str, /, **arguments: Any) -> Json:
        tool = self._tools[name]
        day = learner_day(self.now, self.learner.profile.timezone)
        turn = Turn(self.learner, self.now, day, self._rules, lambda: f"id{next(self._ids)}")
        outcome = tool.decide(turn, parse(tool.arguments, tool.schema, arguments))
        if not isinstance(outcome, Write):
            return outcome
        for event in outcome.events:
            apply(self.learner, event)
        return outcome.reply()

    def mastered(self) -> set[str]:
        concepts = (concept for domain in self.learner.domains.values() for concept in domain.concepts.values())
        return {concept.name for concept in concepts if concept.progress.mastered}
