"""Seeded rewritings and fuzzing. `bench/marking` runs the same at length, with SymPy as the judge."""

import math
import operator
from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest

from bench.marking import fuzz
from bench.marking.pairs import pairs
from tests.support.marking import fault, frozen, said
from tutor_actors.connector.guided.marking_words import cause
from tutor_actors.marking import answers, keys
from tutor_actors.refusals import Refused

OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "<": operator.lt,
    "≤": operator.le,
    ">": operator.gt,
    "≥": operator.ge,
    "or": max,
    "and": min,
    "neg": operator.neg,
    "abs": abs,
    "ln": math.log,
    "!": lambda n: math.factorial(int(n)),
    **{name: getattr(math, name) for name in ("sin", "cos", "tan", "exp", "sqrt")},
}


def value(formula, point):
    if isinstance(formula, tuple):
        return OPERATORS[formula[0]](*(value(part, point) for part in formula[1:]))
    return point[formula] if isinstance(formula, str) else Fraction(formula)


def differ(pair):
    """Whether plain arithmetic finds a point that tells them apart."""
    rng, key, answer = Random(0), pair.key, pair.answer
    if pair.kind == "solutions":
        return None
    for turn in range(-120, 120):
        point = {letter: Fraction(rng.randint(-500, 500), 101) for letter in "abctxy"} | {"n": Fraction(turn % 6)}
        point |= {"x": Fraction(turn, 12)} if pair.kind == "inequalities" else {}
        with suppress(ArithmeticError, ValueError):
            if pair.kind == "equations":  # where the key is linear in y, at the y that solves it
                at_0, at_1 = (value(("-", *key[1:]), point | {"y": Fraction(y)}) for y in (0, 1))
                point["y"] = at_0 / (at_0 - at_1)
                if not value(("-", *key[1:]), point) and value(("-", *answer[1:]), point):
                    return True
            elif not math.isclose(value(key, point), value(answer, point), rel_tol=1e-4, abs_tol=1e-4):
                return True
    return False


@pytest.fixture(scope="module")
def marked():
    usable = [pair for pair in pairs(seed=3, count=720) if not fault("math", pair.key_text)]
    assert len(usable) > 700
    return [(pair, said(frozen("math", pair.key_text), pair.answer_text)) for pair in usable]


def test_a_rewriting_that_keeps_the_meaning_passes(marked):
    failed = [(pair.key_text, pair.answer_text) for pair, verdict in marked if pair.kept and verdict != "right"]
    assert len(failed) <= 1, failed


def test_a_small_change_of_meaning_never_passes(marked):
    changed = [(pair, verdict) for pair, verdict in marked if not pair.kept and differ(pair)]
    assert len(changed) > 200
    assert [(pair.key_text, pair.answer_text) for pair, verdict in changed if verdict == "right"] == []


def test_nothing_causes_an_internal_error_and_marking_twice_says_the_same():
    graded = 0
    for draft, answer in fuzz.cases(seed=3, count=600):
        try:
            drill = keys.checked(draft)
            assert said(drill, answer) == said(drill, answer)
            graded += 1
            answers.mark(drill, answer)
        except Refused as refused:
            assert "cause" not in refused.facts or cause(refused)
    assert graded > 200
