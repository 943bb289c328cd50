"""Concepts known under our tutor, over those known under the better of two simple tutors."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from functools import partial
from statistics import fmean, geometric_mean
from typing import NamedTuple

from bench.teaching.courses import Course
from bench.teaching.learners import KINDS, TALENTS, Student
from bench.teaching.policies import BASELINES, Maker
from bench.teaching.study import Outcome, study

FINISHED = 0.95  # of a course. Where every tutor gets so far, the case cannot tell them apart
RUNGS = 3

Who = tuple[str, str]  # a kind of learner, and their talent
Results = dict[Who, list[Outcome]]  # the mean over seeds, for each exam
EVERYONE = [(kind, talent) for kind in KINDS for talent in TALENTS]


class Case(NamedTuple):
    course: str
    who: Who
    day: int
    ours: Outcome
    baselines: dict[str, Outcome]  # each at its best setting for this course and day, over all learners
    best_known: float  # under whichever setting suits this very learner
    finished: bool

    @property
    def held_out(self) -> bool:
        return KINDS[self.who[0]].held_out

    @property
    def ratio(self) -> float:
        return max(1.0, self.ours.known) / max(1.0, *(each.known for each in self.baselines.values()))

    @property
    def ratio_to_best(self) -> float:
        return max(1.0, self.ours.known) / max(1.0, self.best_known)


def cohort(course: Course, make: Maker, days: Sequence[int], seeds: int, who: Who) -> list[Outcome]:
    students = (Student(course.graph, KINDS[who[0]], who[1], seed) for seed in range(seeds * course.repeats))
    runs = [study(course.graph, course.timetable, make(course.graph), student, days) for student in students]
    return [Outcome(*map(fmean, zip(*outcomes, strict=True))) for outcomes in zip(*runs, strict=True)]


def results(
    pool: Executor, course: Course, make: Maker, days: Sequence[int], seeds: int, learners: Sequence[Who] = EVERYONE
) -> Results:
    return dict(zip(learners, pool.map(partial(cohort, course, make, days, seeds), learners), strict=True))


class Baselines:
    """Every setting of both simple tutors on one course. The best is picked in hindsight, which favours them."""

    def __init__(self, pool: Executor, course: Course, days: Sequence[int], seeds: int) -> None:
        self._course, self._days = course, days
        self._runs = {
            name: [(make.keywords, results(pool, course, make, days, seeds)) for make in settings]
            for name, settings in BASELINES.items()
        }

    def cases(self, ours: Results, *, guided: bool) -> Iterable[Case]:
        """Against the guided flow, a simple tutor too must set at least as many exercises as there are rungs."""
        allowed = {
            name: [run for setting, run in runs if not guided or setting.get("exercises", RUNGS) >= RUNGS]
            for name, runs in self._runs.items()
        }
        for exam, day in enumerate(self._days):

            def taught(run: Results, exam: int = exam) -> float:
                return geometric_mean([max(1.0, outcomes[exam].known) for outcomes in run.values()])

            best = {name: max(runs, key=taught) for name, runs in allowed.items()}
            for who, outcomes in ours.items():
                theirs = {name: run[who][exam] for name, run in best.items()}
                most = max(run[who][exam].known for runs in allowed.values() for run in runs)
                least = min(each.known for each in (outcomes[exam], *theirs.values()))
                finished = least >= FINISHED * len(self._course.graph)
                yield Case(self._course.title, who, day, outcomes[exam], theirs, most, finished)
