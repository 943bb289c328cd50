"""Simulate study under our tutor and under its rivals, with the same answers on offer to each."""

from concurrent.futures import ProcessPoolExecutor
from itertools import groupby
from statistics import fmean, geometric_mean

from bench.teaching import yardstick
from bench.teaching.courses import read_cases
from bench.teaching.datasets import data_parser
from bench.teaching.markdown import print_header, print_row
from bench.teaching.tutors import Classic, Guided
from bench.teaching.yardstick import Score

FLOWS = {"guided": Guided, "classic": Classic}


def print_each(scores: list[Score]) -> None:
    print_header("Case", "Day", "Learner", "Ours", "Rival", "Ratio", "Our answers", "The rival's")
    for each in scores:
        marks = (f"{figure:.2f}" for figure in (each.ours.mark, each.rival.mark, each.ratio))
        print_row(each.case, each.day, ", ".join(each.who), *marks, round(each.ours.answers), round(each.rival.answers))


def print_summary(scores: list[Score]) -> None:
    """All but the first ratio are for the learners that were held out."""
    marks, answers = ("Our mark", "The rival's"), ("Our answers", "The rival's")
    print_header("Case", "Day", "Tuned on", "Held out", "Worst", *marks, *answers, "False mastery")
    for (case, day), group in groupby(scores, key=lambda each: (each.case, each.day)):
        tuned, held = [list[Score](), list[Score]()]
        for each in group:
            (held if each.held_out else tuned).append(each)
        print_row(
            case,
            day,
            *(f"{geometric_mean([each.ratio for each in kinds]):.3f}" for kinds in (tuned, held)),
            f"{min(each.ratio for each in held):.2f}",
            f"{fmean(each.ours.mark for each in held):.2f}",
            f"{fmean(each.rival.mark for each in held):.2f}",
            f"{fmean(each.ours.answers for each in held):,.0f}",
            f"{fmean(each.rival.answers for each in held):,.0f}",
            f"{fmean(each.ours.false_mastery for each in held):.1f}%",
        )


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--flow", choices=FLOWS, default="guided")
    parser.add_argument("--jobs", type=int, help="processes; by default one for each core")
    args, scores = parser.parse_args(), list[Score]()
    with ProcessPoolExecutor(args.jobs) as pool:
        for case in read_cases(args.data):
            ours = yardstick.ours(pool, case, FLOWS[args.flow], args.seeds)
            scores += yardstick.scores(case, ours, yardstick.rivals(pool, case, args.seeds))
    print_each(scores)
    print_summary(scores)


if __name__ == "__main__":
    main()
