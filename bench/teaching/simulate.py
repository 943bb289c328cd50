"""Simulate study under our tutor and two simple ones, with the same number of answers for each."""

from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import fmean, geometric_mean

from bench.teaching import yardstick
from bench.teaching.courses import read_courses
from bench.teaching.datasets import data_parser
from bench.teaching.markdown import print_header, print_row
from bench.teaching.policies import BASELINES
from bench.teaching.tutors import Classic, Guided
from bench.teaching.yardstick import Case

FLOWS = {"Classic": Classic, "Guided": Guided}
POOR = 0.9


def _mean(ratios: list[float]) -> str:
    return f"{geometric_mean(ratios):.2f}" if ratios else "none"


def print_summary(flows: dict[str, list[Case]], days: list[int]) -> None:
    print_header("Flow", "Day", "Cases", "Tuned on", "Held out", "Worst", f"Under {POOR}", "Over each learner's best")
    for flow, cases in flows.items():
        for day in days:
            counted = [case for case in cases if case.day == day and not case.finished]
            ratios = [case.ratio for case in counted]
            groups = ([case.ratio for case in counted if case.held_out == held] for held in (False, True))
            worst, poor = f"{min(ratios):.2f}", sum(ratio < POOR for ratio in ratios)
            print_row(
                flow, day, len(counted), *map(_mean, groups), worst, poor, _mean([c.ratio_to_best for c in counted])
            )


def print_false_mastery(flows: dict[str, list[Case]], days: list[int]) -> None:
    print_header("False mastery, %", "Day", "Ours", *BASELINES)
    for flow, cases in flows.items():
        for day in days:
            rows = [(case.ours, *case.baselines.values()) for case in cases if case.day == day]
            print_row(flow, day, *(f"{fmean(o.false_mastery for o in each):.0f}" for each in zip(*rows, strict=True)))


def print_cases(flows: dict[str, list[Case]]) -> None:
    print_header("Flow", "Day", "Course", "Learner", "Ours", *BASELINES, "Ratio")
    for flow, cases in flows.items():
        for case in cases:
            known = (f"{each.known:.1f}" for each in (case.ours, *case.baselines.values()))
            ratio = "all finish" if case.finished else f"{case.ratio:.2f}"
            print_row(flow, case.day, case.course, ", ".join(case.who), *known, ratio)


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--days", type=int, nargs="+", default=[30, 90, 365], help="when the exams are held")
    parser.add_argument("--jobs", type=int, help="processes; by default one for each core")
    parser.add_argument("--plot", type=Path, help="write a plot of day 90, or else of the last day, to this file")
    args = parser.parse_args()
    days, flows = sorted(set(args.days)), {flow: list[Case]() for flow in FLOWS}
    with ProcessPoolExecutor(args.jobs) as pool:
        for course in read_courses(args.data):
            baselines = yardstick.Baselines(pool, course, days, args.seeds)
            for flow, make in FLOWS.items():
                ours = yardstick.results(pool, course, make, days, args.seeds)
                flows[flow] += baselines.cases(ours, guided=make is Guided)
    print_cases(flows)
    print_summary(flows, days)
    print_false_mastery(flows, days)
    if args.plot:
        from bench.teaching.ratio_plot import draw  # only this needs matplotlib

        draw(flows, 90 if 90 in days else days[-1], args.plot)


if __name__ == "__main__":
    main()
