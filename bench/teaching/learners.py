"""Simulated learners, whose knowledge no policy can see. Each kind is a theory of memory with some habits.

The constants were set before our policy was tuned, and the kinds that are `held_out` took no part in tuning it.
"""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from bench.teaching import memories
from bench.teaching.datasets import Graph
from bench.teaching.memories import Memory

SLIP, GUESS = 0.07, 0.15
UNPREPARED = 0.25  # the share of a lesson that sticks when no prerequisite is recalled
TALENTS = {"weak": 0.8, "strong": 1.4}
AWAY = range(40, 70)  # days


class Kind(NamedTuple):
    memory: Callable[[float, Random], Memory]
    held_out: bool = False
    spread: float = 0.25  # the standard deviation of the log of a concept's ease
    lesson: float = 1.0  # how many exercises the first one on a concept is worth
    knows: float = 0.0  # the share of the graph that is known from the start
    skips: float = 0.0  # the share of sessions that are skipped, by a learner who is also `AWAY` for a month
    carry_over: float = 0.0  # the chance that a concept recalled also practises each of its prerequisites


KINDS = {
    "traces": Kind(memories.Traces),
    "half-life": Kind(memories.HalfLife),
    "all-or-none": Kind(memories.AllOrNone, lesson=2.0),
    "windows": Kind(memories.Windows, spread=0.6, knows=0.3),
    "skill": Kind(memories.Skill, carry_over=0.4),
    "stability": Kind(memories.Stability, skips=0.25),
    "multiscale": Kind(memories.Multiscale, held_out=True, spread=0.6),
    "performance": Kind(memories.Performance, held_out=True, lesson=2.0, skips=0.25),
    "two strengths": Kind(memories.TwoStrengths, held_out=True, knows=0.2, carry_over=0.3),
}
FLASHCARD_KINDS = {
    "flashcards": Kind(memories.Flashcard),
    "flashcards, some known": Kind(memories.Flashcard, spread=0.4, knows=0.2),
    "flashcards, uneven": Kind(memories.Flashcard, held_out=True, spread=0.7),
}


def known_part(graph: Graph, share: float, dice: Random) -> set[str]:
    """Grown one learnable concept at a time, so it holds the prerequisites of all that it holds."""
    known: set[str] = set()
    for _ in range(int(share * len(graph))):
        known.add(dice.choice([name for name, needs in graph.items() if name not in known and known.issuperset(needs)]))
    return known


class Student:
    """The same seed gives the same hard, easy and known concepts, and the same days off, under every policy."""

    def __init__(self, graph: Graph, kind: Kind, talent: str, seed: int) -> None:
        self._graph, self._kind, self._seed, self._dice = graph, kind, seed, Random(seed)
        self._met: set[str] = set()
        self._memories: dict[str, Memory] = {
            name: kind.memory(TALENTS[talent] * self._dice.lognormvariate(0, kind.spread), self._dice) for name in graph
        }
        self.knew = known_part(graph, kind.knows, self._dice)
        self._memories.update(dict.fromkeys(self.knew, memories.LongKnown()))

    def studies_on(self, day: int) -> bool:
        skips = self._kind.skips
        return not skips or (day not in AWAY and Random(f"{self._seed} {day}").random() >= skips)

    def recall(self, concept: str, now: float) -> float:
        return self._memories[concept].recall(now)

    def answer(self, concept: str, now: float) -> bool:
        """Answer one exercise, then learn from its feedback."""
        kind, dice, needs = self._kind, self._dice, self._graph[concept]
        recalled = dice.random() < self.recall(concept, now)
        recalls = [self.recall(need, now) for need in needs]
        readiness = UNPREPARED + (1 - UNPREPARED) * (sum(recalls) / len(recalls) if needs else 1.0)
        worth = 1.0 if concept in self._met else kind.lesson
        self._met.add(concept)
        self._memories[concept].practise(now, readiness=readiness * worth, recalled=recalled)
        for place, need in enumerate(needs if recalled and kind.carry_over else ()):
            if dice.random() < kind.carry_over:
                self._memories[need].practise(now, readiness=1.0, recalled=dice.random() < recalls[place])
        return dice.random() < (1 - SLIP if recalled else GUESS)
