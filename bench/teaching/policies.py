"""The rivals: two simple tutors that never stop early, and Anki's rule. Like ours, they see only right and wrong."""

from collections import deque
from collections.abc import Callable
from functools import partial
from heapq import heappop, heappush
from typing import Protocol

from bench.teaching.datasets import Graph
from bench.teaching.memories import DAY
from tutor_actors.algorithms import fsrs


class Policy(Protocol):
    def choose(self, now: float) -> str | None: ...

    def record(self, concept: str, right: bool, now: float) -> None: ...

    def close_session(self) -> None: ...

    def mastered(self) -> set[str]: ...


Maker = Callable[[Graph], Policy]


def course_order(graph: Graph) -> list[str]:
    """Depth first, as a textbook goes: each concept comes soon after what it requires."""
    order: dict[str, None] = {}

    def visit(name: str) -> None:
        if name not in order:
            for need in graph[name]:
                visit(need)
            order[name] = None

    for name in graph:
        visit(name)
    return list(order)


class Syllabus:
    """No gate: a fixed number of exercises on each concept, in course order, and what was covered counts as mastered.

    After each of them come `revisions` exercises that cycle through what was covered. At the end, only those remain.
    """

    def __init__(self, graph: Graph, *, exercises: int, revisions: int) -> None:
        self._lessons = deque(name for name in course_order(graph) for _ in range(exercises))
        self._covered: deque[str] = deque()
        self._revisions, self._owed = revisions, 0

    def _revising(self) -> bool:
        return bool(self._covered) and (self._owed > 0 or not self._lessons)

    def choose(self, now: float) -> str:
        return self._covered[0] if self._revising() else self._lessons[0]

    def record(self, concept: str, right: bool, now: float) -> None:
        if self._revising():
            self._covered.rotate(-1)
            self._owed -= 1
            return
        self._lessons.popleft()
        self._owed = self._revisions
        if not self._lessons or self._lessons[0] != concept:
            self._covered.append(concept)

    def close_session(self) -> None:
        pass

    def mastered(self) -> set[str]:
        return set(self._covered)


class ThreeInARow:
    """Stays on a concept until three answers in a row are right, in course order, so prerequisites come first.

    Reviews follow at fixed intervals, of which the last repeats, and go before new concepts. A missed review is
    drilled until `repair` in a row are right, and its intervals start again. Spare time goes to the next review.
    """

    RUN = 3

    def __init__(self, graph: Graph, *, days: tuple[int, ...], repair: int) -> None:
        self._new = deque(course_order(graph))
        self._days, self._repair = days, repair
        self._due: dict[str, float] = {}
        self._passes = dict.fromkeys(graph, 0)
        self._drilled = ""
        self._run = self._needed = 0

    def choose(self, now: float) -> str:
        if not self._drilled:
            review = min(self._due, key=self._due.__getitem__, default="")
            if review and (self._due[review] <= now or not self._new):
                self._drilled, self._needed = review, 1
            else:
                self._drilled, self._needed = self._new.popleft(), self.RUN
            self._run = 0
        return self._drilled

    def record(self, concept: str, right: bool, now: float) -> None:
        self._run = self._run + 1 if right else 0
        if not right and self._due.pop(concept, None) is not None:
            self._passes[concept], self._needed = 0, self._repair
        if self._run >= self._needed:
            days = self._days[min(self._passes[concept], len(self._days) - 1)]
            self._due[concept] = now + (days - 0.5) * DAY  # due from the start of that day's session
            self._passes[concept] += 1
            self._drilled = ""

    def close_session(self) -> None:
        pass

    def mastered(self) -> set[str]:
        return set(self._due)


class Anki:
    """What FSRS-6 has due at 90%, the longest overdue first, then new cards, then nothing."""

    def __init__(self, graph: Graph) -> None:
        self._new = deque(graph)
        self._cards: dict[str, fsrs.Card] = {}
        self._due: list[tuple[float, float, str]] = []

    def choose(self, now: float) -> str | None:
        if self._due and self._due[0][0] <= now // DAY:
            return heappop(self._due)[2]
        return self._new.popleft() if self._new else None

    def record(self, concept: str, right: bool, now: float) -> None:
        rating = fsrs.Rating.Good if right else fsrs.Rating.Again
        card = self._cards[concept] = fsrs.review(self._cards.get(concept), rating, now // DAY * DAY)
        heappush(self._due, (now // DAY + fsrs.days_until(0.9, card.stability), now, concept))

    def close_session(self) -> None:
        pass

    def mastered(self) -> set[str]:
        return set()


# Every setting of each. The guided flow has three rungs, so the syllabus too must set at least three exercises.
SIMPLE_TUTORS: list[Maker] = [
    *(partial(Syllabus, exercises=each, revisions=revisions) for each in (3, 5, 8) for revisions in (0, 1, 2, 4, 8)),
    *(
        partial(ThreeInARow, days=days, repair=repair)
        for days in ((3,), (7,), (14,), (1, 3, 7, 14, 30), (2, 6, 18, 54))
        for repair in (1, 3)
    ),
]
