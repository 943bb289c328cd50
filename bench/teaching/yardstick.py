"""A learner's expected mark under our tutor, over their mark under the best rival."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from functools import partial
from statistics import fmean, geometric_mean
from typing import NamedTuple

from bench.teaching.courses import Case
from bench.teaching.learners import TALENTS, Student
from bench.teaching.policies import Maker, Policy
from bench.teaching.study import Outcome, study

Who = tuple[str, str]  # a kind of learner, and their talent
Results = dict[Who, list[Outcome]]  # the mean over seeds, for each test


class Score(NamedTuple):
    case: str
    day: int
    who: Who
    held_out: bool
    ours: Outcome
    rival: Outcome

    @property
    def ratio(self) -> float:
        return self.ours.mark / self.rival.mark


def students(case: Case, seeds: int, who: Who) -> Iterator[Student]:
    return (Student(case.graph, case.kinds[who[0]], who[1], seed) for seed in range(seeds * case.repeats))


def cohort(case: Case, make: Maker, seeds: int, who: Who) -> list[Outcome]:
    runs = [study(case.graph, case.offered, make(case.graph), each, case.tests) for each in students(case, seeds, who)]
    return [Outcome(*map(fmean, zip(*outcomes, strict=True))) for outcomes in zip(*runs, strict=True)]


def results(pool: Executor, case: Case, make: Maker, seeds: int) -> Results:
    learners = [(kind, talent) for kind in case.kinds for talent in TALENTS]
    return dict(zip(learners, pool.map(partial(cohort, case, make, seeds), learners), strict=True))


def ours(pool: Executor, case: Case, flow: Callable[..., Policy], seeds: int) -> Results:
    return results(pool, case, partial(flow, exam=max(case.tests) if case.exam else None), seeds)


def rivals(pool: Executor, case: Case, seeds: int) -> list[list[Results]]:
    """For each kind of rival, the results of each of its settings."""
    found: dict[object, list[Results]] = {}
    for make in case.rivals:
        found.setdefault(getattr(make, "func", make), []).append(results(pool, case, make, seeds))
    return list(found.values())


def scores(case: Case, own: Results, theirs: list[list[Results]]) -> Iterator[Score]:
    """Each rival has its best setting for the case, picked in hindsight, and each learner has the better rival."""
    for test, day in enumerate(case.tests):

        def taught(run: Results, test: int = test) -> float:
            return geometric_mean([outcomes[test].mark for outcomes in run.values()])

        best = [max(settings, key=taught) for settings in theirs]
        for who, outcomes in own.items():
            rival = max(run[who][test] for run in best)
            yield Score(case.title, day, who, case.kinds[who[0]].held_out, outcomes[test], rival)
