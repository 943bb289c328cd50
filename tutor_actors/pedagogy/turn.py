"""What a decision is given, and what it hands back."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from msgspec import Struct

from tutor_actors.model import calendar
from tutor_actors.model.events import Event
from tutor_actors.model.learner import Learner
from tutor_actors.pedagogy.rules import Rules

T = TypeVar("T")
Json = dict[str, Any]


class Turn(Struct, gc=False):
    learner: Learner
    now: float
    day: int
    rules: Rules
    new_id: Callable[[], str]

    def age(self, at: float) -> float:
        return calendar.age(at, self.now)

    def days_since(self, day: int) -> float:
        return calendar.days_since(day, self.day)

    def is_today(self, day: int) -> bool:
        return not calendar.days_since(day, self.day)


class Write(Struct, Generic[T]):
    """Events to commit. `reply` runs once they are applied, so it sees their effect."""

    events: Sequence[Event]
    reply: Callable[[], T]


Decision = Callable[[Turn], T | Write[T]]
