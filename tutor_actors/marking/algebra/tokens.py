"""Splitting a formula into the grammar's tokens: `2sinx` becomes `2 #sin @x`.

Letters that are run together are a product, but for the names of functions and constants. An answer is read knowing
its key's variables, which tells `asin x` from `a sin x`, and a product from a word.
"""

import re
from collections.abc import Iterator

from tutor_actors.marking import latex
from tutor_actors.marking.algebra import labels
from tutor_actors.marking.algebra.work import TooMuchWork
from tutor_actors.marking.verdicts import ask_again

MAX_TOKENS = 200
MAX_DIGITS = 100

_TRIGONOMETRY = ("sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "coth", "sech", "csch")
_OTHERS = ("ln", "log", "lg", "exp", "abs", "floor", "ceil", "sign", "min", "max", "gcd", "lcm", "binom", "root")
_ALIASES = {"sen": "sin", "tg": "tan", "ctg": "cot", "cotg": "cot", "cotan": "cot", "cosec": "csc", "sgn": "sign"}
_ALIASES |= {"arctg": "atan", "ceiling": "ceil", "binomial": "binom", "ncr": "binom", "factorial": "factorial"}
_ALIASES |= {"cosech": "csch", "signum": "sign", "arcsen": "asin", "senh": "sinh", "tgh": "tanh"}
INVERSES = {name: f"a{name}" for name in _TRIGONOMETRY[:9]}
_FUNCTIONS = (
    {name: name for name in (*_TRIGONOMETRY, *_OTHERS)}
    | {prefix + name: inverse for name, inverse in INVERSES.items() for prefix in ("a", "ar", "arc")}
    | _ALIASES
)
_NAMES = (
    {name: f"#{function}" for name, function in _FUNCTIONS.items()}
    | {name: f"@{letter}" for name, letter in latex.GREEK.items() if len(name) > 3 or name in ("mu", "phi", "rho")}
    | dict.fromkeys(("infinity", "infty", "inf", "oo"), "∞")
    | dict.fromkeys(("sqrt", "raiz", "racine", "wurzel"), "√")
    | {"pi": "π"}
)
NAME = re.compile("|".join(sorted(_NAMES, key=len, reverse=True)), re.IGNORECASE | re.ASCII)
_SHORT_WORDS = ("is", "it", "so", "if", "in", "of", "to", "no", "ok", "um", "es", "est", "ist", "the", "yes", "see")
_COMMANDS = {"\\frac": "frac", "\\binom": "binom", "\\sqrt[": "√["}
_LETTERS = "A-Za-zΑ-ορ-ω"
_TOKEN = re.compile(
    r"(?P<mixed>(?<![\^/._√\d])\d+ \d+/\d+(?![\d.^]))"
    r"|(?P<number>(?:[1-9]\d{0,2}(?: \d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+)(?P<exponent>[eE][-+]?\d{1,3}(?![\d.]))?"
    rf"|(?P<label>{labels.LABEL})"
    r"|(?P<command>\\frac|\\binom|\\sqrt ?\[)"
    rf"|(?P<letters>\\?[{_LETTERS}]+)"
    r"|(?P<sign>!!|\S)"
)
_INDEX = re.compile(r"_(?:\{ ?([\w+-]+) ?\}|\(([\w+-]+)\)|(\d+|\w))|(\d+)")
_SIGNS = frozenset("+-±∓*/^_!%°()[]{}⟨⟩⌊⌋⌈⌉|,;:=<>≤≥≠∈∪∩∖∨∧⊢√π∞∅ℝ") | {"!!"}
_OPENING, _CLOSING = ("(", "[", "{", "⟨", "⌊", "⌈", "√["), (")", "]", "}", "⟩", "⌋", "⌉")
_ENDS_OPERAND = (*_CLOSING, "|>", "!", "!!", "%", "°", "π", "e", "i", "∞")


def _is_a_word(run: str, letters: str, known: frozenset[str] | None) -> bool:
    """`letters` are those in no name. A key's `mgh` is a product, and so is an answer's if the key has them."""
    if known is not None:
        strange = set(letters) - {name[0] for name in known} - {"e", "i"}
        return (len(run) > 2 and len(strange) > 1) or (bool(strange) and run.lower() in _SHORT_WORDS)
    has_vowel = not set(letters).isdisjoint("aeiou")
    is_long = len(letters) > 3 and has_vowel and letters[1:].islower() and list(letters) != sorted(letters)
    return is_long or letters.lower() in ("the", "is", "for", "yes", "no", "not", "all", "if", "of")


def _spelled(run: str, known: frozenset[str] | None) -> Iterator[str]:
    if run[0] == "\\":
        if run[1:] not in _NAMES:
            raise ask_again("unreadable")
        yield _NAMES[run[1:]]
        return
    if known and (indexed := f"{run[0]}_{run[1:]}") in known:
        yield f"@{indexed}"
        return
    at, loose = 0, ""
    while at < len(run):
        name = NAME.match(run, at)
        if name and known and (set(name[0]) <= known or (run[at] in known and name[0][1:] in INVERSES)):
            name = None
        loose += "" if name else run[at]
        yield _NAMES[name[0].lower()] if name else run[at] if run[at] in "ei" else f"@{run[at]}"
        at = name.end() if name else at + 1
    if _is_a_word(run, loose, known):
        raise ask_again("words")


def _indexed(name: str, text: str, at: int, known: frozenset[str] | None) -> tuple[str, int]:
    """The variable with any index and primes, and where they end."""
    if index := _INDEX.match(text, at):
        name, at = f"{name}_{index[index.lastindex or 0]}", index.end()
        if index[4] and known is not None and name[1:] not in known and not text[at:].lstrip().startswith("="):
            raise ask_again("digit_after_letter")
    primes = len(text) - at - len(text[at:].lstrip("'"))
    return name + "'" * primes, at + primes


def _scanned(text: str, known: frozenset[str] | None) -> Iterator[str]:
    at = 0
    while match := _TOKEN.search(text, at):
        at = match.end()
        if len(match[0]) > MAX_DIGITS:
            raise TooMuchWork
        if match["mixed"]:
            yield from ("mixed", *re.split("[ /]", match[0]))
        elif match["number"]:
            yield match[0].replace(" ", "").lower()
        elif match["label"]:
            yield f"@{labels.name(match[0])}"
        elif match["command"]:
            yield _COMMANDS[match[0].replace(" ", "")]
        elif match["letters"]:
            *firsts, last = _spelled(match[0], known)
            if last[0] == "@" or (last in "ei" and text[at : at + 1] == "_"):
                last, at = _indexed(f"@{last.removeprefix('@')}", text, at, known)
            yield from (*firsts, "#f" if match[0] == "f" and last == "@f" and text[at : at + 1] == "(" else last)
        elif match[0] in _SIGNS:
            yield match[0]
        else:
            raise ask_again("words" if match[0].isalpha() else "unreadable")


def _is_number(token: str) -> bool:
    return token[0] in "0123456789."


def tokens(text: str, known: frozenset[str] | None) -> list[str]:
    """`known` is `None` for a key. A bar closes if it can, so `|a|b|c|` has b outside."""
    found: list[str] = []
    open_brackets: list[str] = []
    for token in _scanned(text, known):
        last = found[-1] if found else "("
        if token == "|":
            closes = open_brackets[-1:] == ["<|"] and (last in _ENDS_OPERAND or last[0] == "@" or _is_number(last))
            token = "|>" if closes else "<|"
        if token in (*_OPENING, "<|"):
            open_brackets.append(token)
        elif token in (*_CLOSING, "|>"):
            del open_brackets[-1:]
        elif _is_number(token) and _is_number(last) and not {"^", "_", "mixed", "frac"} & set(found[-3:]):
            raise ask_again("unreadable")
        elif token == "^" and last == "e" and len(found) > 1 and found[-2][0] == "@":
            found.insert(-1, "*")  # `cos x e^x` ends the cosine at x
        found.append(token)
        if len(found) > MAX_TOKENS:
            raise TooMuchWork
    return found
