"""The alarms that the check of keys raises on published problems, each of which is printed.

Each file holds JSON lines with a `question`, `problem` or `content`, and an `answer`, a `solution` that boxes one, or
`choices` with the index of the right one.
"""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

from bench.harness.measuring import parser, progress, report
from tutor_actors.marking import keys
from tutor_actors.marking.solving import tasks
from tutor_actors.marking.solving.checking import check_key
from tutor_actors.model.questions import Question
from tutor_actors.refusals import Refused

_BOXED = re.compile(r"\\boxed\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}")


def question_of(row: dict[str, Any]) -> Question | None:
    """With the first check that can read its key."""
    text = row.get("question") or row.get("problem") or row.get("content") or ""
    if "choices" in row:
        drafts = [Question(text, "choice", 0, row["choices"][row["answer"]], options=tuple(row["choices"]))]
    else:
        key = str(row["answer"] if "answer" in row else ["", *_BOXED.findall(row.get("solution", ""))][-1])
        drafts = [Question(text, check, 0, key.rpartition("#### ")[2]) for check in ("number", "math", "text")]
    for draft in drafts:
        try:
            return keys.checked(draft)
        except Refused:
            continue
    return None


def _alarm(question: Question) -> Refused | None:
    try:
        check_key(question)
    except Refused as refused:
        return refused
    return None


def _spoiled(question: Question) -> Question | None:
    """With the first digit of its key changed, which nearly always makes it wrong."""
    key = re.sub(r"\d", lambda digit: str(int(digit[0]) % 9 + 1), question.key, count=1)
    return question_of({"question": question.text, "answer": key}) if key != question.key else None


def main() -> None:
    options = parser(__doc__)
    options.add_argument("files", type=Path, nargs="+")
    args = options.parse_args()
    counts = {path.stem: Counter(problems=0, plain=0, alarms=0) for path in args.files}
    for path in args.files:
        count = counts[path.stem]
        for question in filter(None, map(question_of, map(json.loads, path.read_text().splitlines()))):
            count["problems"] += 1
            if alarm := _alarm(question):
                count["alarms"] += 1
                progress(f"{path.stem}: {question.text!r}    {question.key}    {alarm.facts['got']}")
            if tasks.may_set_one(question.text) and tasks.task_of(question.text):
                count["plain"] += 1
                if spoiled := _spoiled(question):
                    count.update(spoiled=1, spoiled_refused=int(bool(_alarm(spoiled))))
    report({name: dict(count) for name, count in counts.items()}, args.json)


if __name__ == "__main__":
    main()
