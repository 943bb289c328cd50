"""A question's text as HTML: formulas, code and bold are set, and everything else stays text.

This is less than Markdown on purpose. In `a*b*c`, `snake_case_name` or `# of items`, the signs are the question.
"""

import html
import re
from functools import lru_cache
from itertools import count
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

MAX_FORMULAS = 40  # in one text, as each takes a fraction of a millisecond
MAX_LATEX = 1_500
MATHEMATICS = (
    r"\$\$(?P<display>[^$]{1,1500})\$\$|\\\[(?P<bracketed>.{1,1500}?)\\\]|\\\((?P<inline>.{1,1500}?)\\\)"
    r"|(?<![\\\w])\$(?P<dollars>[^$\s](?:[^$\n]{0,1500}[^$\s])?)\$(?!\d)"  # so that "$5 and $8" are prices
)
DISPLAYED = ("display", "bracketed")
_PARTS = re.compile(
    r"\n*```[\w+#.-]*\n(?P<block>.*?)\n?```\n*|`(?P<code>[^`\n]+)`|"
    + MATHEMATICS
    + r"|(?<![\w*)])\*\*(?P<bold>[^*\s](?:[^*\n]*[^*\s])?)\*\*(?![\w*(])",
    re.DOTALL,
)
_AROUND_A_DISPLAY = re.compile(r'\n*(<math[^>]* display="block".*?</math>)\n*', re.DOTALL)
_BARE_LATEX = re.compile(r"\\(?:[dt]?frac|sqrt|pi|cdot|times|left|pm|infty|text|mathrm)(?![a-z])|[\^_]\{")
_MACRO = re.compile(r"\\(?:def|newcommand|newenvironment|DeclareMathOperator)")  # a few can expand without bound
_KEPT = frozenset(
    ("display", "displaystyle", "stretchy", "fence", "form", "accent", "linethickness", "movablelimits", "mathvariant")
)
_SPACE = re.compile(r"[0-4](?:\.\d+)?em")
_BINARY = {"·": "⋅", "×": "×", "÷": "÷", "±": "±", "∓": "∓"}  # the converter takes these for letters


def _written(element: Element) -> str:
    """The converter's own output would let a formula carry links, styles and tags."""
    tag, text = element.tag, html.unescape(element.text or "")
    if tag == "mi" and text in _BINARY:
        tag, text = "mo", _BINARY[text]
    kept = (
        f' {name}="{html.escape(value)}"'
        for name, value in element.items()
        if name in _KEPT or (name == "width" and _SPACE.fullmatch(value))
    )
    return f"<{tag}{''.join(kept)}>{html.escape(text)}{''.join(map(_written, element))}</{tag}>"


@lru_cache(maxsize=2_000)
def formula(latex: str, *, display: bool = False) -> Markup:
    """As MathML, which browsers set by themselves. One that cannot be converted is shown as it was written."""
    if len(latex) <= MAX_LATEX and not _MACRO.search(latex):
        try:
            return Markup(_written(convert_to_element(latex, display="block" if display else "inline")))
        except Exception:  # its errors have no common base
            pass
    return Markup("<code>{}</code>").format(latex)


@lru_cache(maxsize=2_000)
def rich(text: str) -> Markup:
    """Line breaks are kept as they are, so show it with `white-space: pre-wrap`."""
    parts, end, formulas = [], 0, count(1)
    for match in _PARTS.finditer(text):
        kind, inner = match.lastgroup, match[match.lastindex or 0]
        parts.append(escape(text[end : match.start()]))
        if kind == "block":
            parts.append(Markup('<pre dir="ltr"><code>{}</code></pre>').format(inner))
        elif kind == "bold":
            parts.append(Markup("<strong>{}</strong>").format(rich(inner)))
        elif kind == "code" or next(formulas) > MAX_FORMULAS:
            parts.append(Markup("<code>{}</code>").format(inner))
        else:
            parts.append(formula(inner, display=kind in DISPLAYED))
        end = match.end()
    return Markup(_AROUND_A_DISPLAY.sub(r"\1", "".join([*parts, escape(text[end:])])))


def answer(text: str) -> Markup:
    """A key may be LaTeX with nothing around it."""
    return formula(text) if _BARE_LATEX.search(text) and not _PARTS.search(text) else rich(text)
