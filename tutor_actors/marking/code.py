"""Marking code token by token, in any language. Nothing is run."""

import re
import textwrap
from collections.abc import Callable, Sequence

from tutor_actors.marking import characters, dialects
from tutor_actors.marking.slips import one_apart
from tutor_actors.marking.verdicts import RIGHT, WRONG, Mark, NearMiss, best

_FENCED = re.compile(r"(`{3,}+|~{3,}+)(?:[\w+#.-]*+ *+\n)?(.*?)\1|(`{1,2}+)([^`]+)\3", re.DOTALL)
_LIFETIME = r"(?<=[&<])'\w++(?!')"  # Rust's, which opens no string
_STRING = (
    r'"""(?s:.*?)"""|"(?:\\.|[^"\\\n])*+"|`[^`]*+`|'
    rf"'''(?s:.*?)'''|(?!{_LIFETIME})'(?:\\.|[^'\\\n])*+'"
)
_OPERATOR = (
    r"<=>|[=!]==|\.\.[.=]?|(?:\*\*|//|<<|>>>?|&&|\|\||\?\?)=?|[-+*/%&|^<>=!:]=|\+\+|--|->|=>|\?\.|<>|\|>"
    r"|::(?![^\[\]\n]{0,20}\])"  # in a slice it is two colons
)
_TOKEN = rf"\n *|(?:\b[rbfuRBFU]{{1,2}})?(?:{_STRING})|\d\w*+\.\d\w*+|\w++|{_OPERATOR}|\S"
_PROGRAMS = "cd|ls|cat|cp|mv|rm|mkdir|touch|chmod|chown|grep|find|git|pip|npm|docker|sudo|ssh|curl|python3?"
# On a command line it is spaces that make the tokens: `ls -l` is not `ls-l`.
_COMMAND = (
    r"^(?!(?:return|yield|print|case|else|not|select)\b)[a-z][\w.-]+(?: [\w./-]+)*? --?[A-Za-z]"
    rf"|^(?:{_PROGRAMS}) (?:[\w.~]|/\w)"
)
# The first sign of a language that is found in the key says how both are split.
_DIALECTS = [
    (re.compile(sign), re.compile(token))
    for sign, token in (
        (_COMMAND, rf"\n *|[|&;<>]+|(?:{_STRING}|[^\s|&;<>])++"),
        (r"\w <- ", f"<-|{_TOKEN}"),  # an arrow, and not "less than minus"
        (r"\w<[\w:, ]++<\w", f">(?=>)|{_TOKEN}"),  # `>>` closes two types, and is no shift
        ("", _TOKEN),
    )
]
_AUTOCORRECTED = str.maketrans({"—": "--", "–": "-", "−": "-", "…": "...", "\xa0": " ", "\u202f": " ", "\r": ""})
# What shows a key to be code though nobody said so: a fence, a command with a flag, or a call that no prose has.
_SIGNS = re.compile(
    r"(?:`[^`]+`|```.+```|<code>.+</code>)$|(?:\$ )?[a-z][a-z\d_.-]+(?: [\w./~*-]+){0,3} --?[A-Za-z][\w-]*(?: |=|$)"
    r"""|[A-Za-z_][\w.]*\((?:\)|[^()]*(["'])[^"']*\1).*(?<=[);])$|[A-Za-z_]\w+\.\w+\(.*\);?$""",
    re.DOTALL,
)
_AN_ENDING = re.compile(r" -(?:e[nrs]?|s|n|ir|re|ar|ing|ed|ly|ment|euse|trice|ive)$")  # as in "verbs in -er"
_NESTING = {"(": 1, "[": 1, ")": -1, "]": -1}


def is_code(key: str) -> bool:
    """Of a key that is marked as text."""
    if dialects.is_sql_statement(key):
        return key[:4].isupper() or "*" in key or "=" in key or key.endswith(";")
    return bool(_SIGNS.match(key)) and not (_AN_ENDING.search(key) and not re.match(_PROGRAMS, key))


def bare(code: str) -> str:
    """Without a fence, a margin, or what a phone's keyboard made of its quotes and dashes."""
    code = characters.visible(code).translate(characters.QUOTES).translate(_AUTOCORRECTED)
    if fenced := _FENCED.fullmatch(re.sub("^<code>|</code>$", "```", code.strip())):
        code = fenced[2] or fenced[4] or ""
    return textwrap.dedent("\n".join(line.rstrip().expandtabs(4) for line in code.split("\n") if line.strip())).strip()


def _unprompted(code: str) -> str:
    return re.sub(r"^\$ (?=[a-z])", "", bare(code))


def _tokens(code: str, pattern: re.Pattern[str]) -> list[str]:
    """A line break is a token that holds the next line's depth, whatever the width of a step. In brackets it is a
    space."""
    tokens, widths, nesting = [], [1], 0
    for token in pattern.findall(code):
        nesting += _NESTING.get(token, 0)
        if token[0] != "\n":
            tokens.append(token)
        elif nesting <= 0:
            outer = [width for width in widths if width < len(token)]
            lines_up = len(token) in widths or outer == widths
            widths = [*outer, len(token)]
            tokens.append(f"\n{len(outer) if lines_up else '?'}")
    return tokens


_BLIND_TO: dict[NearMiss, Callable[[str], str]] = {
    "layout": lambda token: "" if token[0] == "\n" else token,
    "case": str.lower,
    "quotes": lambda token: token.replace('"', "'"),
    "punctuation": lambda token: "" if token in ";:," else token,
}


def _against(key: str, answer: str, question: str) -> Mark:
    if len(answer) > 3 * len(key) + 200:
        return WRONG
    pattern = next(token for sign, token in _DIALECTS if sign.search(key))
    wanted, given = _tokens(key, pattern), _tokens(answer, pattern)
    if wanted == given:
        return RIGHT
    even = dialects.evening(key, question)
    if (wanted := even(wanted)) == (given := even(given)):
        return RIGHT
    for near_miss, blind in _BLIND_TO.items():
        if list(filter(None, map(blind, wanted))) == list(filter(None, map(blind, given))):
            return Mark(False, near_miss)
    return Mark(False, "one_token" if len(wanted) > 2 and one_apart(wanted, given) else None)


def mark(keys: Sequence[str], answer: str, question: str) -> Mark:
    answer = _unprompted(answer)
    return best([_against(_unprompted(key), answer, question) for key in keys])
