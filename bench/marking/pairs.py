"""A formula and a rewriting of it, which either keeps its meaning or is meant to change it a little."""

from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from bench.marking.formulas import KINDS, RELATIONS, STYLES, Formula, written

_TURNED = dict(zip("=<≤>≥", "=>≥<≤", strict=True))
_STRICTNESS = dict(zip("<≤>≥", "≤<≥>", strict=True))
Rules = Callable[[Formula, Random], list[Formula]]


class Pair(NamedTuple):
    kind: str
    kept: bool
    key: Formula
    answer: Formula
    key_text: str
    answer_text: str


def _identities(formula: Formula) -> list[Formula]:
    match formula:
        case "*", a, (("+" | "-") as sign, b, c):
            return [(sign, ("*", a, b), ("*", a, c))]
        case "/", (("+" | "-") as sign, a, b), c:
            return [(sign, ("/", a, c), ("/", b, c))]
        case (("+" | "-") as sign, ("/", a, b), c):
            return [("/", (sign, a, ("*", b, c)), b)]
        case "^", (("+" | "-") as sign, a, b), 2:
            return [("+", (sign, ("^", a, 2), ("*", ("*", 2, a), b)), ("^", b, 2))]
        case "^", ("sin", a), 2:
            return [("-", 1, ("^", ("cos", a), 2))]
        case "^", ("*", a, b), int(power):
            return [("*", ("^", a, power), ("^", b, power))]
        case "^", ("neg", a), power:
            return [("*", ("^", ("neg", 1), power), ("^", a, power))]
        case "^", a, ("+", b, c):
            return [("*", ("^", a, b), ("^", a, c))]
        case "^", a, int(power) if power > 1:
            return [("*", a, ("^", a, power - 1) if power > 2 else a)]
        case "!", ("+", a, int(more)):
            return [("*", ("+", a, more), ("!", ("+", a, more - 1) if more > 1 else a))]
        case "sin", ("+", a, b):
            return [("+", ("*", ("sin", a), ("cos", b)), ("*", ("cos", a), ("sin", b)))]
        case "cos", a:
            return [("cos", ("neg", a)), ("-", 1, ("*", 2, ("^", ("sin", ("/", a, 2)), 2)))]
        case "tan", a:
            return [("/", ("sin", a), ("cos", a))]
        case "exp", ("+", a, b):
            return [("*", ("exp", a), ("exp", b))]
        case "ln", a:
            return [("-", ("ln", ("*", 2, a)), ("ln", 2))]
        case "sqrt", a:
            return [("/", ("sqrt", ("*", 4, a)), 2)]
        case "abs", a:
            return [("abs", ("neg", a)), ("sqrt", ("^", a, 2))]
        case (("<" | "≤") as sign, ("abs", a), b):
            return [("and", (sign, a, b), (sign, ("neg", b), a))]
        case ((">" | "≥") as sign, ("abs", a), b):
            return [("or", (sign, a, b), (sign, a, ("neg", b)))]
    return []


def _keeping(formula: Formula, rng: Random) -> list[Formula]:
    found, factor = _identities(formula) * 3, rng.randint(2, 5)
    match formula:
        case (("+" | "*" | "or" | "and") as operator, a, b):
            found += [(operator, b, a)]
        case "-", a, b:
            found += [("neg", ("-", b, a)), ("+", ("neg", b), a)]
        case "/", a, b:
            found += [("/", ("*", factor, a), ("*", factor, b))]
        case sign, a, b if sign in RELATIONS:
            found += [(_TURNED[sign], b, a), (sign, ("-", a, b), 0), (sign, ("*", factor, a), ("*", factor, b))]
            found += [(_TURNED[sign], ("neg", a), ("neg", b))]
    return found


def _changing(formula: Formula, rng: Random) -> list[Formula]:
    found = []
    match formula:  # a bracket
        case (("*" | "/") as operator, a, (("+" | "-") as sign, b, c)):
            found += [(sign, (operator, a, b), c)]
        case (("*" | "/" | "^") as operator, (("+" | "-" | "*") as sign, a, b), c):
            found += [(sign, a, (operator, b, c))]
        case "-", a, (("+" | "-") as sign, b, c):
            found += [(sign, ("-", a, b), c)]
        case "^", ("neg", a), b:
            found += [("neg", ("^", a, b))]
        case function, (("+" | "-" | "*") as operator, a, b):
            found += [(operator, (function, a), b)] if function != "!" else [(operator, a, (function, b))]
    match formula:  # a sign, an exponent, a digit, or strictness
        case (("+" | "-") as sign, a, b):
            found += [("-" if sign == "+" else "+", a, b)]
        case "^", a, int(power):
            found += [("^", a, power + 1)]
        case (("neg" | "abs" | "!"), a):
            found += [a]
        case sign, a, b if sign in _STRICTNESS:
            found += [(_STRICTNESS[sign], a, b)] * 3 + [(_TURNED[sign], a, b)]
        case int(number) if rng.random() < 0.3:
            found += [number + 1]
    return found


def _rewritings(formula: Formula, rules: Rules, rng: Random) -> Iterator[Formula]:
    yield from rules(formula, rng)
    for at in range(1, len(formula)) if isinstance(formula, tuple) else ():
        yield from ((*formula[:at], each, *formula[at + 1 :]) for each in _rewritings(formula[at], rules, rng))


def _rewritten(formula: Formula, rules: Rules, rng: Random) -> Formula:
    return rng.choice(list(_rewritings(formula, rules, rng)) or [formula])


def pairs(seed: int, count: int) -> Iterator[Pair]:
    """Half are changed. A change can come to nothing, as in `|x|²`, so these need a judge."""
    rng, kinds = Random(seed), list(KINDS)
    for number in range(count):
        kind, kept = kinds[number // 2 % len(kinds)], number % 2 == 0
        key = KINDS[kind](rng)
        answer = key if kept else _rewritten(key, _changing, rng)
        for _ in range(rng.randint(1, 3) if kept else rng.randint(0, 2)):
            answer = _rewritten(answer, _keeping, rng)
        yield Pair(kind, kept, key, answer, written(key, rng.choice(STYLES)), written(answer, rng.choice(STYLES)))
