"""Keys that are provably wrong, and the questions that are left alone."""

from random import Random

import pytest

from tutor_actors.marking import keys
from tutor_actors.marking.solving.checking import check_key
from tutor_actors.model.questions import Question
from tutor_actors.refusals import Refused


def table(text):
    return [[cell.strip() for cell in line.split("   ") if cell.strip()] for line in text.strip().splitlines()]


def gets(text, key, check=None, **terms):
    """What the server says that it gets, if it refuses the key."""
    try:
        question = keys.checked(Question(text.replace("⏎", "\n"), check or "number", 0, key, **terms))
    except Refused:
        assert not check
        return gets(text, key, "math", **terms)
    try:
        check_key(question)
    except Refused as refused:
        return ": ".join(refused.facts[name] for name in ("at", "got") if name in refused.facts)
    return None


# The question, a right key, a wrong one, and what the server gets.
PLAIN = table(r"""
What is 17 × 23?   391   381   391
17 x 23 = ?   391   381   391
Calculate $\frac{1}{2} + \frac{1}{3}$. Give your answer as a fraction in lowest terms.   5/6   2/5   5/6
Work out 1/2 ÷ 3/4 (e.g. 5/7)   2/3   3/8   2/3
Work out 1 1/2 ÷ 3/4   2   1/8   2
What is 100 ÷ 5 ÷ 2?   10   40   10
**Quick check:** what is **−3²**?   -9   9   -9
What is 15% of 80?   12   15   12
What is 12 divided by 4? Answer with just the number.   3   4   3
What is 1,250 + 750?   2000   2100   2000
What is 2/3?   0.667   0.7667   2/3
What is 0.2 × 0.3?   0.06   0.1   0.06
Evaluate 5!   120   25   120
Evaluate \(\sqrt{2} \cdot \sqrt{3}\)   2.45   sqrt(5)   2.449489743…
Evaluate sin(30°)   1/2   1   1/2
Evaluate $\log_2 32$.   5   16   5
Evaluate 2x^2 + 1 when x = -3.   19   -17   19
Let f(x) = 3x - 1. What is f(4)?   11   12   11
Combien font 3,5 + 1,25 ?   4,75   4.6   4.75
Combien font 7 fois 8 ?   56   54   56
Calcule : 12 : 4   3   4   3
Calculer $A = 1{,}5 \times 4$. Donne le résultat sous forme décimale.   6   60   6
Expand (x+3)^2   x^2+6x+9   x^2+9   x^2 + 6x + 9
What is (a+b)²?   a^2+2ab+b^2   a^2+b^2   a^2 + 2ab + b^2
Développer et réduire : A = (2x − 1)(x + 4)   A = 2x^2+7x-4   A = 2x^2+9x-4   2x^2 + 7x - 4
Factorise 2x² − 8 fully.   2(x-2)(x+2)   2(x-2)^2   2(x + 2)(x - 2)
Factorisez l'expression 6x^2 + x - 2.   (2x-1)(3x+2)   (2x+1)(3x-2)   (3x + 2)(2x - 1)
Factor x^2 - y^2   (x-y)(x+y)   (x-y)^2   x = 2, y = 3: -5 ≠ 1
Factorise 60   2^2*3*5   2*3*5   60 ≠ 30
Simplify (x^2-9)/(x-3)   x+3, x ≠ 3   x-3   x + 3
Simplify 1/x + 1/(x+1)   (2x+1)/(x(x+1))   2/(2x+1)   (2x + 1)/(x^2 + x)
Simplifie 18/24.   3/4   2/3   3/4
Simplify (1+i)^2   2i   2   2*i
Differentiate x^3 sin(x).   3x^2 sin x + x^3 cos x   3x^2 cos x   3x^2*sin(x) + x^3*cos(x)
f(x) = 3x² + 2x, find f'(x)   f'(x) = 6x+2   6x   6x + 2
Soit f(x) = e^{2x}. Calcule f′(x).   2e^(2x)   e^(2x)   2*e^(2x)
Dérive ln(x^2+1)   2x/(x^2+1)   1/(x^2+1)   (2x)/(x^2 + 1)
If f(x) = x^3, find f'(2).   12   8   12
What is $\frac{d}{dx}(x^4)$?   4x^3   x^3   4x^3
Solve 2x+3=11   x=4   x=5   x = 4
Solve for t:⏎$$5t - 2 = 13$$   3   2   t = 3
Solve x^2 = 9.   x = ±3   3   x = -3, x = 3
Solve x^2 - 5x = 0   0, 5   0, -5   x = 0, x = 5
Solve x^2 = 2   x = 1.41 or x = -1.41   x = ±2   x = -1.414213562…, x = 1.414213562…
Solve x/(x-2) = 2/(x-2)   no solution   x=2   ∅
Solve |x - 1| = 3   -2, 4   none   x = -2, x = 4
Solve 2^x = 32   5   16   x = 5
Solve sqrt(x+2) = x   2   x = 2 or x = -1   x = -1: 1 ≠ -1
Résous dans ℝ l’équation 0,5x + 1 = 3.   S = {4}   S = {2}   x = 4
Solve -2x + 1 > 7   x < -3   x > -3   x < -3
Résoudre l'inéquation x² ≥ 4   x <= -2 or x >= 2   x >= 2   x ∈ (-∞, -2] ∪ [2, ∞)
Solve the system:⏎x + y = 5⏎x - y = 1   x=3, y=2   (2, 3)   x = 3, y = 2
""")

# A question, and a right key that a plain reading would not give.
LEFT_ALONE = table(r"""
What is 17 ÷ 5? Round to the nearest whole number.   3
What is 17 ÷ 5? Answer with a whole number.   3
What is 17 ÷ 5? (e.g. 4)   3
Estimate 49 × 21.   1000
What is 101 + 11 in binary?   1000
What is 0101 + 0011?   1000
What is 17 × 3 mod 5?   1
In Python, what is 7 // 2?   3
What is `2 ^ 3`?   1
What is 2 m + 30 cm?   230
What is 2:45 + 0:30?   195
Working from left to right, what is 2 + 3 × 4?   20
What is 6 ÷ 2(1+2)?   1
What is 2^3^2?   64
What is 3 plus 4 times 2?   14
Calculate 3 + 4!   7
Calculate 3+4⏎- 7⏎- 8   7
Calculate 3 + 4 (2)   7
What is 1984?   1949
1914-1918   4
x^2   2x
What is sin(30)?   0.5
Evaluate sin(x) when x = 30   0.5
What is log(8)?   3
Evaluate $\log_28\sqrt{2}$.   7/2
Multiply $\frac{2}{3}$ by $\frac{4}{7}$.   8/21
Combien font 1.250 + 750 ?   2000
Calculate 2x + 3   7
Simplify (a) 2x + 3x   5x
Simplify x + xy   x
Simplify sqrt(x^2)   x
Simplify 6x^2 ÷ 2x   3x
Simplify (x^2-9)/(x+3) ÷ (x-3)/(x+1)   x+1
Simplify 2^2x * 2   2^(2x+1)
Expand (1+j)^2   2j
Expand 1/(1-x)   1+x+x^2
Expand (x+3)^2. What is the coefficient of x?   6
Tom expands (x+3)^2 wrongly. What does he get?   x^2+9
Factor 12   3
Derive x^2 + 2x + 1   (x+1)^2
Differentiate x^3 twice.   6x
Differentiate y^2 with respect to x   0
Differentiate sin x/2   cos(x/2)/2
Solve 2x+3=11. Give 3x.   12
Solve x^2 = 9 for x > 0.   3
Solve x^2 = 9. Give only the positive root.   3
Solve x^2 = 9. Answer with one number.   3
Find x if x^2 = 9.   3
Solve πr^2 = 9π   3
Résous x² = 9 dans ℕ.   3
Solve x^2 + 1 = 0   ±i
Solve sin x = 1/2   30
Solve 2(x+1) = 2x+2   all real numbers
Solve |x| = x   x >= 0
Solve 1/2x = 4   8
Solve 2x + y = 7 for x   (7-y)/2
Solve 3x > 1   x > 0.33
What is 9^9^9^9 + 1?   1
What is 1/0?   0
What is 0.1 + 0.2?   0.30000000000000004
Calculate π × 7^2   153.86
What is 6×10^8 / 2×10^4?   30000
What is √9+16?   5
What is [7/2]?   3
What is 2 5/4 + 1?   4.25
Simplify 3a x 2b   6ab
Simplify 1 h + 30 s   3630s
Simplify sin(90 - x)   cos x
Simplify sin(nπ)   0
What is d/dx (x^2) + (x)?   3x
Solve x^2 > 4   x < -2 and x > 2
Solve 2x > 4   (2, ∞) = (4/2, ∞)
""")


@pytest.mark.parametrize(("text", "right", "wrong", "got"), PLAIN)
def test_a_wrong_key_is_refused_with_what_the_server_gets(text, right, wrong, got):
    assert (gets(text, right), gets(text, wrong)) == (None, got)


@pytest.mark.parametrize(("text", "key"), LEFT_ALONE)
def test_a_question_that_is_not_plain_is_left_alone(text, key):
    assert gets(text, key) is None


def test_a_tolerance_or_a_unit_is_a_further_condition():
    assert gets("What is 49 × 21?", "1000") == "1029"
    assert gets("What is 49 × 21?", "1000", tolerance=50) is gets("What is 49 × 21?", "1.029", unit="km") is None


def test_a_text_key_is_checked_if_it_is_a_plain_number():
    found = [
        gets("What is 6 × 7?", key, "text", also=("forty-two",)) for key in ("42", "48", "quarante-deux", "4 tens")
    ]
    assert found == [None, "42", None, None]
    assert gets("Solve x^2 - 5x = 0", "0,5", "text") is None


def test_a_choice_may_give_one_solution_unless_another_option_gives_all():
    assert gets("What is 6 × 7?", "48", "choice", options=("A) 42", "B) 48")) == "42"
    assert gets("What is 6 × 7?", "None of these", "choice", options=("40", "None of these")) is None
    assert gets("Solve x^2 = 9", "3", "choice", options=("3", "9")) is None
    assert gets("Solve x^2 = 9", "3", "choice", options=("3", "3 or -3")) == "x = -3, x = 3"


def test_each_of_also_is_checked():
    assert gets("Expand 2(x+1)", "2x+2", also=("2+2x", "2x+1")) == "2x + 2"
    assert gets("Solve x^2 = 9", "3", "math", also=("-3",)) is None


def test_no_mangled_question_or_key_causes_an_internal_error():
    random, refused = Random(1), 0
    pieces = [*"0123456789xye+-*/^=()|!,.<√π", " ", "^99", "sin ", "ln", "\\frac", "1/0", "∞", "±"]
    for _ in range(1_500):
        text, key = (list(each) for each in random.choice(PLAIN)[:3:2])
        for each in random.choices((text, key), k=2):
            at = random.randint(len(each) // 2, len(each))
            each[at : at + random.randrange(2)] = random.choice(pieces)
        try:
            check_key(keys.checked(Question("".join(text), "math", 0, "".join(key))))
        except Refused as refusal:
            refused += refusal.code.startswith("wrong_key")
    assert refused > 100
