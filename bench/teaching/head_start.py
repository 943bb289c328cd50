"""Answers spent on the half of Metacademy's graph that a learner knew already, if they never ask for placement."""

from statistics import fmean

from bench.teaching.courses import long_course
from bench.teaching.datasets import data_parser
from bench.teaching.learners import KINDS, Student
from bench.teaching.markdown import print_header, print_row
from bench.teaching.study import study
from bench.teaching.tutors import Classic, Guided

DAYS = (30, 90)


def main() -> None:
    course = long_course(data_parser(__doc__).parse_args().data)
    print_header("Flow", *(f"Answers by day {day}" for day in DAYS), "Of that half, mastered", "Answers for each")
    for flow in (Classic, Guided):
        rows = []
        for seed, kind in enumerate(KINDS.values()):
            tutor, student = flow(course.graph), Student(course.graph, kind._replace(knows=0.5), "strong", seed)
            spent = [each.spent_on_prior for each in study(course.graph, course.offered, tutor, student, DAYS)]
            mastered = len(tutor.mastered() & student.knew)
            rows.append((*spent, mastered, spent[-1] / mastered))
        print_row(flow.__name__, *(f"{fmean(column):.1f}" for column in zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
