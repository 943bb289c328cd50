"""SymPy's verdict on a pair. It is given the formulas themselves, and so shares no parser with the server."""

import operator
from random import Random

import sympy

from bench.marking.formulas import RELATIONS, Formula
from bench.marking.pairs import Pair

_OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "neg": operator.neg,
    "!": sympy.factorial,
    "abs": sympy.Abs,
    "ln": sympy.log,
    "=": operator.sub,
    **{name: getattr(sympy, name) for name in ("sin", "cos", "tan", "exp", "sqrt")},
}
_SIGNS = {"<": sympy.Lt, "≤": sympy.Le, ">": sympy.Gt, "≥": sympy.Ge}
X = sympy.Symbol("x", real=True)
POINTS = 40


def _expression(formula: Formula) -> sympy.Expr:
    """An equation is its left side less its right."""
    if isinstance(formula, tuple):
        return _OPERATORS[formula[0]](*map(_expression, formula[1:]))
    return sympy.Integer(formula) if isinstance(formula, int) else sympy.Symbol(formula, real=True)


def _solution_set(formula: Formula) -> sympy.Set:
    sign, left, right = formula
    if sign not in RELATIONS:
        return (sympy.Union if sign == "or" else sympy.Intersection)(_solution_set(left), _solution_set(right))
    side = _expression(("-", left, right))
    if sign == "=":
        return sympy.FiniteSet(*map(sympy.expand, sympy.roots(side, X)))
    found = sympy.solveset(_SIGNS[sign](side, 0), X, sympy.Reals)
    poles = [root for below in _denominators(formula) for root in sympy.solve(_expression(below), X)]
    return found - sympy.FiniteSet(*poles)


def _denominators(formula: Formula) -> list[Formula]:
    if not isinstance(formula, tuple):
        return []
    return [*formula[2:3] * (formula[0] == "/"), *(below for part in formula[1:] for below in _denominators(part))]


def _same_values(key: sympy.Expr, answer: sympy.Expr, *, whole: bool) -> bool | None:
    """By algebra where that decides it, and otherwise to 40 digits wherever both are real."""
    letters = sorted(key.free_symbols | answer.free_symbols, key=str)
    if key == answer or (letters and key.is_rational_function(*letters) and answer.is_rational_function(*letters)):
        difference = sympy.cancel(key - answer)
        if difference == 0 or not difference.atoms(sympy.Function, sympy.NumberSymbol):
            return difference == 0
    rng, agreed, compared = Random(0), 0, 0
    for turn in range(POINTS):
        size = (1, 4, 12, 40)[turn % 4]
        point = {each: turn % 12 if whole else sympy.Rational(rng.randint(-997, 997) * size, 991) for each in letters}
        ours, theirs = (each.xreplace({k: sympy.S(v) for k, v in point.items()}).evalf(60) for each in (key, answer))
        compared += bool(ours.is_real)
        if ours.is_real and theirs.is_real:
            if abs(ours - theirs) > 1e-40 * (abs(ours) + abs(theirs)) + 1e-100:
                return False
            agreed += 1
    return agreed > 0 if compared else None


def same(pair: Pair) -> bool | None:
    """`None` if the key has no value, or is an equation that says nothing."""
    if pair.kind in ("inequalities", "solutions"):
        return _solution_set(pair.key) == _solution_set(pair.answer)
    key, answer = _expression(pair.key), _expression(pair.answer)
    if key.has(sympy.zoo, sympy.nan, sympy.I):
        return None
    if answer.has(sympy.zoo, sympy.nan):
        return False
    if pair.kind != "equations":
        return _same_values(key, answer, whole=pair.kind == "whole numbers")
    ours, theirs = (sympy.numer(sympy.cancel(each)) for each in (key, answer))
    return theirs != 0 and sympy.cancel(ours / theirs).is_number if ours.free_symbols else None
