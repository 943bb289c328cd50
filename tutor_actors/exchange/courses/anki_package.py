"""Reading an Anki package: a zip archive around a SQLite database, which newer versions compress with zstd."""

import sqlite3
import zipfile
import zlib
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import msgspec
import zstandard
from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import DecodeError
from google.protobuf.unknown_fields import UnknownFieldSet

from tutor_actors.algorithms.fsrs import Rating
from tutor_actors.exchange.courses.anki_cards import Template, card_of
from tutor_actors.exchange.courses.decks import MAX_HEADING, TOO_MANY, Deck
from tutor_actors.exchange.courses.html_text import seen
from tutor_actors.exchange.courses.sheet import Sheet, Unreadable, Unusable, excerpt
from tutor_actors.exchange.courses.siblings import label
from tutor_actors.exchange.courses.tracking import Track
from tutor_actors.exchange.sentences import Sentence
from tutor_actors.storage.anki_collection import Collection, open_collection
from tutor_actors.teaching.graph.draft import MAX_FACTS
from tutor_actors.teaching.mastery.review_logs import Review

MAX_UNPACKED_BYTES = 500_000_000
MAX_REVIEWS = 2_000_000
_MEMBERS = ("collection.anki21b", "collection.anki21", "collection.anki2")  # those after the first are decoys
_CHUNK = 1 << 20
_CRAMMED, _MANUAL = 3, 4
_RATINGS = {each.value: each for each in Rating}
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, zstandard.ZstdError, EOFError, NotImplementedError, RuntimeError),
    *(sqlite3.Error, msgspec.DecodeError, DecodeError, ValueError, OverflowError),
)


class _Field(msgspec.Struct):
    name: str


class _OlderTemplate(msgspec.Struct):
    qfmt: str
    afmt: str


class _OlderType(msgspec.Struct):
    flds: list[_Field]
    tmpls: list[_OlderTemplate]


class _NoteType(msgspec.Struct):
    fields: list[str] = []
    templates: list[Template] = []

    def template(self, ordinal: int) -> Template:
        if self.templates and self.templates[0].is_cloze:
            return self.templates[0]
        if not 0 <= ordinal < len(self.templates):
            raise Unusable("template_missing")
        return self.templates[ordinal]


def _unpack(file: IO[bytes], target: Path) -> None:
    with zipfile.ZipFile(file) as archive, target.open("wb") as unpacked:
        member = next((name for name in _MEMBERS if name in archive.namelist()), None)
        if member is None:
            raise Unreadable(Sentence("no_deck"))
        if archive.getinfo(member).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Unreadable(Sentence("oddly_packed"))  # no read would be bounded
        with archive.open(member) as packed:
            source = zstandard.ZstdDecompressor().stream_reader(packed) if member.endswith("b") else packed
            while chunk := source.read(_CHUNK):
                if unpacked.tell() + len(chunk) > MAX_UNPACKED_BYTES:
                    raise Unreadable(Sentence("too_large_unpacked", limit=MAX_UNPACKED_BYTES // 10**6))
                unpacked.write(chunk)


def _template(config: bytes) -> Template:
    """The first two fields of its protocol buffer are the front and the back."""
    fields = UnknownFieldSet(Empty.FromString(config))
    found = {fields[at].field_number: fields[at].data for at in range(len(fields))}
    return Template(*(side.decode() if isinstance(side := found.get(n), bytes) else "" for n in (1, 2)))


def _types_and_decks(collection: Collection) -> tuple[dict[int, _NoteType], dict[int, list[str]]]:
    types: dict[int, _NoteType] = {}
    if collection.has_type_tables:
        for key, name in collection.fields():
            types.setdefault(key, _NoteType()).fields.append(name)
        for key, config in collection.templates():
            types.setdefault(key, _NoteType()).templates.append(_template(config))
        return types, {key: name.split("\x1f") for key, name in collection.decks().items()}
    older, decks = collection.older_types_and_decks()
    for key, each in msgspec.json.decode(older, type=dict[int, _OlderType]).items():
        types[key] = _NoteType([field.name for field in each.flds], [Template(t.qfmt, t.afmt) for t in each.tmpls])
    return types, {
        key: each.name.split("::") for key, each in msgspec.json.decode(decks, type=dict[int, _Field]).items()
    }


def _logs(rows: Iterable[tuple[int, int, int, int, int]]) -> dict[int, list[Review]]:
    """With no ease factor, a crammed review left the schedule alone, and a manual entry reset the card."""
    logs: dict[int, list[Review]] = {}
    for milliseconds, card, button, kind, factor in rows:
        if kind == _MANUAL and not factor:
            logs.pop(card, None)
        elif button in _RATINGS and (kind != _CRAMMED or factor):
            logs.setdefault(card, []).append(Review(milliseconds / 1_000, _RATINGS[button]))
    return logs


def _read_cards(sheet: Sheet, collection: Collection, track: Track, *, with_history: bool) -> None:
    cards, reviews = collection.counts()
    if cards > 2 * MAX_FACTS:  # some may be left out
        raise Unreadable(TOO_MANY)
    if with_history and reviews > MAX_REVIEWS:
        raise Unreadable(Sentence("too_many_reviews", count=reviews, limit=MAX_REVIEWS))
    if reviews and not with_history:
        sheet.remark(0, Sentence("history_ignored", count=reviews))
    (types, decks), logs = _types_and_decks(collection), _logs(collection.reviews()) if with_history else {}
    deck, paths, suspended = Deck(sheet), list[list[str]](), 0
    for key, ordinal, home, is_suspended, note_type, guid, values in track(collection.cards(), cards, "Reading"):
        kind, texts = types.get(note_type, _NoteType()), values.split("\x1f")
        try:
            card = card_of(kind.template(ordinal), dict(zip(kind.fields, texts, strict=False)), ordinal + 1)
        except Unusable as unusable:
            sheet.leave_out(0, unusable.reason, f"cid:{key} {seen(texts[0][:1_000]).text}")
            continue
        deck.add(
            0, card, reviews=logs.get(key, ()), note=guid and label(guid), origin=guid and label(guid, ordinal + 1)
        )
        paths += [decks.get(home, [])] * (len(sheet.concepts) - len(paths))
        suspended += is_suspended
    if suspended:
        sheet.remark(0, Sentence("suspended", count=suspended))
    _name_and_order(sheet, paths)


def _name_and_order(sheet: Sheet, paths: list[list[str]]) -> None:
    """The deck that holds all the cards names the course, and the subdecks below it are headings."""
    shared = [names[0] for names in takewhile(lambda names: len(set(names)) == 1, zip(*paths, strict=False))]
    if shared and shared != ["Default"]:
        sheet.fields["name"] = shared[-1]
    for concept, path in zip(sheet.concepts, paths, strict=True):
        concept.fields["heading"] = excerpt("::".join(path[len(shared) :]), MAX_HEADING)
    sheet.concepts.sort(key=lambda concept: concept.fields["heading"].casefold())


def read(sheet: Sheet, file: IO[bytes], track: Track, *, with_history: bool) -> None:
    try:
        with TemporaryDirectory() as folder:
            _unpack(file, path := Path(folder, "collection"))
            with open_collection(path) as collection:
                _read_cards(sheet, collection, track, with_history=with_history)
    except _DAMAGE as error:
        raise Unreadable(Sentence("damaged", error=str(error))) from error
