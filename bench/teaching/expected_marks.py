"""The mark that the plan tells a learner to expect at their exam, beside the one that they then get."""

from statistics import fmean

from bench.teaching import yardstick
from bench.teaching.courses import read_cases
from bench.teaching.datasets import data_parser
from bench.teaching.learners import TALENTS
from bench.teaching.markdown import print_header, print_row
from bench.teaching.study import study
from bench.teaching.tutors import Guided

TOLD_AFTER = (1, 10)  # days of study


class Told(Guided):
    told: list[float]

    def close_session(self) -> None:
        self.told.append(self.tutor.call("start")["exam"]["expected_mark"])


def main() -> None:
    cases = [each for each in read_cases(data_parser(__doc__).parse_args().data) if each.exam]
    print_header("Case", "Told after", "Mean told", "Mean mark", "Mean error")
    for case in cases:
        runs = []
        for who in ((name, talent) for name, kind in case.kinds.items() for talent in TALENTS if not kind.skips):
            tutor, student = Told(case.graph, exam=case.tests[0]), next(yardstick.students(case, 1, who))
            tutor.told = []
            tutor.tutor.call("update_learner_profile", daily_answers=case.offered)
            runs.append((tutor.told, study(case.graph, case.offered, tutor, student, case.tests)[0].mark))
        for days in TOLD_AFTER:
            rows = [(told[days - 1], mark, abs(told[days - 1] - mark)) for told, mark in runs]
            print_row(case.title, days, *(f"{fmean(column):.2f}" for column in zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
