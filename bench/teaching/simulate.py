"""Simulate 90 days of study under our policy and two baselines, with the same number of answers for each."""

from collections.abc import Iterable
from functools import partial
from itertools import product
from statistics import fmean
from typing import NamedTuple

from bench.teaching.datasets import GRAPHS, Graph, data_parser, read_graph
from bench.teaching.learners import DAY, MEMORIES, TALENTS, Student
from bench.teaching.markdown import print_header, print_row, spread
from bench.teaching.policies import BASELINES, Maker, Ours, Policy

KNOWN = 0.7  # hidden recall from which a concept counts as known
ALREADY_KNOWN = 0.9  # and from which an exercise on it counts as spent on the known
ANSWER_SECONDS = 90
TUNING_SEEDS = (1_001, 1_002)
STUDENTS = list(product(MEMORIES, TALENTS))


class Timetable(NamedTuple):
    answers: int  # a session
    every_days: int
    days: int = 90


TIMETABLES = {"Exercism": Timetable(answers=10, every_days=3), "Metacademy": Timetable(answers=30, every_days=1)}


class Outcome(NamedTuple):
    known: int
    recall: float  # summed over the concepts: the expected score in an exam, which needs no cut-off
    mastered: int
    false_mastery: float  # percent of the mastered that are not known
    spent_on_known: float  # percent of the answers


def study(graph: Graph, timetable: Timetable, policy: Policy, student: Student) -> Outcome:
    """The exam is held when the next session would begin."""
    on_known = []
    for day in range(0, timetable.days, timetable.every_days):
        for answer in range(timetable.answers):
            now = day * DAY + answer * ANSWER_SECONDS
            concept = policy.choose(now)
            on_known.append(student.recall(concept, now) >= ALREADY_KNOWN)
            policy.record(concept, student.answer(concept, now), now)
        policy.close_session()
    recalls = {name: student.recall(name, timetable.days * DAY) for name in graph}
    known, mastered = {name for name, recall in recalls.items() if recall >= KNOWN}, policy.mastered()
    false_mastery = 100 * len(mastered - known) / max(1, len(mastered))
    return Outcome(len(known), sum(recalls.values()), len(mastered), false_mastery, 100 * fmean(on_known))


def cohort(
    graph: Graph, timetable: Timetable, make: Maker, student: tuple[str, str], seeds: Iterable[int]
) -> list[Outcome]:
    return [study(graph, timetable, make(graph), Student(graph, *student, seed)) for seed in seeds]


def tuned(graph: Graph, timetable: Timetable, settings: list[partial[Policy]]) -> partial[Policy]:
    """The setting that teaches most over all kinds of student, on seeds that are not reported."""

    def known(make: Maker) -> int:
        return sum(run.known for student in STUDENTS for run in cohort(graph, timetable, make, student, TUNING_SEEDS))

    return max(settings, key=known)


def report(title: str, graph: Graph, timetable: Timetable, seeds: int) -> None:
    baselines = {name: tuned(graph, timetable, settings) for name, settings in BASELINES.items()}
    print(f"\n{title}: {len(graph)} concepts, {timetable}, {seeds} seeds")
    for name, make in baselines.items():
        print(f"{name}: {make.keywords}")
    policies: dict[str, Maker] = {"Ours": Ours, **baselines}
    print_header("Learner", "Policy", "Known", "Total recall", "Mastered", "False mastery, %", "Spent on known, %")
    for student, (name, policy) in product(STUDENTS, policies.items()):
        runs = cohort(graph, timetable, policy, student, range(seeds))
        print_row(", ".join(student), name, *(spread(column) for column in zip(*runs, strict=True)))


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    args = parser.parse_args()
    for title, file in GRAPHS.items():
        report(title, read_graph(args.data / file), TIMETABLES[title], args.seeds)


if __name__ == "__main__":
    main()
