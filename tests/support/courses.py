"""Course files for tests. Anki's own library makes the decks."""

from contextlib import closing
from pathlib import Path

import pytest
from anki.collection import Collection, ExportAnkiPackageOptions

from tutor_actors.exchange.courses.reading import FaultyFile, read_course

EXAMPLES = Path(__file__).parents[2] / "examples"


def read(suffix, content, **options):
    return read_course(content.encode() if isinstance(content, str) else content, f"Course{suffix}", **options)


def entries(suffix, content):
    return {entry.name: entry for entry in read(suffix, content).syllabus.entries}


def cards(reading):
    return {(each.text, each.key) for entry in reading.syllabus.entries for each in entry.questions}


def faults(suffix, content):
    with pytest.raises(FaultyFile) as faulty:
        read(suffix, content)
    return [str(each) for each in faulty.value.faults]


def collection(folder):
    return closing(Collection(str(folder / "collection.anki2")))


def package(folder, notes, *, legacy=False, reviews=()):
    """`notes` are a note type, a deck and fields. `reviews` are rows of the first card's log."""
    with collection(folder) as anki:
        for note_type, deck, *fields in notes:
            note = anki.new_note(anki.models.by_name(note_type))
            note.fields[: len(fields)] = fields
            anki.add_note(note, anki.decks.id(deck))
        for at, button, kind, factor in reviews:
            row = (int(at * 1_000), min(anki.find_cards("")), button, factor, kind)
            anki.db.execute("INSERT INTO revlog VALUES (?, ?, 0, ?, 1, 1, ?, 1, ?)", *row)
        options = ExportAnkiPackageOptions(with_scheduling=True, legacy=legacy)
        anki.export_anki_package(out_path=str(folder / "deck.apkg"), options=options, limit=None)
    return folder / "deck.apkg"
