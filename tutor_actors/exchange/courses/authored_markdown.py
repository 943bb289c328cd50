"""Markdown from another program as a course keeps it: without its links, comments and block ids."""

import html
import re
from collections.abc import Callable

from markdown_it import MarkdownIt

from tutor_actors.content import embeds, markup
from tutor_actors.exchange.courses import authored_html
from tutor_actors.exchange.courses.authored_html import Finder

FENCE = r"(?m:^[ \t>]*(?P<fence>```+|~~~+)[^`\n]*\n(?s:.*?)(?:^[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z))"
_VERBATIM = re.compile(f"{FENCE}|{markup.PIECE.pattern}", re.DOTALL)
_HELD = re.compile("\ue001([\ue100-\uf8ff])")
_MAX_HELD = 0xF8FF - 0xE100
_MARKS = [
    (r"<!--(?:(?!<!--).)*?-->|%%(?:(?!%%).){1,2000}%%", ""),
    (r"(?<!\S)\^(?=[a-zA-Z\d-]{4})[a-zA-Z\d-]+[ \t]*$", ""),
    (r"!\[\[[^\[\]\n]*\]\]", ""),
    (r"\[\[(?:[^\[\]|\n]*\|)?#?([^\[\]|#\n,]+)(?:#[^\[\]\n]*)?\]\]", r"\1"),
    (r"(?<![\w\]])\[([^\[\]\n]+)\]\((?:[^()\s]|\([^()\s]*\))+\)", r"\1"),
    (r"(?<!\S)#(?:flash)?cards?(?:[/-]\S*)?(?!\S)", ""),
]
_SHAPES = [
    (r"^[ \t]*>[ \t]?(?:\[!\w+\][+-]? ?)?", ""),
    (r"^#{1,6} +\**(.*[^*\n])\**$", r"**\1**"),
    (r"^([ \t]*)[-*] (?=\S)", r"\1• "),
    (r"(?<![=\w])==(?![\s=])([^=\n]+)(?<!\s)==(?!=)", r"**\1**"),
    (r"(?<![\w\\])__([^_\n]+ [^_\n]+)__(?!\w)", r"**\1**"),
    (r"(?<![\w\\])_([^\W_](?:[^_\n]*[^_\s])?)_(?!\w)", r"*\1*"),
    (r"(\*{3,4})([^*\n]+)\1", r"**\2**"),
    (r"^[ \t]+\|", "|"),
    (r"\\([_*#\[\]<>.!+-])|\\$", r"\1"),
    (r"(?<![ \t])[ \t]+$", ""),
    (r"\n{3,}", "\n\n"),
]
_MARK_RULES, _SHAPE_RULES = (
    [(re.compile(pattern, re.MULTILINE | flags), new) for pattern, new in rules]
    for rules, flags in ((_MARKS, re.DOTALL), (_SHAPES, 0))
)
_WITH_TAGS = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
_SIGNS = re.compile(r"[\[\]<>%^#*_=\\&\n`]|^- ")


def _outside_code(text: str, change: Callable[[str], str], verbatim: Callable[[re.Match[str]], str]) -> str:
    held: list[str] = []

    def hold(found: re.Match[str]) -> str:
        if len(held) == _MAX_HELD:
            return found[0]
        held.append(verbatim(found))
        return f"\ue001{chr(0xE100 + len(held) - 1)}"

    changed = change(_VERBATIM.sub(hold, text.replace("\ue001", "")))
    return _HELD.sub(lambda found: "".join(held[ord(found[1]) - 0xE100 :][:1]), changed).strip()


def _applied(rules: list[tuple[re.Pattern[str], str]], text: str) -> str:
    for pattern, new in rules:
        text = pattern.sub(new, text)
    return text


def unmarked(text: str) -> str:
    """Only without what an editor adds."""
    if not _SIGNS.search(text):
        return text.strip()
    return _outside_code(text, lambda prose: _applied(_MARK_RULES, prose), lambda found: found[0])


def _in_html(found: re.Match[str]) -> str:
    if found.lastgroup == "file":
        return f'<img src="{html.escape(embeds.name_in(found))}" alt="{html.escape(found["alt"] or "")}">'
    if found["fence"]:
        return str(_WITH_TAGS.render(found[0])).strip()
    code = found["code"] or found["ticks"]
    return f"<code>{html.escape(code)}</code>" if code else html.escape(found[0])


def _as_text(found: re.Match[str], find: Finder) -> str:
    if found["fence"]:
        token = next((each for each in _WITH_TAGS.parse(found[0].lstrip()) if each.type == "fence"), None)
        return f"```\n{token.content}```" if token else found[0]
    if found.lastgroup == "file":
        name = find(embeds.name_in(found))
        return name and f"![{found['alt'] or ''}](<{name}>)"
    return found[0]


def kept(text: str, find: Finder) -> str:
    if not _SIGNS.search(text):
        return text.strip()
    text = unmarked(text)
    if "|" not in text:  # in a table, it is the only way to break a line
        text = _outside_code(text, lambda prose: re.sub(r"(?i)<br ?/?>\n?", "\n", prose), lambda found: found[0])
    if authored_html.has_tags(_VERBATIM.sub("", text)):
        return authored_html.kept(_outside_code(text, _WITH_TAGS.render, _in_html), find)
    if text.startswith(("- ", "* ")) and "\n" not in text and not text[2:3].isdigit():
        text = text[2:]
    return _outside_code(text, lambda prose: _applied(_SHAPE_RULES, prose), lambda found: _as_text(found, find))
