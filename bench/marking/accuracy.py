"""How often the `math` check passes a wrong answer or fails a right one, with SymPy as the judge."""

from collections import Counter

from bench.harness.measuring import parser, positive, progress, report
from bench.marking import judge
from bench.marking.pairs import Pair, pairs
from tutor_actors.marking import answers, keys
from tutor_actors.model.questions import Question
from tutor_actors.refusals import Refused


def passes(pair: Pair) -> bool:
    """A key that is refused, or an answer that is asked for again, is no pass."""
    try:
        return answers.mark(keys.checked(Question("?", "math", 0, pair.key_text)), pair.answer_text).correct
    except Refused:
        return False


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--pairs", type=positive, default=10_000, help="how many that the judge decides")
    options.add_argument("--seed", type=int, default=1)
    args = options.parse_args()
    names = ("right", "right_failed", "wrong", "wrong_passed", "undecided")
    counts = {"all": Counter(dict.fromkeys(names, 0))}
    for pair in pairs(args.seed, 2 * args.pairs):
        if counts["all"]["right"] + counts["all"]["wrong"] == args.pairs:
            break
        same = judge.same(pair)
        found = ["undecided" if same is None else "right" if same else "wrong"]
        if same is not None and passes(pair) != same:
            found.append("right_failed" if same else "wrong_passed")
            progress(f"{found[-1]}: {pair.key_text}    {pair.answer_text}")
        for kind in ("all", pair.kind):
            counts.setdefault(kind, Counter(dict.fromkeys(names, 0))).update(found)
    report({kind: dict(count) for kind, count in counts.items()}, args.json)


if __name__ == "__main__":
    main()
