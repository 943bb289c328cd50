"""Random formulas, as nested tuples, and the ways in which a learner or a model would write them.

A leaf is a whole number or a letter. Any other formula is its operator and then its operands.
"""

from random import Random
from typing import Any

Formula = Any
RELATIONS = ("=", "<", "≤", ">", "≥")
STYLES = ("plain", "phone", "latex")
_BINDS = {"or": 0, "and": 0, **dict.fromkeys(RELATIONS, 1), "+": 2, "-": 2, "neg": 2, "*": 3, "/": 3, "^": 4, "!": 4}
_SIGNS = {"plain": {"≤": "<=", "≥": ">="}, "phone": {"-": "−"}, "latex": {"≤": r"\le ", "≥": r"\geq "}}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def linear(rng: Random, letter: str) -> Formula:
    return rng.choice("+-"), rng.choice([letter, ("*", rng.randint(2, 6), letter)]), rng.randint(1, 9)


def algebraic(rng: Random, letters: str, depth: int, operators: str = "++--***/^") -> Formula:
    if not depth:
        letter = rng.choice(letters)
        return rng.choice([letter, letter, rng.randint(2, 9), ("*", rng.randint(2, 9), letter), linear(rng, letter)])
    operator, left = rng.choice(operators), algebraic(rng, letters, depth - 1, operators)
    if operator == "^":
        return "^", left, rng.choice([2, 2, 3])
    return operator, left, algebraic(rng, letters, rng.randrange(depth), operators)


def with_functions(rng: Random) -> Formula:
    letters = rng.choice(["x", "x", "t", "xy"])

    def call() -> Formula:
        return rng.choice(["sin", "cos", "tan", "exp", "ln", "sqrt", "abs"]), algebraic(rng, letters, rng.randint(0, 1))

    return rng.choice("+-*/"), call(), rng.choice([call(), ("^", call(), 2), algebraic(rng, letters, 1)])


def of_whole_numbers(rng: Random) -> Formula:
    count = rng.choice(["n", ("+", "n", rng.randint(1, 3)), ("*", 2, "n")])
    term = rng.choice([("^", ("neg", rng.randint(1, 4)), count), ("!", count), ("^", rng.randint(2, 5), count)])
    return rng.choice("+*/"), term, algebraic(rng, "n", rng.randint(0, 1), "+*")


def equation(rng: Random) -> Formula:
    return "=", ("+", algebraic(rng, "x", rng.randint(0, 1)), ("*", rng.randint(2, 5), "y")), algebraic(rng, "xy", 1)


def inequality(rng: Random) -> Formula:
    def test(side: Formula) -> Formula:
        return rng.choice(RELATIONS[1:]), side, rng.randint(0, 9)

    one, other = linear(rng, "x"), linear(rng, "x")
    sides = [one, ("*", one, other), ("/", one, other), ("abs", one), ("^", one, 2)]
    return test(rng.choice(sides)) if rng.random() < 0.8 else (rng.choice(["or", "and"]), test(one), test(other))


def solutions(rng: Random) -> Formula:
    def root() -> Formula:
        top = rng.choice([rng.randint(1, 9), ("neg", rng.randint(1, 9)), ("+", rng.randint(1, 5), ("sqrt", 7))])
        return "=", "x", rng.choice([top, ("/", top, rng.randint(2, 5))])

    return "or", root(), root()


KINDS = {
    "algebra": lambda rng: algebraic(rng, rng.choice(["x", "x", "xy", "abc"]), rng.randint(1, 3)),
    "functions": with_functions,
    "whole numbers": of_whole_numbers,
    "equations": equation,
    "inequalities": inequality,
    "solutions": solutions,
}


def _bracketed(formula: Formula, style: str, least: int) -> str:
    text = written(formula, style)
    if not isinstance(formula, tuple) or _BINDS.get(formula[0], 4 if formula[0] in ("exp", "sqrt") else 5) >= least:
        return text
    return rf"\left({text}\right)" if style == "latex" else f"({text})"


def _product(left: Formula, right: Formula, style: str) -> str:
    first, second = _bracketed(left, style, 3), _bracketed(right, style, 4)
    is_clear = not second[0].isdigit() and not second.startswith(r"\frac") and not set(first[-4:]) & set("/^√")
    if style != "plain" and is_clear and "/" not in first:
        return f"{first} {second}" if first[-1].isalpha() else first + second
    return first + {"plain": "*", "phone": "×", "latex": r" \cdot "}[style] + second


def written(formula: Formula, style: str) -> str:
    if not isinstance(formula, tuple):
        return str(formula)
    operator, left, right = (*formula, None)[:3]
    match operator, style:
        case "*", _:
            return _product(left, right, style)
        case "/", "latex":
            return rf"\frac{{{written(left, style)}}}{{{written(right, style)}}}"
        case "/", _:
            return f"{_bracketed(left, style, 3)}/{_bracketed(right, style, 4)}"
        case "^", "latex":
            return f"{_bracketed(left, style, 5)}^{{{written(right, style)}}}"
        case "^", "phone" if isinstance(right, int):
            return _bracketed(left, style, 5) + str(right).translate(_RAISED)
        case "^", _:
            return f"{_bracketed(left, style, 5)}^{_bracketed(right, style, 5)}"
        case "!", _:
            return f"{_bracketed(left, style, 5)}!"
        case "neg", _:
            return f"-{_bracketed(left, style, 3)}"
        case "abs", "phone" | "latex":
            return f"|{written(left, style)}|" if style == "phone" else rf"\left|{written(left, style)}\right|"
        case "sqrt", "phone" | "latex":
            return f"√({written(left, style)})" if style == "phone" else rf"\sqrt{{{written(left, style)}}}"
        case "exp", "phone" | "latex":
            return f"e^({written(left, style)})" if style == "phone" else f"e^{{{written(left, style)}}}"
        case _ if right is None:
            return ("\\" if style == "latex" else "") + f"{operator}({written(left, style)})"
    sign, binds = _SIGNS[style].get(operator, operator), _BINDS[operator]
    return f"{_bracketed(left, style, binds)} {sign} {_bracketed(right, style, binds + (binds == 2))}"
