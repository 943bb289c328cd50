"""An author's text as a chat is given it: the words that the page would show, with a mark where each file stands."""

import html
import re
from collections.abc import Iterable

from tutor_actors.content import embeds, markup, media, safe_html
from tutor_actors.exchange.courses.html_text import seen

_PIECES = re.compile(rf"```.*?```|{markup.PIECE.pattern}", re.DOTALL)
_WEB = re.compile(r"https?://", re.IGNORECASE)
_MARKS = {"audio": "[sound]", "video": "[video]"}
# A question may turn on which word is underlined, or on which cell a figure is in.
_SIGNS = {"b": "**", "strong": "**", "i": "*", "em": "*", "u": "__", "code": "`", "s": "~~", "del": "~~"}
_NEXT_CELL = re.compile(r"</t[dh]><t[dh]\b[^<>]*>")


def has_markup(text: str) -> bool:
    return "[" in text and ("[html]" in text or "![" in text or "[sound:" in text)


def _signed(tag: re.Match[str]) -> str:
    return f"{tag[0]}{'' if tag[1] else '- '}" if tag[2] == "li" else _SIGNS.get(tag[2], tag[0])


def _read(text: str, files: list[str]) -> str:
    def file(name: str) -> str:
        if _WEB.match(name):
            return name
        files.append(name)
        return _MARKS.get(media.type_of(name).partition("/")[0], "[picture]")

    def piece(found: re.Match[str]) -> str:
        if found.lastgroup != "html":
            return file(embeds.name_in(found)) if found.lastgroup == "file" else found[0]
        shown = safe_html.shown(found["html"], str, lambda name, _: html.escape(file(html.unescape(name))))
        return seen(safe_html.TAG.sub(_signed, _NEXT_CELL.sub(" | ", shown))).text

    return _PIECES.sub(piece, text) if has_markup(text) else text


def words(text: str) -> str:
    """Markdown's code, emphasis and formulas stay as they are, since a chat shows them."""
    return _read(text, [])


def files(texts: Iterable[str]) -> tuple[str, ...]:
    """The names of the pictures and sounds, in the order of their marks."""
    found: list[str] = []
    for each in texts:
        _read(each, found)
    return tuple(found)


def is_drawn(text: str) -> bool:
    """The words of MathML do not say what its formula is."""
    return "[html]" in text and "<math" in text
