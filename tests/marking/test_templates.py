from contextlib import suppress
from fractions import Fraction

import pytest

from bench.marking import fuzz
from bench.marking.pairs import pairs
from tests.support.marking import cause, fault, frozen, said
from tutor_actors.marking.templates import worked_out
from tutor_actors.refusals import Refused


@pytest.mark.parametrize(
    ("expression", "values", "key"),
    [
        ("ab", {"a": 3, "b": 4}, "12"),
        ("{a} - {b}^2", {"a": 1, "b": -3}, "-8"),
        ("\\frac{a}{b}", {"a": 6, "b": -8}, "-3/4"),
        ("price * (1 + rate/100)", {"price": 19.9, "rate": 10}, "21.89"),
        ("a + b", {"a": 0.1, "b": 0.2}, "0.3"),
        ("a/3", {"a": 0.5}, "1/6"),
        ("2n1 + e", {"n1": Fraction(1, 4), "e": 1}, "3/2"),
        ("sqrt(a^2 + b^2)", {"a": 3, "b": 4}, "5"),
        ("sin(a°)", {"a": 30}, "1/2"),
        ("n!/gcd(n, 6)", {"n": 4}, "12"),
    ],
)
def test_a_number_is_exact_and_suits_both_checks(expression, values, key):
    assert worked_out(expression, values) == key
    assert {said(frozen(check, key), key) for check in ("number", "math")} == {"right"}


@pytest.mark.parametrize(
    ("expression", "values", "key"),
    [
        ("ax + ab", {"a": 3, "b": 4}, "3x + 12"),
        ("x^2 + (a+b)x + ab", {"a": 2, "b": -3}, "x^2 - x - 6"),
        ("x^2 + (a+b)x + ab", {"a": 2, "b": -2}, "x^2 - 4"),
        ("(x - a)(x - b)", {"a": 2, "b": -3}, "(x - 2)(x + 3)"),
        ("a n x^(n-1)", {"a": 5, "n": 2}, "10x"),
        ("a cos ax", {"a": 3}, "3cos(3x)"),
        ("x = -a or x = b/2", {"a": 1, "b": 3}, "x = -1 or x = 3/2"),
        ("πr^2", {"r": 3}, "9π"),
        ("sqrt(a)", {"a": 2}, "sqrt(2)"),
        ("(a, 2a]", {"a": 2}, "(2, 4]"),
        ("(100a/b)%", {"a": 1, "b": 4}, "25%"),
    ],
)
def test_what_is_no_fraction_stays_a_formula(expression, values, key):
    assert worked_out(expression, values) == key


@pytest.mark.parametrize(
    ("expression", "value", "why"),
    [
        ("1/(a-2)", 2, "key_undefined"),
        ("a", float("inf"), "key_undefined"),
        ("a +", 1, "key_unreadable"),
        ("a * total", 1, "key_unreadable"),
        ("a^a^a^a", 9, "key_too_large"),
        ("a!", 99_999, "key_too_large"),
        ("a", 10**200, "key_too_large"),
    ],
)
def test_a_key_that_cannot_be_had_is_refused(expression, value, why):
    with pytest.raises(Refused) as refusal:
        worked_out(expression, {"a": value})
    assert cause(refusal.value) == why


def test_writing_a_formula_out_keeps_its_meaning():
    for pair in pairs(3, 300):
        if not fault("math", pair.key_text):
            assert said(frozen("math", worked_out(pair.key_text, {})), pair.key_text) == "right", pair.key_text


def test_no_expression_causes_an_internal_error():
    for drill, _ in fuzz.cases(3, 500):
        with suppress(Refused):
            worked_out(drill.key, {"x": -2, "n": 0.5})
