"""What each idea adds: the mark on day 90 of the long course with one change, over that with none."""

from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from statistics import fmean, geometric_mean

from bench.teaching import yardstick
from bench.teaching.courses import long_course
from bench.teaching.datasets import data_parser
from bench.teaching.markdown import print_header, print_row
from bench.teaching.tutors import Guided
from tutor_actors.teaching.rules import Rules

RULES = Rules()
CHANGES = {
    "None": RULES,
    "Reviews at 90% recall": replace(RULES, review_at=0.9),
    "Reviews at 70% recall": replace(RULES, review_at=0.7),
    "No factor for each learner": replace(RULES, max_ease=0.0),
    "No rest between answers on a hard concept": replace(RULES, rest_days=0),
}


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--jobs", type=int, help="processes; by default one for each core")
    args = parser.parse_args()
    case, usual = long_course(args.data)._replace(tests=[90]), None
    print_header("Change", "Mark", "False mastery")
    with ProcessPoolExecutor(args.jobs) as pool:
        for title, rules in CHANGES.items():
            run = [each[0] for each in yardstick.ours(pool, case, partial(Guided, rules=rules), args.seeds).values()]
            mark = geometric_mean([each.mark for each in run])
            usual = usual or mark
            print_row(title, f"{mark / usual:.2f}", f"{fmean(each.false_mastery for each in run):.0f}%")


if __name__ == "__main__":
    main()
