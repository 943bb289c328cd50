"""Theories of how one concept is learnt and forgotten. Only FSRS is related to the model that the tutor uses.

The others' constants are not fitted to people, and were set before our policy was tuned. Changing them to suit a
policy would void the comparison. Times are seconds since the first session began.
"""

from bisect import bisect_left
from math import exp, log, log1p
from random import Random
from typing import Protocol

from tutor_actors.algorithms import fsrs

HOUR, DAY = 3_600.0, 86_400.0


def _logistic(x: float) -> float:
    return 1 / (1 + exp(-x))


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

    def __init__(self, aptitude: float, dice: Random) -> None:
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

    def __init__(self, aptitude: float, dice: Random) -> None:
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


class AllOrNone:
    """After Atkinson and Crothers (1964): a concept is unknown, held for some minutes, or learnt until it is lost."""

    LEARN, HELD_SECONDS = 0.3, 150.0
    FIRST_LIFETIME, GROWTH = 10 * DAY, 2.5

    def __init__(self, aptitude: float, dice: Random) -> None:
        self._aptitude, self._dice = aptitude, dice
        self._learnt, self._lifetime = False, self.FIRST_LIFETIME * aptitude
        self._lost_at = self._seen_at = -1.0

    def recall(self, now: float) -> float:
        return float(now < self._lost_at)

    def practise(self, now: float, *, readiness: float, recalled: bool) -> None:
        if self._learnt and recalled:
            self._lifetime *= self.GROWTH ** min(1.0, 4 * (now - self._seen_at) / self._lifetime)
        else:
            self._learnt = self._dice.random() < self.LEARN * self._aptitude * readiness
        self._lost_at = now + self._dice.expovariate(1 / (self._lifetime if self._learnt else self.HELD_SECONDS))
        self._seen_at = now


class Windows:
    """After DASH (Lindsey and others, 2014): log-odds rise with the log of the practice in each of five windows."""

    START = -3.0
    WINDOWS = ((HOUR, 1.0), (1.5 * DAY, 0.3), (7 * DAY, 0.4), (30 * DAY, 0.5), (1e12, 1.2))  # length, weight
    FAILURE_COUNTS, MASSED_COUNTS = 0.6, 0.5

    def __init__(self, aptitude: float, dice: Random) -> None:
        self._aptitude = aptitude
        self._times: list[float] = []
        self._totals = [0.0]

    def recall(self, now: float) -> float:
        odds, totals = self.START, self._totals
        for length, weight in self.WINDOWS:
            odds += weight * log1p(totals[-1] - totals[bisect_left(self._times, now - length)])
        return _logistic(odds) if self._times else 0.0

    def practise(self, now: float, *, readiness: float, recalled: bool) -> None:
        amount = 2 * self._aptitude * readiness * (1 if recalled else self.FAILURE_COUNTS)
        if self._times and now - self._times[-1] < HOUR:
            amount *= self.MASSED_COUNTS
        self._times.append(now)
        self._totals.append(self._totals[-1] + amount)


class Skill:
    """The power law of practice (Newell and Rosenbloom, 1981), fading as slowly as skills do in the KDD Cup's logs."""

    RATE, POWER = 0.35, 2.0
    FIRST_SCALE, FADING, GROWTH = 4 * DAY, 0.14, 1.8

    def __init__(self, aptitude: float, dice: Random) -> None:
        self._aptitude, self._scale = aptitude, self.FIRST_SCALE
        self._practice = self._seen_at = 0.0

    def recall(self, now: float) -> float:
        level = 1 - (1 + self.RATE * self._practice) ** -self.POWER
        return level * (1 + (now - self._seen_at) / self._scale) ** -self.FADING

    def practise(self, now: float, *, readiness: float, recalled: bool) -> None:
        if self._practice and now - self._seen_at > DAY / 2:
            self._scale *= self.GROWTH
        self._practice += self._aptitude * readiness
        self._seen_at = now


class Stability:
    """After Wozniak and others (1995): stability slows fading. A hard recall raises it, and a lapse cuts it."""

    STEP, FIRST = 0.55, 0.8 * DAY
    GROWTH, SATURATION, KEPT_ON_LAPSE = 14.0, 0.12, 0.25

    def __init__(self, aptitude: float, dice: Random) -> None:
        self._aptitude, self._stability = aptitude, self.FIRST * aptitude
        self._grasp = self._seen_at = 0.0

    def _retained(self, now: float) -> float:
        return 1 / (1 + (now - self._seen_at) / (9 * self._stability))

    def recall(self, now: float) -> float:
        return self._grasp * self._retained(now)

    def practise(self, now: float, *, readiness: float, recalled: bool) -> None:
        if recalled:
            room = (self._stability / DAY) ** -self.SATURATION
            self._stability *= 1 + self.GROWTH * self._aptitude * room * (1 - self._retained(now))
        else:
            self._stability = max(self.FIRST * self._aptitude, self._stability * self.KEPT_ON_LAPSE)
        self._grasp += min(1.0, self.STEP * self._aptitude * readiness) * (1 - self._grasp)
        self._seen_at = now


class Multiscale:
    """After Mozer and others (2009): stores that leak at different rates. Each learns what the faster ones lack."""

    SCALES = tuple(0.05 * DAY * 4**n for n in range(8))
    WEIGHTS = tuple(0.9**n for n in range(8))
    RATE, RECALLED_RATE = 0.5, 1.3

    def __init__(self, aptitude: float, dice: Random) -> None:
        self._aptitude, self._stores, self._seen_at = aptitude, [0.0] * len(self.SCALES), 0.0

    def _leaked(self, now: float) -> list[float]:
        return [store * exp((self._seen_at - now) / self.SCALES[n]) for n, store in enumerate(self._stores)]

    def recall(self, now: float) -> float:
        held = sum(self.WEIGHTS[n] * store for n, store in enumerate(self._leaked(now)))
        return min(1.0, held / sum(self.WEIGHTS))

    def practise(self, now: float, *, readiness: float, recalled: bool) -> None:
        rate = self._aptitude * readiness * (self.RECALLED_RATE if recalled else self.RATE)
        self._stores, self._seen_at, held, weight = self._leaked(now), now, 0.0, 0.0
        for n, store in enumerate(self._stores):
            held, weight = held + self.WEIGHTS[n] * store, weight + self.WEIGHTS[n]
            self._stores[n] += rate * max(0.0, 1 - held / weight)


class Performance:
    """After the Predictive Performance Equation (Walsh and others, 2018): long gaps between exercises slow decay."""

    LEARNING, RECENCY = 0.1, 0.6
    BASE_DECAY, MASSED_DECAY = 0.02, 0.1
    THRESHOLD, NOISE = 0.68, 0.05

    def __init__(self, aptitude: float, dice: Random) -> None:
        self._aptitude, self._practice, self._massing = aptitude, 0.0, 0.0
        self._times: list[float] = []

    def recall(self, now: float) -> float:
        if not self._times:
            return 0.0
        ages = [max(60.0, now - at) for at in self._times]
        age = sum(age ** (1 - self.RECENCY) for age in ages) / sum(age**-self.RECENCY for age in ages)
        decay = self.BASE_DECAY + self.MASSED_DECAY * (self._massing / (len(ages) - 1) if len(ages) > 1 else 0.25)
        return _logistic((self._practice**self.LEARNING * age**-decay - self.THRESHOLD) / self.NOISE)

    def practise(self, now: float, *, readiness: float, recalled: bool) -> None:
        if self._times:
            self._massing += 1 / log(now - self._times[-1] + 3)
        self._practice += self._aptitude * readiness
        self._times.append(now)


class TwoStrengths:
    """After Bjork and Bjork (1992): storage strength never falls, and grows most when retrieval strength is low."""

    RELEARNING, SCALE, POWER = 0.35, 3 * DAY, 2.2
    LEAST_GAIN, UNRECALLED_GAIN = 0.1, 0.5

    def __init__(self, aptitude: float, dice: Random) -> None:
        self._aptitude = aptitude
        self._storage = self._retrieval = self._seen_at = 0.0

    def recall(self, now: float) -> float:
        return self._retrieval * exp((self._seen_at - now) / (self.SCALE * (1 + self._storage) ** self.POWER))

    def practise(self, now: float, *, readiness: float, recalled: bool) -> None:
        retrieval, effort = self.recall(now), self._aptitude * readiness
        self._storage += effort * (self.LEAST_GAIN + 1 - retrieval) * (1 if recalled else self.UNRECALLED_GAIN)
        self._retrieval = retrieval + (1 - retrieval) * min(1.0, self.RELEARNING * (effort + self._storage))
        self._seen_at = now


class Flashcard:
    """FSRS-6 with its default parameters, which were fitted to real reviews. Aptitude scales its stability."""

    def __init__(self, aptitude: float, dice: Random) -> None:
        self._aptitude = aptitude
        self._card: fsrs.Card | None = None

    def recall(self, now: float) -> float:
        card = self._card
        return fsrs.recall_after((now - card.reviewed_at) / DAY, card.stability * self._aptitude) if card else 0.0

    def practise(self, now: float, *, readiness: float, recalled: bool) -> None:
        self._card = fsrs.review(self._card, fsrs.Rating.Good if recalled else fsrs.Rating.Again, now // DAY * DAY)


class LongKnown:
    """A concept that was learnt before the course began, and that does not fade."""

    def recall(self, now: float) -> float:
        return 0.97

    def practise(self, now: float, *, readiness: float, recalled: bool) -> None:
        pass
