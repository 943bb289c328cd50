"""Keys, questions and answers that nobody means: scraps, damaged formulas, and the dearest that can be built."""

from collections.abc import Iterator
from random import Random

from bench.marking.pairs import pairs
from tutor_actors.model.questions import Question

_COMMANDS = r"\frac \sqrt \sqrt[ \text{ \left( \right) \{ \} \( \overline{ \binom \begin{pmatrix} \end{pmatrix} \\"
_WORDS = "sin tan ln log_ asin abs floor max gcd root 99 999 0.5 1e99 1e-999 1,000 10^ ... ``` km °C /s e.g."
_NOTATION = "\\over |\\choose |f(x)=|AB=|, x≠1| for |it's |🙂|—|1h30|\u0305|+C|<T<|::"
SCRAPS = [
    *"0129xyneiCRkf+-±∓*/^_!%°()[]{}|,;:=<>≤≠∈∪∩∖√π∞∅ℝ.'\"`$€\\ \n\t²⁻₂½٣٫，İß\u200b\u0301好…≈~&⟨⟩⌊⌋ﷺ",
    *_COMMANDS.split(),
    *_WORDS.split(),
    *(" or ", " and ", "x=", "x>", "^x", "(x+1)", "(x-y)", "|x|", ", k∈Z", "3000!", "^-", "answer like ", " 000"),
    *_NOTATION.split("|"),
]
_HEAVY = (
    "sin(x+{n})+",
    "tan({n}x)^y*",
    "|x-{n}|+",
    "||x|-{n}|*",
    "(x-{n})",
    "(x+y+{n})^3/",
    "x^{n}-",
    "{n}999!+",
    "(n+29{n}0)!/",
    "binom(29{n}9,14{n}0)+",
    "{n}^{n}^{n}+",
    "x={n} or ",
    "x^3>{n}x+1 or ",
    "√{n},",
    "({n},x),",
    "ln(x+{n})^π+",
    "(i+{n})^x+",
    "asin(i x+{n})+",
    "{n}.123456789^99+",
    "1/(x^2-{n}π)+",
    "x^2+y^2>{n} and ",
    "atan({n}^99x)+",
    "cosh({n}^6)+",
)
_TASKS = ("Simplify", "Expand", "Factorise", "Integrate", "How many")
_FORMS = (None, None, "lowest_terms", "decimal", "scientific", "expanded", "factored")
_KEYS = {"number": ["5", "3/4", "42%", "0"], "text": ["a, b. c" * 70, "ß'x"], "code": ["f('a')\n  b" * 45, "ls -l"]}


def _scraps(rng: Random) -> str:
    text = "".join(rng.choices(SCRAPS, k=rng.choice([1, 2, 3, 5, 8, 20])))
    return text * rng.choice([1, 1, 1, 1, 5, 30, 120, 4_096])


def _damaged(text: str, rng: Random) -> str:
    at = rng.randrange(len(text) + 1)
    return text[:at] + rng.choice(SCRAPS) + text[at + rng.randint(0, 2) :]


def _heavy(rng: Random) -> list[str]:
    """Two that are much alike, so that no early difference saves the work."""
    term, tail = rng.choice(_HEAVY), rng.choice(["x", "x", "1", "x>0", "x=y", "x=1"])
    terms = [term.format(n=1 + n % 9) for n in range(rng.choice([1, 2, 3, 5, 9, 20]))]
    return ["".join(terms) + tail, "".join(rng.sample(terms, len(terms))).replace("x", "(2x-x)") + tail]


def cases(seed: int, count: int) -> Iterator[tuple[Question, str]]:
    """A drill as a model drafts it, and an answer, within the tools' limits on length."""
    rng = Random(seed)
    for pair in pairs(seed, count):
        check = rng.choice(["math"] * 6 + ["number", "number", "text", "code", "choice"])
        key, answer = rng.choice(
            [
                [pair.key_text, _damaged(pair.answer_text, rng)],
                [_damaged(pair.key_text, rng)] * 2,
                [rng.choice(_KEYS.get(check, [pair.key_text])), _scraps(rng)],
                [rng.choice(_KEYS.get(check, [pair.key_text])), _damaged("5 km", rng)],
                [_scraps(rng), _scraps(rng)],
                _heavy(rng),
            ]
        )
        key, others = key[:500], tuple(f"{n}{_scraps(rng)}"[:500] for n in range(5))
        terms = {
            "math": {"form": rng.choice(_FORMS)},
            "number": {"form": rng.choice(_FORMS[:5]), "unit": rng.choice(["", "", "m", "°C", _scraps(rng)[:50]])},
            "text": {"exact": rng.random() < 0.5, "also": others},
            "code": {"also": others},
            "choice": {"options": (key, *others)},
        }[check]
        question = rng.choice(["?", f"{rng.choice(_TASKS)} {answer}", f"Solve {key} (e.g. {answer})", _scraps(rng)])
        yield Question(question[:4_096], check, 0, key, **terms), answer[:4_096]
