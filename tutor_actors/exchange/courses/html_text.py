"""The text that a reader would see in a piece of HTML."""

import re
from html.parser import HTMLParser

from msgspec import Struct

_BREAKS = {"br", "div", "p", "li", "tr", "hr", "pre", "ul", "ol", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"}
_PICTURES = {"img", "svg", "canvas", "object", "video"}
_OPENERS = {"sup": "^(", "sub": "_(", "td": " ", "th": " ", "rt": "("}
_SOUND = re.compile(r"\[sound:[^\[\]]*\]")
_SHORT_SCRIPT = re.compile(r"([_^])\((\d+|\w)\)")
_SPACES = re.compile(r"[ \t\r\n]+")
_MARKUP = re.compile(r"[<&\n\t\r\xa0]|  |\[sound:")


class Seen(Struct, frozen=True, gc=False):
    text: str
    picture: bool = False
    sound: bool = False


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.tags: set[str] = set()
        self._open: set[str] = set()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags.add(tag)
        self._open.add(tag)
        self.pieces.append("\n" if tag in _BREAKS else _OPENERS.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        self._open.discard(tag)
        self.pieces.append("\n" if tag in _BREAKS else ")" if tag in ("sup", "sub", "rt") else "")

    def handle_data(self, data: str) -> None:
        if self._open.isdisjoint(("script", "style")):
            self.pieces.append(data.replace(" ", "\xa0") if "pre" in self._open else _SPACES.sub(" ", data))


def seen(html: str) -> Seen:
    if not _MARKUP.search(html):
        return Seen(html.strip())
    html, sounds = _SOUND.subn("", html.replace("<![", "&lt;!["))
    tagged, close, rest = html.rpartition(">")  # a "<" that is never closed is text, and would slow the parser
    reader = _Reader()
    reader.feed(tagged + close + rest.replace("<", "&lt;"))
    reader.close()
    lines = (line.strip(" ").replace("\xa0", " ").rstrip() for line in "".join(reader.pieces).split("\n"))
    text = "\n".join(filter(None, lines)).strip()
    if reader.tags & {"sup", "sub"}:
        text = _SHORT_SCRIPT.sub(r"\1\2", text)
    return Seen(text, not reader.tags.isdisjoint(_PICTURES), bool(sounds) or "audio" in reader.tags)
