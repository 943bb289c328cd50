"""Research notes. They are kept in passages, and a passage that names a locked concept is withheld."""

import re
from collections.abc import Iterator
from typing import Any
from weakref import WeakKeyDictionary

from tutor_actors.model.course import Course
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.records import Source
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.graph.gate import Gate
from tutor_actors.teaching.names import fold

MAX_HEADING, MAX_PASSAGE = 200, 2_000
MAX_NAME_WORDS = 12  # a longer name is recognised by its beginning
_ITEM = re.compile(r"\s*(?:[-*•]|\d+[.)]) ")
_HEADING = re.compile(r"(#{1,6}) .*|(\*\*).*\*\*:?|.*:")
_WORD = re.compile(r"[^\W_\u2e80-\uffff]+|[^\s_-]")  # in scripts without spaces, each character
_ENDS_HERE = ""
_MENTIONS: WeakKeyDictionary[Course, dict[str, set[int]]] = WeakKeyDictionary()


def _blocks(text: str) -> Iterator[tuple[int, str]]:
    """Headings with their level, and paragraphs and list items with 0."""
    lines: list[str] = []
    for line in (*text.splitlines(), ""):
        heading = _HEADING.fullmatch(line.strip()) if len(line) <= MAX_HEADING else None
        if heading and lines and not (heading[1] or heading[2]):
            heading = None  # a colon in the middle of a paragraph
        if lines and (heading or not line.strip() or _ITEM.match(line)):
            yield 0, "\n".join(lines).strip()
            lines = []
        if heading:
            yield len(heading[1]) if heading[1] else 7 if heading[2] else 8, line.strip()
        elif line.strip():
            lines.append(line)


def passages(text: str) -> list[str]:
    """Each keeps the headings that it stood under, which may be all that names it."""
    found: list[str] = []
    headings: dict[int, str] = {}
    bare = 0  # the level of a heading with nothing under it yet
    for level, block in _blocks(text):
        if level:
            found += ["\n".join(headings.values())] if level <= bare else []
            headings = {above: heading for above, heading in headings.items() if above < level} | {level: block}
        else:
            found.append("\n".join([*headings.values(), block]))
        bare = level
    return [*found, "\n".join(headings.values())] if bare else found


def _words(text: str) -> list[str]:
    """Cut so that a plural matches its singular."""
    return [word.rstrip("es") if len(word.rstrip("es")) > 2 else word for word in _WORD.findall(fold(text))]


def _mentions(course: Course) -> dict[str, set[int]]:
    """The concepts that each passage and source title names. It is worked out once for all of a course's learners."""
    if (known := _MENTIONS.get(course)) is not None:
        return known
    trie: dict[str, Any] = {}
    for name, key in (*course.former_names.items(), *course.ids.items()):
        node = trie
        for word in _words(name)[:MAX_NAME_WORDS]:
            node = node.setdefault(word, {})
        node.setdefault(_ENDS_HERE, set()).update({key} & course.concepts.keys())
    mentions = {}
    for text in (*course.notes, *(source.title for source in course.sources)):
        ends, partial = {}, [trie]
        for word in _words(text):
            partial = [trie, *(node[word] for node in partial if word in node)]
            ends.update({id(node): node[_ENDS_HERE] for node in partial[1:] if _ENDS_HERE in node})
        mentions[text] = set().union(*ends.values())
    _MENTIONS[course] = mentions
    return mentions


def _is_open(ctx: Context, enrolment: Enrolment, text: str) -> bool:
    course, gate = enrolment.course, Gate(enrolment.progress, ctx.rules)
    return not any(gate.is_locked(course.concepts[key]) for key in _mentions(course)[text])


def readable(ctx: Context, enrolment: Enrolment, *, about: int | None = None) -> list[str]:
    """In pieces of a bounded size."""
    course = enrolment.course
    mentions = _mentions(course) if course.notes else {}
    return [
        passage[start : start + MAX_PASSAGE]
        for passage in course.notes
        if (about is None or about in mentions[passage]) and _is_open(ctx, enrolment, passage)
        for start in range(0, len(passage), MAX_PASSAGE)
    ]


def withheld(ctx: Context, enrolment: Enrolment) -> int:
    return sum(not _is_open(ctx, enrolment, passage) for passage in enrolment.course.notes)


def open_sources(ctx: Context, enrolment: Enrolment) -> list[Source]:
    return [source for source in enrolment.course.sources if _is_open(ctx, enrolment, source.title)]
