"""What each idea adds: concepts known on day 90 with it changed, over those known with the tutor as it is."""

from collections.abc import Callable
from concurrent.futures import Executor, ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from statistics import fmean, geometric_mean

from bench.teaching import yardstick
from bench.teaching.courses import Course, read_courses
from bench.teaching.datasets import data_parser
from bench.teaching.learners import KINDS, Student
from bench.teaching.markdown import print_header, print_row
from bench.teaching.study import Outcome, study
from bench.teaching.tutors import Classic
from bench.teaching.yardstick import EVERYONE, Who
from tutor_actors.teaching.rules import Rules

DAY, EXAM_DAY = 90, 20
RULES = Rules()
CHANGES = {
    "No factor for each learner": replace(RULES, max_ease=0.0),
    "Reviews at 90% recall": replace(RULES, review_at=0.9),
    "Intervals grow as in FSRS": replace(RULES, skills=replace(RULES.skills, growth=1.0)),
    "A missed review starts again": replace(RULES, skills=replace(RULES.skills, kept_on_lapse=0.0)),
    "No wait after a repaired miss": replace(RULES, days_after_repair=0),
    "No rest when stuck": replace(RULES, max_rest_days=0),
    "Never ask first": replace(RULES, ask_first_at=2.0),
}


def _students(course: Course, seeds: int, who: Who) -> list[Student]:
    return [Student(course.graph, KINDS[who[0]], who[1], seed) for seed in range(seeds * course.repeats)]


def _known(course: Course, seeds: int, rules: Rules, who: Who) -> float:
    return yardstick.cohort(course, partial(Classic, rules=rules), [DAY], seeds, who)[0].known


def _known_if_folded(course: Course, seeds: int, true: bool, who: Who) -> float:
    runs = []
    for student in _students(course, seeds, who):
        tutor = Classic(course.graph, folding=student.brush_up if true else lambda *_: None)
        runs += study(course.graph, course.timetable, tutor, student, [DAY])
    return fmean(run.known for run in runs)


def _at_exam(course: Course, seeds: int, told: bool, who: Who) -> list[Outcome]:
    runs = []
    for student in _students(course, seeds, who):
        tutor = Classic(course.graph)
        if told:
            tutor.set_exam(EXAM_DAY)
        runs += study(course.graph, course.timetable, tutor, student, [EXAM_DAY])
    return runs


def _ratio(changed: list[float], usual: list[float]) -> str:
    return f"{geometric_mean([max(1.0, a) / max(1.0, b) for a, b in zip(changed, usual, strict=True)]):.2f}"


def print_changes(pool: Executor, courses: list[Course], seeds: int) -> None:
    def known(measure: Callable[..., float], variant: object) -> list[list[float]]:
        return [list(pool.map(partial(measure, course, seeds, variant), EVERYONE)) for course in courses]

    usual = known(_known, RULES)
    print_header("Change", *(course.title for course in courses))
    for title, rules in CHANGES.items():
        print_row(title, *map(_ratio, known(_known, rules), usual))
    for title, true in (("`uses` is sent, and is true", True), ("`uses` is sent, and is false", False)):
        print_row(title, *map(_ratio, known(_known_if_folded, true), usual))


def print_exam(pool: Executor, courses: list[Course], seeds: int) -> None:
    print_header(f"With an exam on day {EXAM_DAY}, over without", "Total recall", "Known")
    for course in courses:
        both = [list(pool.map(partial(_at_exam, course, seeds, told), EVERYONE)) for told in (True, False)]
        recall = ([fmean(run.recall for run in runs) for runs in learners] for learners in both)
        known = ([fmean(run.known for run in runs) for runs in learners] for learners in both)
        print_row(course.title, _ratio(*recall), _ratio(*known))


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--jobs", type=int, help="processes; by default one for each core")
    args = parser.parse_args()
    with ProcessPoolExecutor(args.jobs) as pool:
        print_exam(pool, read_courses(args.data), 3 * args.seeds)
        print_changes(pool, read_courses(args.data), args.seeds)


if __name__ == "__main__":
    main()
