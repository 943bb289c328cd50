"""Telling which question of a new version continues which of the old one. It never guesses between two."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import product

from tutor_actors.model.course import SLICE
from tutor_actors.model.questions import Question

Trait = Callable[[Question], Hashable]
CLOSE = 0.6  # the share of their words that two wordings of one thing have in common
MAX_COMPARISONS = 2_500  # beyond this, so much has changed that wordings are not compared
_YES_OR_NO = {"true", "false", "yes", "no", "vrai", "faux", "oui", "non"}


def words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text.casefold()))


def are_close(one: frozenset[str], other: frozenset[str]) -> bool:
    return len(one & other) >= CLOSE * max(len(one), len(other), 1)


def wording(question: Question) -> Hashable:
    return " ".join(question.text.split()), frozenset(question.options)


def answer(question: Question) -> Hashable:
    return question.key, frozenset(question.options), question.rubric


def _text(question: Question) -> str:
    return " ".join(question.text.casefold().split()).rstrip(" .?:")


def _is_reworded(old: Question, new: Question) -> bool:
    """Many questions have the answer 4, or "true", so a plain answer is not enough."""
    if _text(old) == _text(new):
        shared = set(old.options) & set(new.options)
        return old.key == new.key or 2 * len(shared) >= min(len(old.options), len(new.options))
    if (old.key, old.rubric) != (new.key, new.rubric):
        return False
    numbers, now = (sorted(re.findall(r"\d+", each.text)) for each in (old, new))
    if numbers and now and numbers != now:
        return False
    telling = len(old.options) > 2 or old.rubric or (old.check != "number" and old.key.casefold() not in _YES_OR_NO)
    if answer(old) == answer(new) and (telling or (old.check == "number" and numbers and now)):
        return True
    return are_close(words(old.text), words(new.text))


def pairing(old: Sequence[Question], new: Sequence[Question], traits: Sequence[Trait] = ()) -> Iterator[dict[int, int]]:
    """The place in `old` for each place in `new` that has one, whole only at the last pause.

    Two are paired if they alone have a trait, and failing that if one is plainly the other reworded.
    """
    pairs: dict[int, int] = {}
    left = [dict(enumerate(old)), dict(enumerate(new))]
    for trait in traits or (lambda each: (wording(each), answer(each)), wording):
        found: list[dict[Hashable, int | None]] = [{}, {}]
        for side, questions in zip(found, left, strict=True):
            for count, (place, question) in enumerate(questions.items(), 1):
                value = trait(question)
                side[value] = None if value in side else place
                if count % SLICE == 0:
                    yield pairs
        for count, (value, place_now) in enumerate(found[1].items(), 1):
            if place_now is not None and (place_before := found[0].get(value)) is not None:
                pairs[place_now] = place_before
                del left[0][place_before], left[1][place_now]
            if count % SLICE == 0:
                yield pairs
    if not traits and len(left[0]) * len(left[1]) <= MAX_COMPARISONS:
        likely = []
        for before, now in product(*left):
            likely += [(now, before)] * _is_reworded(old[before], new[now])
            yield pairs
        nows, befores = Counter(now for now, _ in likely), Counter(before for _, before in likely)
        pairs.update((now, before) for now, before in likely if nows[now] == befores[before] == 1)
    yield pairs
