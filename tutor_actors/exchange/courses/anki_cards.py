"""What an Anki card asks and what its answer is, from its note's fields and its template."""

import re
from collections.abc import Iterator, Mapping

from msgspec import Struct

from tutor_actors.exchange.courses.decks import Card
from tutor_actors.exchange.courses.html_text import seen
from tutor_actors.exchange.courses.sheet import Unusable

MAX_NOTE = 50_000  # characters, with all its markup
MAX_TAGS = 1_000
_TAG = re.compile(r"\{\{([^{}]*)\}\}")
_CLOZE_PART = re.compile(r"\{\{c(\d{1,4}(?:,\d{1,4})*)::|\}\}")
_READING = re.compile(r" ?([^ >\[\]]{1,40})\[(?!sound:)([^\[\]]{1,80})\]")
_READING_FILTERS = {"kanji": r"\1", "kana": r"\2", "furigana": r"\1(\2)"}


class Template(Struct, frozen=True):
    front: str
    back: str

    @property
    def is_cloze(self) -> bool:
        return "cloze:" in self.front


def cloze_numbers(text: str) -> list[int]:
    return sorted({int(each) for part in _CLOZE_PART.finditer(text) if part[1] for each in part[1].split(",")} - {0})


def _clozed(text: str, number: int) -> tuple[str, list[str]]:
    """The text with that deletion hidden, and what it hides. Deletions can be nested."""
    levels: list[tuple[bool, list[str]]] = [(False, [])]
    hidden, done = [], 0
    for part in _CLOZE_PART.finditer(text):
        levels[-1][1].append(text[done : part.start()])
        done = part.end()
        if part[1]:
            levels.append((number in map(int, part[1].split(",")), []))
        elif len(levels) == 1:
            levels[0][1].append(part[0])
        else:
            asked, pieces = levels.pop()
            content, _, hint = "".join(pieces).partition("::")
            hidden += [content] if asked else []
            levels[-1][1].append(f"[{hint or '…'}]" if asked else content)
    return "".join(piece for _, pieces in levels for piece in pieces) + text[done:], hidden


def _parts(template: str, fields: Mapping[str, str]) -> Iterator[tuple[list[str] | None, str]]:
    """A field's filters and name, or `None` and the template's own HTML. Sections that are off are skipped."""
    off: list[bool] = []
    if len(pieces := _TAG.split(template)) > 2 * MAX_TAGS:
        raise Unusable("template_too_long")
    for index, piece in enumerate(pieces):
        tag = piece.strip() if index % 2 else ""
        if tag.startswith(("#", "^")):
            off.append(any(off[-1:]) or bool(fields.get(tag[1:].strip(), "").strip()) == (tag[0] == "^"))
        elif tag.startswith("/"):
            del off[-1:]
        elif not any(off[-1:]):
            *filters, name = tag.split(":")
            yield (filters, name.strip()) if index % 2 else (None, piece)


def _filtered(value: str, filters: list[str]) -> str:
    for name in filters:
        value = _READING.sub(_READING_FILTERS[name], value) if name in _READING_FILTERS else value
    return value


class _Front:
    def __init__(self, template: str, fields: Mapping[str, str], number: int) -> None:
        self.shown: set[tuple[str, ...]] = set()  # each field, with the way in which its readings are written
        self.answers: list[str] = []
        self.spoken = False
        pieces, self.own, size = [], "", 0
        for filters, part in _parts(template, fields):
            value = part if filters is None else _filtered(fields.get(part, ""), filters)
            if filters and "type" in filters:
                self.answers += [] if "cloze" in filters else [value]
            elif filters and any(each.startswith("tts") for each in filters):
                self.spoken = True
            elif not filters or "hint" not in filters:
                if filters and "cloze" in filters:
                    value, hidden = _clozed(value, number)
                    self.answers += hidden
                if filters is not None:
                    self.shown.add(_use(part, filters))
                    self.own += f"{value} "
                pieces.append(value)
                if (size := size + len(value)) > 4 * MAX_NOTE:
                    raise Unusable("card_too_long")
        self.html = "".join(pieces)


def _use(name: str, filters: list[str]) -> tuple[str, ...]:
    return (name, *(each for each in filters if each in _READING_FILTERS))


def card_of(template: Template, fields: Mapping[str, str], number: int) -> Card:
    """The answer is what is deleted or typed, or else the first field that only the back shows."""
    if sum(map(len, fields.values())) > MAX_NOTE:
        raise Unusable("card_too_long")
    front = _Front(template.front, fields, number)
    uses = {
        _use(name, filters): filters
        for filters, name in _parts(template.back, fields)
        if filters is not None and name in fields and "type" not in filters
    }
    back = [seen(_filtered(fields[use[0]], filters)) for use, filters in uses.items() if use not in front.shown]
    asked, answers = seen(front.html), [seen(each) for each in front.answers]
    if asked.picture or any(each.picture for each in answers):
        raise Unusable("needs_picture")
    own = asked if front.own.strip() == front.html.strip() else seen(front.own)
    if not own.text:
        raise Unusable("needs_sound" if asked.sound or front.spoken else "no_front")
    texts = [each.text for each in back if each.text]
    if answers or template.is_cloze:
        key = ", ".join(dict.fromkeys(each.text for each in answers if each.text))
    else:
        key = texts[0] if texts else ""
    media = any(each.picture or each.sound for each in (asked, *answers, *back))
    if not key:
        raise Unusable("back_is_media" if media else "no_back")
    return Card(asked.text, key, "\n".join(text for text in texts if text != key), lost_media=media)
