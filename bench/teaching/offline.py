"""The real tools on one learner in memory, at a time that the caller sets. Nothing is stored."""

from datetime import UTC, datetime
from itertools import count
from typing import Any

from tutor_actors.actions.change import Change
from tutor_actors.config import Settings
from tutor_actors.connector.tool import Json
from tutor_actors.connector.toolbox import Toolbox
from tutor_actors.errors import NotLoaded
from tutor_actors.model.apply import apply
from tutor_actors.model.learner import Learner
from tutor_actors.teaching.context import context_at
from tutor_actors.teaching.rules import Rules

START = datetime(2026, 1, 5, 18, tzinfo=UTC).timestamp()


class OfflineTutor:
    def __init__(self, rules: Rules | None = None) -> None:
        self.now = START
        self.learner = Learner("simulated", START)
        self._rules = rules or Rules()
        self._toolbox = Toolbox(Settings.model_construct())
        self._ids = count(1)

    def call(self, name: str, /, **arguments: Any) -> Json:
        decide = self._toolbox.decision(self.learner.id, self._toolbox.tool(name), arguments)
        try:
            outcome = decide(context_at(self.now, self.learner, self._rules, lambda: f"id{next(self._ids)}"))
        except NotLoaded as missing:
            missing.load()
            return self.call(name, **arguments)
        if not isinstance(outcome, Change):
            return outcome
        for event in outcome.events:
            apply(self.learner, event)
        return outcome.result()

    def mastered(self) -> set[str]:
        return {
            enrolment.course.concepts[key].name
            for enrolment in self.learner.enrolments.values()
            for key, progress in enrolment.progress.items()
            if progress.mastered
        }
