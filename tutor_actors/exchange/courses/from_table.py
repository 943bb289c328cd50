"""Reading a table: an outline under a header, or two columns of flash cards."""

import re
from collections.abc import Iterator
from itertools import islice

from tutor_actors.exchange.courses import anki_text
from tutor_actors.exchange.courses.decks import Card, Deck
from tutor_actors.exchange.courses.fields import unknown
from tutor_actors.exchange.courses.rows import Row, rows_of
from tutor_actors.exchange.courses.sheet import RawConcept, RawQuestion, Sheet, Unreadable, excerpt, names_in
from tutor_actors.exchange.sentences import Sentence

SEPARATORS = "\t;,|"  # where two fit equally well, the first is the less likely to be part of the text
LOOK_AHEAD = 20  # rows
_ABOUT_THE_CONCEPT = ["summary", "heading", "kind"]
_COLUMNS = ["concept", "requires", "formerly", *_ABOUT_THE_CONCEPT, "question", "answer", "also", "explanation"]
_ALIASES = {"concepts": "concept", "prerequisites": "requires", "front": "question", "back": "answer"}
_EXCEL_HINT = re.compile(r"sep=([\t;,|])[\t;,|]*(?=\n)", re.IGNORECASE)


def _column(cell: str) -> str:
    return _ALIASES.get(name := cell.lower().strip(" :"), name)


def _is_header(cells: list[str], *, first: bool) -> bool:
    """Further down, one such word alone is more likely a card."""
    names = {_column(cell) for cell in cells}.intersection(_COLUMNS)
    return len(names) > 1 or (first and "concept" in names)


def _head(text: str, separator: str) -> list[Row]:
    return list(islice(rows_of(text[:100_000], separator, strict=False), LOOK_AHEAD))


def _header(head: list[Row]) -> Row | None:
    return next((row for row in head if _is_header(row[1], first=all(len(c) < 2 for n, c in head if n < row[0]))), None)


def _separator(text: str) -> str:
    """The one that gives the widest header, or else the most rows of two cells. A tab is never part of the text."""

    def fit(separator: str) -> tuple[int, int]:
        head = _head(text, separator)
        (_, names), widths = _header(head) or (0, []), [len(cells) for _, cells in head]
        pairs = len(widths) - widths.count(1) if separator == "\t" else widths.count(2)
        return len(names), pairs

    return max(SEPARATORS, key=fit)


def _records(sheet: Sheet, header: Row, rows: Iterator[Row]) -> Iterator[tuple[int, dict[str, str]]]:
    line, titles = header
    names = [_column(title) for title in titles]
    for title, name in zip(titles, names, strict=True):
        if name in _COLUMNS and names.count(name) > 1:
            raise Unreadable(Sentence("column_twice", name=name), line)
        if name not in _COLUMNS:
            sheet.remark(line, unknown("column", title, tuple(_COLUMNS)))
    for line, cells in rows:
        if len(cells) > len(names):
            sheet.fault(line, Sentence("wide_row", count=len(cells), width=len(names)))
        if cells == titles:
            sheet.remark(line, Sentence("header_again"))
        elif record := {name: cell for name, cell in zip(names, cells, strict=False) if cell and name in _COLUMNS}:
            yield line, record


def _has_both_sides(sheet: Sheet, line: int, record: dict[str, str]) -> bool:
    if missing := [side for side in ("question", "answer") if side not in record]:
        sheet.fault(line, Sentence(f"row_without_{missing[0]}", text=excerpt(next(iter(record.values())))))
    return not missing


def _listed(record: dict[str, str], key: str) -> list[str]:
    return names_in(record.get(key, "").replace("\n", ";"), ";")


def _add_row(sheet: Sheet, concept: RawConcept, line: int, record: dict[str, str]) -> None:
    for key in record.keys() & {"requires", "formerly"}:
        concept.fields.setdefault(key, []).extend(_listed(record, key))
    if "requires" in record:
        concept.requires_place = concept.requires_place or line
    for key in _ABOUT_THE_CONCEPT:
        if key in record and concept.fields.setdefault(key, record[key]).casefold() != record[key].casefold():
            sheet.fault(line, Sentence("rows_disagree", name=excerpt(concept.fields["name"]), column=key))
    if record.keys() & {"question", "answer", "also", "explanation"} and _has_both_sides(sheet, line, record):
        asked = {"question": record["question"], "key": record["answer"], "explanation": record.get("explanation", "")}
        others = {"also": _listed(record, "also")} if "also" in record else {}
        concept.questions.append(RawQuestion(line, asked | others))


def _read_outline(sheet: Sheet, records: Iterator[tuple[int, dict[str, str]]]) -> None:
    """A row with only a question goes on with the concept above it, as under a merged cell."""
    concepts: dict[str, RawConcept] = {}
    concept = None
    for line, record in records:
        if name := record.get("concept"):
            concept = concepts.setdefault(name, RawConcept(line, {"name": name}))
        elif concept is None or "question" not in record or record.keys() & {"requires", "formerly", "summary"}:
            sheet.fault(line, Sentence("row_without_concept"))
            continue
        _add_row(sheet, concept, line, record)
    sheet.concepts += concepts.values()


def _read_cards(sheet: Sheet, records: Iterator[tuple[int, dict[str, str]]]) -> None:
    deck = Deck(sheet)
    for line, record in records:
        if _has_both_sides(sheet, line, record):
            others = _listed(record, "also")
            card = Card(record["question"], record["answer"], record.get("explanation", ""), also=others)
            deck.add(line, card, record.get("heading", ""))


def _pairs(sheet: Sheet, rows: Iterator[Row]) -> Iterator[tuple[int, dict[str, str]]]:
    for line, cells in rows:
        if len(cells) > 2:
            sheet.fault(line, Sentence("wide_card", count=len(cells)))
        else:
            yield line, {side: cell for side, cell in zip(("question", "answer"), cells, strict=False) if cell}


def _read_headless(sheet: Sheet, head: list[Row], rows: Iterator[Row]) -> None:
    if head and all(len(cells) != 2 for _, cells in head):
        raise Unreadable(Sentence("no_shape"), 1)
    if head and len(head[0][1]) == 2:
        line, (front, back) = head[0]
        if {_column(front), _column(back)} & {"requires", "formerly"}:
            raise Unreadable(Sentence("no_concept_column"), line)
        sheet.remark(line, Sentence("no_header", front=excerpt(front), back=excerpt(back)))
    _read_cards(sheet, _pairs(sheet, rows))


def read(sheet: Sheet, text: str) -> None:
    hint = _EXCEL_HINT.match(text)
    settings, text = anki_text.settings_in(text[hint.end() :] if hint else text)
    separator = anki_text.separator_in(settings) or (hint[1] if hint else _separator(text))
    if settings:
        anki_text.read(sheet, settings, text, separator)
        return
    head, rows = _head(text, separator), rows_of(text, separator)
    if (header := _header(head)) is None:
        _read_headless(sheet, head, rows)
        return
    for line, cells in islice(rows, head.index(header) + 1):
        if line != header[0]:
            sheet.remark(line, Sentence("above_header", text=excerpt(" ".join(cells))))
    names = {_column(title) for title in header[1]}
    if "concept" in names:
        _read_outline(sheet, _records(sheet, header, rows))
    elif {"question", "answer"} <= names and not names & {"requires", "formerly", "summary", "kind"}:
        _read_cards(sheet, _records(sheet, header, rows))
    else:
        raise Unreadable(Sentence("no_concept_column") + Sentence("card_columns"), header[0])
