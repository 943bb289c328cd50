"""How often the check of keys lets a wrong one through or refuses a right one, and what it costs."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import chain
from unittest.mock import patch

from bench.harness.measuring import parser, positive, progress, report
from bench.marking import exercises
from tutor_actors.exchange.courses.reading import read_course
from tutor_actors.marking import keys, loading, stock
from tutor_actors.marking.solving import tasks
from tutor_actors.marking.solving.checking import check_key
from tutor_actors.model.questions import Question
from tutor_actors.refusals import Refused


def _seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    with suppress(Refused):
        work()
    return time.process_time() - began


def _with_and_without(work: Callable[[], object]) -> dict[str, float]:
    with patch.object(stock, "check_key", return_value=False):
        without = _seconds(work)
    return {
        "cpu_s": round(cost := _seconds(work), 2),
        "unchecked_s": round(without, 2),
        "ratio": round(cost / without, 2),
    }


def _file(rows: int, row: Callable[[int, int], str]) -> Callable[[], object]:
    lines = (row(2 + at // 250, 2 + at % 250) for at in range(rows))
    return partial(read_course, "\n".join(["question,answer", *lines]).encode(), "rows.csv")


def _costs(rows: int) -> dict[str, dict[str, float]]:
    variables = (("a", "2..9"), ("b", "2..99"))
    templates = [
        Question(f"Solve {{a}}x + {at} = {{b}}", "math", 0, f"(b-{at})/a", variables=variables) for at in range(100)
    ]
    works = {
        "file of sums": _file(rows, lambda a, b: f"What is {a} × {b}?,{a * b}"),
        "file of words": _file(rows, lambda a, b: f"Who lives at {a} Long Street in flat {b}?,nobody"),
        "file of equations": _file(rows, lambda a, b: f"Solve {a}x + {b} = {a * b + b},{b}"),
        "100 templates": lambda: [stock.checked(each, "Equations", "skill") for each in templates],
    }
    return {name: _with_and_without(work) for name, work in works.items()}


def main() -> None:
    options = parser(__doc__)
    options.add_argument(
        "--questions", type=positive, default=5_000, help="plain ones; there are 40%% more with a catch"
    )
    options.add_argument("--rows", type=positive, default=50_000, help="in each file that is timed")
    options.add_argument("--seed", type=int, default=1)
    args = options.parse_args()
    loading.solver()
    tasks.prepare()
    counts: dict[str, Counter[str]] = {}
    times = []
    for each in chain(
        exercises.plain(args.seed, args.questions), exercises.conditioned(args.seed, args.questions * 2 // 5)
    ):
        count = counts.setdefault(
            each.kind, Counter(right=0, right_refused=0, wrong=0, wrong_passed=0, other_wording=0)
        )
        try:
            question = keys.checked(each.question)
        except Refused:
            count["unreadable"] += 1
            continue
        try:
            check_key(question)
            stands = True
        except Refused:
            stands = False
        times.append(min(_seconds(partial(check_key, question)) for _ in range(2)))
        count["right" if each.is_right else "wrong"] += 1
        if stands != each.is_right:
            is_known = tasks.may_set_one(question.text) and tasks.task_of(question.text)
            count[fault := "right_refused" if each.is_right else "wrong_passed" if is_known else "other_wording"] += 1
            progress(f"{fault}: {question.text!r}    {question.check} {question.key}")
    times.sort()
    spread = {
        name: round(1000 * times[int(at * (len(times) - 1))], 2)
        for name, at in (("p50", 0.5), ("p99", 0.99), ("worst", 1))
    }
    report({name: dict(count) for name, count in counts.items()} | {"cpu_ms": spread} | _costs(args.rows), args.json)


if __name__ == "__main__":
    main()
