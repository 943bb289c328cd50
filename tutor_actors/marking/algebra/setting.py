"""What the question around a formula says: the expressions that it sets, and what it assumes of their variables."""

import re
from collections.abc import Iterator
from fractions import Fraction

from tutor_actors.marking import questions
from tutor_actors.marking.algebra import reading
from tutor_actors.marking.algebra.expressions import Bounds
from tutor_actors.marking.algebra.tokens import NAME
from tutor_actors.marking.algebra.tree import Node
from tutor_actors.marking.algebra.work import TooMuchWork, Work
from tutor_actors.model.questions import Form
from tutor_actors.refusals import Refused

MAX_FORMULAS = 6
_BREAK = re.compile(r"[^\W\d_]+|[.:,](?= |$)|[?¿;\"`$]")
_BOUND = re.compile(
    r"(?:^|[^\W\d]{2},? |[(,;] ?)((?:[a-zA-Z](?:, ?| and ))*[a-zA-Z]) ?(>=?|<=?|[≥≤]) ?(-?\d{1,6})"
    r"(?![\w/^]|\.\d| ?[-+*])"
)
_POSITIVE = re.compile(r"positi[vf]|non-?negative|положительн|正[数の实]", re.IGNORECASE)
_NEGATIVE = re.compile(r"(?<!non-)(?<!non)n[eé]gati[vf]|not (?:\w+ ){0,4}positive", re.IGNORECASE)
_NOT_OF_VARIABLES = re.compile(
    r"positive (?:exponent|indices|index|power|(?:square )?root|solution|answer|direction|[xyz][ -]axis)", re.IGNORECASE
)
_TASKS: dict[Form, re.Pattern[str]] = {
    "expanded": re.compile(r"\b(?:expand|multiply out|développe|desarroll|ausmultipl|раскро)|展开|展開", re.IGNORECASE),
    "factored": re.compile(r"\b(?:fa[ck]tori[sz]|fatore|разложи)|(?:^|[.:] )factor\b|因[式数]分解", re.IGNORECASE),
}
_INTEGRAL = re.compile(r"∫|\\int|int[eé]gra|antideriv|primitiv|stammfunktion", re.IGNORECASE)


class Setting:
    def __init__(self, question: str) -> None:
        self.text = questions.plain(question)

    def bounds(self, names: frozenset[str]) -> Bounds:
        """From "where x > 0", or "all variables are positive"."""
        text, found = _NOT_OF_VARIABLES.sub("", self.text), {}
        stated: dict[str, set[tuple[int, Fraction]]] = {}
        for letters, sign, limit in _BOUND.findall(text):
            for name in re.findall(r"\b\w\b", letters):
                stated.setdefault(name, set()).add((1 if sign[0] in ">≥" else -1, Fraction(limit)))
        if _POSITIVE.search(text) and not _NEGATIVE.search(text):
            found = dict.fromkeys(names, (1, Fraction(0)))
        return found | {name: min(bounds) for name, bounds in stated.items() if len(bounds) == 1}

    @property
    def functions(self) -> frozenset[str]:
        return frozenset(NAME.findall(self.text))

    @property
    def form(self) -> Form | None:
        """The one that its words ask for."""
        found = [form for form, task in _TASKS.items() if task.search(self.text)]
        return found[0] if len(found) == 1 else None

    @property
    def is_an_integral(self) -> bool:
        return bool(_INTEGRAL.search(self.text))

    @property
    def numbers_its_unknowns(self) -> bool:
        """It has x1 in a formula, and not just as the name of a solution."""
        return bool(re.search(r"[a-z]_?\{?1\}? ?[-+*] ?\d*[a-z]", self.text))

    def _stretches(self, names: frozenset[str]) -> Iterator[str]:
        """What lies between its words, but for what it offers as choices."""
        letters, text, start = {name[0] for name in names} | set("eiπ"), f"{self.text}?", 0
        for match in _BREAK.finditer(text):
            word = match[0]
            is_command = text[match.start() - 1 : match.start()] == "\\"
            if word.isalpha() and (is_command or set(NAME.sub("", word)) <= letters or re.fullmatch("[A-Za-z]", word)):
                continue
            stretch = text[start : match.start()].strip(" =_")
            if len(stretch) > 1 and not questions.is_offered(text[:start], text[match.start() :]):
                yield stretch
                yield re.sub(r"^[A-Za-z] (?=[\w(\\])| [A-Za-z]$|!$| ?\($", "", stretch)  # "a" and "y" are also words
            start = match.end()

    def formulas(self, like: Node, work: Work) -> Iterator[Node]:
        """Those that are written with the variables of `like`, longest first."""
        work.spend(len(self.text))
        for stretch in sorted(dict.fromkeys(self._stretches(like.names)), key=len, reverse=True)[:MAX_FORMULAS]:
            try:
                yield from (formula.tree for formula in reading.readings(stretch, reading.Formula(like, ""), work))
            except (Refused, TooMuchWork):
                continue
