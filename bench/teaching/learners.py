"""Simulated learners, whose knowledge no policy can see. Neither kind of memory is BKT or FSRS.

Their constants were set before any policy was run. Changing them to suit a policy would void the comparison.
Times are seconds since the first session began.
"""

from collections.abc import Callable
from math import exp, log
from random import Random
from statistics import fmean
from typing import Protocol

from bench.teaching.datasets import Graph

DAY = 86_400.0
SLIP, GUESS = 0.07, 0.15
UNPREPARED = 0.25  # the share of a lesson that sticks when no prerequisite is recalled
DIFFICULTY_SPREAD = 0.25  # the standard deviation of the log of a concept's ease
TALENTS = {"weak": 0.8, "strong": 1.4}


class Memory(Protocol):
    """Of one concept."""

    def recall(self, now: float) -> float: ...

    def practise(self, now: float, *, readiness: float, recalled: bool) -> None: ...


class Traces:
    """After ACT-R: every exercise leaves a trace that fades by a power law, faster if memory was fresh then."""

    THRESHOLD, NOISE = -0.7, 0.25
    BASE_DECAY, MASSED_DECAY = 0.18, 0.22
    # Time away from study interferes less: a day ages a trace as much as this many seconds of a session do.
    SECONDS_A_DAY = 2_160

    def __init__(self, aptitude: float) -> None:
        self._aptitude = aptitude
        self._traces: list[tuple[float, float, float]] = []  # when, weight, decay

    def _age(self, seconds: float) -> float:
        days = round(seconds / DAY)
        return max(60.0, days * self.SECONDS_A_DAY if days else seconds)

    def _strength(self, now: float) -> float:
        return sum(weight * self._age(now - at) ** -decay for at, weight, decay in self._traces)

    def recall(self, now: float) -> float:
        if not self._traces:
            return 0.0
        return 1 / (1 + exp((self.THRESHOLD - log(self._strength(now))) / self.NOISE))

    def practise(self, now: float, *, readiness: float, recalled: bool) -> None:
        decay = self.BASE_DECAY + self.MASSED_DECAY * self._strength(now)
        self._traces.append((now, self._aptitude * readiness, decay))


class HalfLife:
    """Skill rises by steps and decays exponentially. Recalling restores it, and a hard recall slows the decay most."""

    STEP = 0.35
    FIRST_HALF_LIFE = 4 * DAY
    GROWTH, SPACED_GROWTH = 1.1, 5.0

    def __init__(self, aptitude: float) -> None:
        self._aptitude = aptitude
        self._skill = self._seen_at = 0.0
        self._half_life = self.FIRST_HALF_LIFE * aptitude

    def _retained(self, now: float) -> float:
        return 0.5 ** ((now - self._seen_at) / self._half_life)

    def recall(self, now: float) -> float:
        return self._skill * self._retained(now)

    def practise(self, now: float, *, readiness: float, recalled: bool) -> None:
        retained = self._retained(now)
        if recalled:
            self._half_life *= self.GROWTH + self.SPACED_GROWTH * self._aptitude * (1 - retained)
        else:
            self._skill *= retained
        self._skill += min(1.0, self.STEP * self._aptitude * readiness) * (1 - self._skill)
        self._seen_at = now


MEMORIES: dict[str, Callable[[float], Memory]] = {"traces": Traces, "half-life": HalfLife}


class Student:
    """Starts knowing nothing. The same seed gives the same hard and easy concepts under every policy."""

    def __init__(self, graph: Graph, memory: str, talent: str, seed: int) -> None:
        self._graph, self._random = graph, Random(seed)
        self._memories = {
            name: MEMORIES[memory](TALENTS[talent] * self._random.lognormvariate(0, DIFFICULTY_SPREAD))
            for name in graph
        }

    def recall(self, concept: str, now: float) -> float:
        return self._memories[concept].recall(now)

    def answer(self, concept: str, now: float) -> bool:
        """Answer one exercise, then learn from its feedback."""
        recalled = self._random.random() < self.recall(concept, now)
        prepared = fmean([self.recall(need, now) for need in self._graph[concept]] or [1.0])
        self._memories[concept].practise(now, readiness=UNPREPARED + (1 - UNPREPARED) * prepared, recalled=recalled)
        return self._random.random() < (1 - SLIP if recalled else GUESS)
