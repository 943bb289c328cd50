"""How often the `text` check fails a right answer or passes a wrong one, on the keys of real decks and word lists.

Each FILE is a CSV of questions and keys. Any further columns hold answers that its author marks as wrong.
"""

import csv
import hashlib
import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bench.harness.measuring import parser, progress, report
from tutor_actors.marking import answers, text
from tutor_actors.model.questions import MAX_TYPED, Question
from tutor_actors.refusals import Refused

LABELS = Path(__file__).with_name("real_keys.json")  # by digest: whether one part of that key is a right answer
_BRACKETS = re.compile(r" ?\([^()]*\)")
_SEPARATOR = re.compile(r"[;,/，、]")
_OTHER_GENDER = {"le": "la", "la": "le", "un": "une", "une": "un", "der": "die", "die": "das", "das": "der"}


class Card(NamedTuple):
    question: str
    key: str
    wrong: list[str]

    @property
    def digest(self) -> str:
        return hashlib.blake2b(f"{self.question}\0{self.key}".encode(), digest_size=4).hexdigest()

    @property
    def parts(self) -> list[str]:
        """Cut at every separator and without what is in brackets, with no regard to meaning."""
        found = [each.strip() for each in _SEPARATOR.split(_BRACKETS.sub("", self.key))]
        return [each for each in found if each and each != self.key]


def cards_in(path: Path) -> list[Card]:
    with path.open(encoding="utf-8", newline="") as file:
        rows = [Card(row[0], row[1].strip(), row[2:]) for row in csv.reader(file) if len(row) > 1]
    return [each for each in rows if 0 < len(each.key) <= MAX_TYPED]


def _words(key: str) -> set[str]:
    return set(re.findall(r"\w+", key.lower()))


def wrong_answers(card: Card, neighbour: Card, chance: random.Random) -> Iterator[tuple[str, str]]:
    """Each with its kind."""
    yield from (("the author's wrong options", each) for each in card.wrong)
    if card.key != neighbour.key and _words(card.key).isdisjoint(_words(neighbour.key)):
        yield "the next key in the alphabet", neighbour.key
    article, _, noun = card.key.partition(" ")
    if article in _OTHER_GENDER and noun:
        yield "another gender", f"{_OTHER_GENDER[article]} {noun}"
    if not card.parts and (digits := list(re.finditer(r"[1-8]", card.key))):
        at = chance.choice(digits)
        yield "another digit", f"{card.key[: at.start()]}{int(at[0]) + 1}{card.key[at.end() :]}"


def verdict(card: Card, answer: str) -> str:
    try:
        return "passed" if answers.mark(Question(card.question, "text", key=card.key), answer).correct else "failed"
    except Refused:
        return "asked_again"


def main() -> None:
    options = parser(__doc__)
    options.add_argument("files", nargs="+", type=Path, metavar="FILE")
    args, chance = options.parse_args(), random.Random(1)
    labels, counts = json.loads(LABELS.read_text("utf-8")), dict[str, Counter[str]]()
    for path in args.files:
        cards = sorted({each.digest: each for each in cards_in(path)}.values(), key=lambda each: each.key.lower())
        for card, neighbour in zip(cards, [*cards[1:], *cards[:1]], strict=True):
            given = [("right: the key itself", card.key)]
            given += [(f"wrong: {kind}", each) for kind, each in wrong_answers(card, neighbour, chance)]
            for name, digests in labels.items():
                given += [(name, each) for each in card.parts if card.digest in digests.split()]
            for kind, answer in given:
                found = verdict(card, answer)
                as_written = text.mark([card.key], answer).correct  # with nothing read into the key
                counts.setdefault(kind, Counter()).update(["answers", found, *["passed_word_for_word"] * as_written])
                if (found == "passed") != kind.startswith("right"):
                    progress(f"{kind}, {found}: {card.question[-80:]!r}  {card.key!r}  {answer!r}")
    report({kind: dict(counts[kind]) for kind in sorted(counts)}, args.json)


if __name__ == "__main__":
    main()
