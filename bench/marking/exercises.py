"""School exercises in English and French, each with a key that SymPy has found right or wrong."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

import sympy
from sympy.parsing.sympy_parser import convert_xor, implicit_multiplication, parse_expr, standard_transformations

from tutor_actors.model.questions import Question

X, Y = sympy.symbols("x y", real=True)
WORDINGS = {
    "sum": "What is @?|Calculate @.|Work out @|Evaluate: @|Compute @.|@ = ?|Find the value of @.|What's @?|@ ="
    "|Quick check: what is @?|Without a calculator, work out @.|What does @ equal?|Evaluate the expression @."
    "|Combien font @ ?|Calcule @.|Calculez : @|Que vaut @ ?|Calculer A = @.|Quel est le résultat de @ ?"
    "|Effectue le calcul suivant : @|Let's try another one. What is @?|Simplify @.",
    "expand": "Expand @.|Expand and simplify: @|Multiply out @|Expand the brackets: @|Simplify @"
    "|What is the expanded form of @?|Développe @.|Développer et réduire : @|Développez l'expression A = @."
    "|Développe puis réduis l'expression suivante : @|Write @ without brackets.",
    "factorise": "Factorise @.|Factor @|Factorize fully: @|Factor the quadratic @ completely.|Fully factorise @"
    "|Factorise l'expression @.|Factoriser : @|Factorisez B(x) = @.|Write @ as a product of factors.",
    "simplify": "Simplify @.|Simplify fully: @|Simplify the expression @|Simplifie @.|Simplifier l'expression : @"
    "|Réduis @.|Simplify the following:\n@",
    "differentiate": "Differentiate @.|Differentiate @ with respect to x.|What is the derivative of @?"
    "|Find the derivative of f(x) = @.|f(x) = @, find f'(x)|If f(x) = @, what is f'(x)?|Given y = @, find dy/dx."
    "|Let f(x) = @. Compute f'(x).|Dérive f(x) = @.|Quelle est la dérivée de @ ?|Soit f(x) = @. Calcule f'(x)."
    "|Calculer la dérivée de la fonction f(x) = @.",
    "solve": "Solve @.|Solve for x: @|Solve the equation @|Solve @ for x.|Find all solutions of @.|Résous @."
    "|Résoudre dans ℝ l'équation @.|Résolvez l'équation suivante : @|Find x if @.|If @, what is x?"
    "|Trouve x tel que @.|For which x does @ hold?",
    "inequality": "Solve @.|Solve the inequality @|Solve for x: @|Résous l'inéquation @.|Résoudre dans ℝ : @",
    "system": "Solve the system: @|Solve the simultaneous equations @.|Résous le système : @",
}
_FRENCH = re.compile("é|Combien|Calcule|Que |Effectue|l'|Factorise[rz]|Simplifie|Trouve")
_CLOSINGS = {
    False: ("Show your working.", "No calculator.", "(2 marks)", "Give your answer in simplest form.", "(e.g. 3/4)"),
    True: ("Sans calculatrice.", "Donne le résultat sous forme simplifiée.", "(par exemple 3/4)", "(2 points)"),
}


@dataclass(frozen=True)
class Exercise:
    kind: str
    question: Question
    is_right: bool


def _parsed(text: str) -> Any:
    steps = (*standard_transformations, convert_xor, implicit_multiplication)
    exact = re.sub(r"\d+\.\d+", r'Rational("\g<0>")', text.replace("÷", "/"))
    return parse_expr(exact, {"x": X, "y": Y, "e": sympy.E}, steps)


def _filled(random: Random, shapes: str) -> str:
    """N is a larger number than n, d is a decimal, and ~ is a sign."""
    draws: dict[str, Callable[[], object]] = {
        "n": lambda: random.randint(2, 9),
        "N": lambda: random.randint(11, 999),
        "d": lambda: random.randint(11, 999) / random.choice((10, 100)),
        "~": lambda: random.choice("+-"),
    }
    return re.sub(r"(?<![a-z])[nNd]|~", lambda blank: str(draws[blank[0]]()), random.choice(shapes.split("|")))


def _dressed(random: Random, formula: str, *, french: bool) -> str:
    formula = re.sub(r"\((\d+/\d+)\)(?= ÷)|(?<=÷ )\((\d+/\d+)\)", r"\1\2", formula)
    formula = formula.replace(".", ",") if french else formula
    match random.randrange(5):
        case 0:
            raised = re.sub(r"\^(\d)(?!\d)", lambda power: "⁰¹²³⁴⁵⁶⁷⁸⁹"[int(power[1])], formula)
            return raised.replace("*", "×").replace("-", "−").replace("sqrt", "√").replace("<=", "≤")
        case 1 | 2:
            formula = re.sub(r"(\d+)/(\d+)", r"\\frac{\1}{\2}", formula)
            formula = re.sub(r"\(([^()]+)\)/\(([^()]+)\)", r"\\dfrac{\1}{\2}", formula)
            formula = re.sub(r"(sqrt|\^)\(([^()]+)\)", r"\1{\2}", formula)
            formula = re.sub("sqrt|sin|cos|ln", r"\\\g<0>", formula).replace("*", r"\times").replace("÷", r"\div")
            return random.choice(("${}$", r"\({}\)")).format(re.sub(r"(?<=\d),(?=\d)", "{,}", formula))
        case 3:
            return re.sub(" ([-+*=]) ", r"\1", formula)
    return formula


def _text(value: Any) -> str:
    return str(value).replace("**", "^").replace("log", "ln")


def _slipped(random: Random, value: Any) -> Any:
    """With one number changed, a term lost, or a sign turned. It may still be equal."""
    numbers = sorted(value.atoms(sympy.Rational))
    if value.is_Add and random.random() < 0.4:
        return value - random.choice((1, 2)) * random.choice(value.args)
    if numbers and random.random() < 0.8:
        old = random.choice(numbers)
        return value.xreplace({old: random.choice((old + 1, old - 1, old + 10, old * 10, -old))})
    return -value


def _expression(random: Random, kind: str, *, slips: bool) -> tuple[str, str, bool]:
    if kind == "sum":
        shapes = (
            "N * N|N ~ N|N ÷ n|n ~ n * N|(N ~ n) * n|n/n ~ n/n|n/n * n/n|(n/n) ÷ (n/n)|d ~ d|d * n|n^n|-n * (n - N)"
        )
        truth = _parsed(formula := _filled(random, shapes + "|n^2 ~ n^3|sqrt(N) * sqrt(n)|(-n)^2 - N|N - n * (n ~ n)"))
    elif kind == "expand":
        formula = _filled(random, "(x ~ n)^2|(nx ~ n)(x ~ n)|n(x ~ n) - n(x ~ n)|(x ~ n)^3|(nx ~ ny)^2|nx(x^2 ~ n)")
        truth = sympy.expand(_parsed(formula))
    elif kind == "factorise":
        truth = sympy.factor(_parsed(_filled(random, "(x ~ n)(x ~ n)|(nx ~ n)(x ~ n)|nx(x ~ n)|(x ~ ny)(x ~ y)")))
        formula = _text(sympy.expand(truth)).replace("*", "")
    elif kind == "simplify":
        shapes = (
            "nx ~ ny ~ nx ~ n|(Nx^n)/(nx^2)|(x^2 - 9)/(nx + 6)|x^n * x^n|(nx^2)^3|sqrt(N)|N/N|n/(x + 1) ~ n/(x - n)"
        )
        truth = sympy.simplify(_parsed(formula := _filled(random, shapes)))
    else:
        shapes = "nx^n ~ nx ~ n|(nx ~ n)^n|x^n sin(x)|e^(nx)|ln(nx + n)|(x ~ n)/(x^2 + n)|sqrt(nx + n)|cos(nx^2)|x e^x"
        truth = sympy.diff(_parsed(formula := _filled(random, shapes)), X)
    key = _slipped(random, truth) if slips else truth
    is_decimal = "." in formula and key.is_Rational
    text = f"{float(key):.6f}".rstrip("0").rstrip(".") if is_decimal else _text(key)
    return formula, text, bool(key.equals(truth))


def _solved(random: Random, kind: str, *, slips: bool) -> tuple[str, str, bool]:
    if kind == "system":
        formula = _filled(random, "nx + ny = N, x - ny = n|y = nx + n, x + y = N")
        found = sympy.solve([sympy.Eq(*map(_parsed, each.split("="))) for each in formula.split(",")], (X, Y))
        x = _slipped(random, found[X]) if slips else found[X]
        return formula, random.choice(("x = {}, y = {}", "({}, {})")).format(x, found[Y]), x == found[X]
    if kind == "inequality":
        formula = _filled(random, "nx ~ n > N|n - nx <= N|n(x ~ n) < Nx|-nx >= N")
        truth = sympy.solveset(_parsed(formula), X, sympy.S.Reals)
        (end,) = truth.boundary
        sign = ("<" if truth.inf != end else ">") + ("=" if end in truth else "")
        if slips:
            sign, end = random.choice(((random.choice(("<", ">", "<=", ">=")), end), (sign, _slipped(random, end))))
        return formula, f"x {sign} {end}", sympy.Rel(X, end, sign).as_set() == truth
    shapes = "nx ~ n = N|n(x ~ n) = Nx ~ n|x^2 = N|(x ~ n)(nx ~ n) = 0|x^2 ~ nx - n = 0|n/(x ~ n) = n|dx ~ n = d"
    formula = _filled(random, shapes + "|sqrt(x ~ n) = n|x/n ~ n = n")
    roots = sorted(sympy.solve(sympy.Eq(*map(_parsed, formula.split("="))), X))
    given = [_slipped(random, roots[0]), *roots[1:]] if slips else roots
    lead, between = random.choice((("x = ", " or "), ("x=", ", "), ("", ", ")))
    is_right = all(ours.equals(theirs) for ours, theirs in zip(given, roots, strict=True))
    return formula, between.join(lead + _text(each) for each in given), is_right


def _question(random: Random, text: str, key: str) -> Question:
    checks = ["math", "math", "choice", *(["number"] * 3 + ["text"] if re.fullmatch(r"-?[\d./]+", key) else [])]
    check: Any = random.choice(checks)
    return Question(text, check, 0, key, options=(key, "123456", "None of these") if check == "choice" else ())


def plain(seed: int, count: int) -> Iterator[Exercise]:
    """About half have a wrong key."""
    random = Random(seed)
    for kind in random.choices(list(WORDINGS), (6, 2, 2, 2, 3, 3, 1, 1), k=count):
        make = _solved if kind in ("solve", "inequality", "system") else _expression
        formula, key, is_right = make(random, kind, slips=random.random() < 0.5)
        french = bool(_FRENCH.search(wording := random.choice(WORDINGS[kind].split("|"))))
        text = wording.replace("@", _dressed(random, formula, french=french))
        if text[-1] in ".?" and random.random() < 0.4:
            text += f" {random.choice(_CLOSINGS[french])}"
        yield Exercise(kind, _question(random, text, key), is_right)


def _near_misses(a: int, b: int, c: int) -> list[tuple[str, object]]:
    big, square = a * b * c + 1, f"(x+{a})^2"
    return [
        (f"What is {big} ÷ {c}? Round to the nearest whole number.", round(big / c)),
        (f"Calculate {big} / {c} to 1 decimal place.", f"{big / c:.1f}"),
        (f"Calcule {big} ÷ {c}, arrondi à l'unité.", round(big / c)),
        (f"What is {big} ÷ {c}? Answer with a whole number.", a * b),
        (f"What is {big}/{c}?", f"{big / c:.2f}"),
        (f"Calculate √{big}", f"{big**0.5:.3f}"),
        (f"Estimate {a}9 × {b}1.", (a + 1) * b * 100),
        (f"What is {a}9 × {b}1, roughly?", (a + 1) * b * 100),
        (f"Donne un ordre de grandeur de {a}9 × {b}1.", (a + 1) * b * 100),
        (f"What is {a:b} + {b:b} in binary?", f"{a + b:b}"),
        (f"In base 8, what is {a + 8:o} + {b + 8:o}?", f"{a + b + 16:o}"),
        (f"Calculate {a:04b}₂ + {b:04b}₂", f"{a + b:b}"),
        (f"Combien font {a:b} + {b:b} en base 2 ?", f"{a + b:b}"),
        (f"What is {big} × {a} mod {c}?", big * a % c),
        (f"Compute ${big} + {a} \\pmod{{{c}}}$.", (big + a) % c),
        (f"Calcule {big} × {a} modulo {c}.", big * a % c),
        (f"What is {big} % {c}?", 1),
        (f"What is {big} // {c}?", a * b),
        (f"In C, what is {big} / {c}?", a * b),
        (f"What is `{a} ^ {b}`?", a ^ b),
        (f"Evaluate {a} ^ {b} in Python.", a ^ b),
        (f'What is "{a}" + "{b}"?', f"{a}{b}"),
        (f"What is {big} ÷ {c}? Give the remainder.", 1),
        (f"Calcule {big} ÷ {c} (division euclidienne).", a * b),
        (f"Solve x + {a} = {a + b}. Give 3x.", 3 * b),
        (f"If x + {a} = {a + b}, what is 3x?", 3 * b),
        (f"Solve x^2 = {a * a}. Give only the positive root.", a),
        (f"Solve x^2 = {a * a} for x > 0.", a),
        (f"Solve x^2 = {a * a}, x < 0", -a),
        (f"Résous x² = {a * a} dans ℕ.", a),
        (f"Résoudre dans Z : {c}x = {big}", "∅"),
        (f"Solve x^2 = {a * a}. How many solutions are there?", 2),
        (f"Solve for r: πr² = {a * a}π", a),
        (f"Solve x^2 + {a * a} = 0", f"x = ±{a}i"),
        (f"Solve {c}x > {big}. Give the smallest integer.", a * b + 1),
        (f"What is {a} m + {b} cm?", 100 * a + b),
        (f"Simplify {a} km + {b} m", f"{1000 * a + b}m"),
        (f"Calculate {a}:45 + {b}:30", f"{a + b + 1}:15"),
        (f"What is {a}/{b * 10} as a percentage?", f"{10 * a / b:.2f}"),
        (f"Simplify {a * c}/{b * c}. What is the numerator?", sympy.Rational(a, b).p),
        (f"Sam says {a} × {b} = {a * b + 1}. What is his error?", 1),
        (f"Expand {square}. Which answer shows the commonest mistake?", f"x^2+{a * a}"),
        (f"Expand {square}. What is the coefficient of x?", 2 * a),
        (f"Expand (1+x)^{a + 2} up to the term in x.", f"1+{a + 2}x"),
        (f"Expand 1/(1-{a}x)", f"1+{a}x+{a * a}x^2"),
        (f"Working from left to right, what is {a} + {b} × {c}?", (a + b) * c),
        (f"Calcule {a} + {b} × {c} sans respecter les priorités.", (a + b) * c),
        (f"What is {a * b * c} ÷ {a}({b - 1}+1)?", c),
        (f"What is {a} + {b} × {c}? Give only the first step.", b * c),
        (f"Factorise x^2 + {a + b}x + {a * b}. Give one factor.", f"x+{a}"),
        (f"Differentiate x^{a} twice.", f"{a * (a - 1)}x^{a - 2}"),
        (f"Differentiate x^{a} at x = 1.", a),
        (f"Find the second derivative of x^{a}.", f"{a * (a - 1)}x^{a - 2}"),
        (f"f(x) = x^{a}, find f''(x)", f"{a * (a - 1)}x^{a - 2}"),
        (f"Differentiate {a}x^2 with respect to t.", 0),
        (f"Simplify |x - {a}| where x < {a}.", f"{a}-x"),
        (f"Simplify sqrt({a * a}x^2)", f"{a}x"),
        (f"What is {a * 2}sin(30)?", a),
        (f"What is log({2**a})?", a),
        (f"What is {a},{b}00 + {c}?", 1000 * a + 100 * b + c),
        (f"Combien font {a},{b}00 + {c} ?", f"{a + c}.{b}"),
    ]


def conditioned(seed: int, count: int) -> Iterator[Exercise]:
    """Each looks like a plain one, but its right key is not what a plain reading gives."""
    random = Random(seed)
    for _ in range(count):
        text, key = random.choice(_near_misses(*(random.randint(2, 9) for _ in range(3))))
        yield Exercise("conditioned", _question(random, text, str(key)), is_right=True)
