"""Taking off what only dresses a formula: LaTeX's delimiters, spacing and fonts, and its names for symbols."""

import re

from tutor_actors.marking import characters

_SYMBOLS = {
    "*": "times cdot ast",
    "/": "div",
    "±": "pm",
    "∓": "mp",
    "≤": "le leq leqslant",
    "≥": "ge geq geqslant",
    "<": "lt",
    ">": "gt",
    "≠": "ne neq",
    "≈": "approx",
    "∞": "infty",
    "∪": "cup",
    "∩": "cap",
    "∖": "setminus backslash smallsetminus",
    "∈": "in",
    "∉": "notin",
    "∠": "angle measuredangle",
    "∅": "emptyset varnothing",
    "∨": "lor vee",
    "∧": "land wedge",
    "|": "vert lvert rvert mid",
    "⟨": "langle",
    "⟩": "rangle",
    "⌊": "lfloor",
    "⌋": "rfloor",
    "⌈": "lceil",
    "⌉": "rceil",
    "{": "lbrace",
    "}": "rbrace",
    "[": "lbrack",
    "]": "rbrack",
    ":": "colon",
    "°": "circ degree",
    "...": "dots ldots cdots",
    "€": "euro",
    "£": "pounds",
    " ": "quad qquad displaystyle textstyle",
    "": "left right big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr rm",
    "\\frac": "dfrac tfrac cfrac",
    "\\binom": "dbinom tbinom",
}
_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau phi chi psi omega"
)
GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηθικλμνξπρστφχψω", strict=True))
_COMMANDS = (
    {name: symbol for symbol, names in _SYMBOLS.items() for name in names.split()}
    | GREEK
    | {name.title(): letter.upper() for name, letter in GREEK.items()}
    | {f"var{name}": letter for name, letter in GREEK.items()}
)
_OPERATORS = str.maketrans(
    dict.fromkeys("×·⋅∙•∗✕✖", "*")
    | dict.fromkeys("÷➗", "/")
    | dict.fromkeys("⩽≦", "≤")
    | dict.fromkeys("⩾≧", "≥")
    | dict.fromkeys("、،", ",")
    | {"➕": "+", "٪": "%", "؛": ";", "。": ".", "∣": "|", "∶": ":", "ˆ": "^", "٬": "", "٫": "{.}"}
)
_BRACED = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)\}"
_FONTS = "text(?:rm|bf|it|normal)?|math(?:rm|bf|it|sf|bb)|operatorname|boxed|fbox|mbox|boldsymbol|vec|hat"
_FONT = re.compile(rf"\\(?:{_FONTS}) ?{_BRACED}")
_OVERLINED = re.compile(r"(?:\d[\u0304\u0305\u0307])++")
_BARE = re.compile(
    r"(?![a-z]{5,8} ?\d)(?:[0-9a-z +/=(),-]|\.(?!\.))*+", re.ASCII | re.IGNORECASE
)  # nothing to take off
_REWRITES = [
    (re.compile(pattern, re.DOTALL), plain)
    for pattern, plain in (
        (r"^(\*\*|`{1,3})(.+)\1$", r"\2"),
        (r"\${1,2}+((?:\\\$|[^$])++)\${1,2}", r"\1"),
        (r"(?<=\d)(?:\{,\}|,\\!|\\,)(?=\d{3}(?!\d))(?<!\b0\{,\})", ""),
        (r"\{,\}", "{.}"),
        (r"(?<!\\)\\[(\[]((?:[^\\]|\\[^()\[\]])*+)\\[)\]]", r"\1"),
        (r"\\!", ""),
        (r"^(?i:minus|negative|moins|menos|минус) ?(?=\d)|^(?:ー|\^\{-\})(?=\d)", "-"),
        (r"(?<!\\)\\[,;: ]|(?<=[^\s(])~", " "),
        (r"(?<!\\)\\([%$])", r"\1"),
        (r"\^ ?(?:°|\{ ?° ?\})|˚", "°"),
        (r"\\frac ?(\d) ?(\d)", r"\\frac{\1}{\2}"),
        (r"(?<![.\d])(\d*\.\d*)\\(?:overline|bar|dot) ?(?:\{(\d+)\}|(\d))", r"\1(~\2\3)"),
        (r"(?<![.\d])(\d*\.\d*?)(\d{1,6}?)\2+\.\.\.", r"\1(~\2)"),
    )
]


def plain(text: str) -> str:
    """A decimal mark that can be nothing else is left as `{.}`, and recurring digits as in `0.1(~6)`."""
    return text.strip() if _BARE.fullmatch(text.strip()) else _undressed(text)


def _undressed(text: str) -> str:
    text = characters.folded(text.replace("º", "°").replace("˚", "°"))
    text = characters.ascii_digits(text).translate(_OPERATORS).strip()
    text = _OVERLINED.sub(lambda digits: rf"\overline{{{digits[0][::2]}}}", text)
    text = re.sub(r"\\([A-Za-z]+)", lambda command: _COMMANDS.get(command[1], command[0]), text)
    for _ in range(2):
        text = _FONT.sub(r" \1 ", text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text.strip()
