"""The formulas that Anki gives to MathJax, as MathML, which browsers set by themselves."""

import re

from tutor_actors.content import markup
from tutor_actors.content.cards import work
from tutor_actors.content.cards.templates import without_tags

MAX_CHARACTERS = 8_000  # of formulas on a side, each counted as at least `_LEAST`, as converting them takes time
MAX_EXPANSIONS = 50  # of macros, in one formula
_LEAST = 40
_PARTS = re.compile(
    r"<(script|style|pre|code|textarea)\b.*?(?:</\1>|\Z)|<!--.*?(?:-->|\Z)|<[a-z][^<>]*+>"
    r"|\\\((?P<inline>(?:[^\\]|\\[^()])*+)\\\)|\\\[(?P<display>(?:[^\\]|\\[^\[\]])*+)\\\]|\\\\",
    re.DOTALL | re.IGNORECASE,
)
_BREAK = re.compile(r"<(?:br|/?div)\b[^<>]*+>", re.IGNORECASE)
_DEFINITION = re.compile(
    r"\\(?P<how>(?:re)?newcommand|def|DeclareMathOperator)\*?\s*\{?\s*\\(?P<name>[a-zA-Z]+)\s*\}?\s*"
    r"(?:\[(?P<count>[0-9])\]|(?P<numbered>(?:#[0-9])*))\s*(?=\{)"
)
_COMMAND = re.compile(r"\\([a-zA-Z]+|.)", re.DOTALL)
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|\S", re.DOTALL)
_CHEMISTRY = re.compile(
    r"(?P<arrow><=>|<->|->|<-)|\^\{?(?P<charge>[0-9]*[+-]|[0-9]+)\}?|(?<=[A-Za-z)\]])(?P<count>[0-9]+)"
    r"|(?<=[A-Za-z0-9)\]])(?P<sign>[+-])(?![\w>])|(?P<element>\\?[A-Za-z]+)"
)
_ARROWS = {"<=>": "rightleftharpoons", "<->": "leftrightarrow", "->": "longrightarrow", "<-": "longleftarrow"}
_ALIGNED = re.compile(r"(\\(?:begin|end))\{(?:aligned|eqnarray\*?|align|gathered|gather\*?)\}")


def _argument(latex: str, start: int) -> tuple[str, int]:
    """The group or the one token that comes next, and where it ends."""
    depth, first = 0, start
    for token in _TOKEN.finditer(latex, start):
        first = first if depth else token.end()
        depth += (token[0] == "{") - (token[0] == "}")
        if depth <= 0:
            return latex[first : token.start()] if token[0] == "}" else token[0], token.end()
    return latex[first:], len(latex)


def _chemical(part: re.Match[str]) -> str:
    if part["arrow"]:
        return f"\\{_ARROWS[part[0]]} "
    if part["element"]:
        return part[0] if part[0][0] == "\\" else f"\\text{{{part[0]}}}"
    return f"_{{{part[0]}}}" if part["count"] else f"^{{{part['charge'] or part[0]}}}"


class _Setter:
    """A macro holds for the rest of the side."""

    def __init__(self) -> None:
        self._macros: dict[str, tuple[int, str]] = {"ce": (1, ""), "pu": (1, "\\text{#1}")}
        self.left = MAX_CHARACTERS

    def _without_definitions(self, latex: str) -> str:
        while found := _DEFINITION.search(latex):
            body, end = _argument(latex, found.end())
            body = f"\\operatorname{{{body}}}" if found["how"] == "DeclareMathOperator" else body
            self._macros[found["name"]] = int(found["count"] or len(found["numbered"]) // 2), body
            latex = latex[: found.start()] + latex[end:]
        return latex

    def _expanded(self, latex: str) -> str:
        at = 0
        for _ in range(MAX_EXPANSIONS):
            found = next((each for each in _COMMAND.finditer(latex, at) if each[1] in self._macros), None)
            if not found:
                break
            (count, body), at, end = self._macros[found[1]], found.start(), found.end()
            for number in range(1, count + 1):
                given, end = _argument(latex, end)
                body = _CHEMISTRY.sub(_chemical, given) if found[1] == "ce" else body.replace(f"#{number}", given)
                if len(latex) + len(body) > markup.MAX_LATEX:
                    return latex
            latex = f"{latex[:at]} {body} {latex[end:]}"
            if len(latex) > markup.MAX_LATEX:
                break
        return latex

    def __call__(self, part: re.Match[str]) -> str:
        if (source := part["inline"] or part["display"]) is None or len(source) > self.left:
            return part[0]
        latex = self._expanded(self._without_definitions(without_tags(_BREAK.sub(" ", source)))).strip()
        self.left -= max(_LEAST, len(latex), len(source) // 4)
        latex = _ALIGNED.sub(r"\1{align*}", latex)
        return latex and str(markup.formula(latex, display=part["display"] is not None))


def typeset(side: str, budget: work.Budget | None = None) -> str:
    if "\\(" not in side and "\\[" not in side:
        return side
    side = _PARTS.sub(setter := _Setter(), side)
    if budget:
        budget.left -= work.A_FORMULA_CHARACTER * (MAX_CHARACTERS - setter.left)
    return side
