"""Decks with note types of their own, made by Anki's library, and what a screen shows of a card."""

import json

from anki.collection import ExportAnkiPackageOptions
from selectolax.lexbor import LexborHTMLParser

from tests.support.courses import collection, read
from tutor_actors.content.cards.sides import side

BACK = "{{FrontSide}}<hr id=answer>{{Back}}"


def note(*fields, front="{{Front}}", back=BACK, css="", kind="Basic", tags=(), suspended=False):
    """Of any `kind` but Basic, it has that note type's own templates."""
    return locals()


def deck(folder, *notes, files=(), form="apkg"):
    """`form` is apkg, legacy or colpkg."""
    (folder := folder / f"deck-{len(list(folder.iterdir()))}").mkdir()
    with collection(folder) as anki:
        for name, content in dict(files).items():
            anki.media.write_data(name, content)
        for number, each in enumerate(notes):
            kind = anki.models.by_name(each["kind"])
            if each["kind"] == "Basic":
                kind = anki.models.copy(kind)
                anki.models.add_field(kind, anki.models.new_field("Extra"))
                kind["tmpls"][0] |= {"qfmt": each["front"], "afmt": each["back"]}
                kind["css"] += each["css"]
                anki.models.update_dict(kind)
            made = anki.new_note(anki.models.get(kind["id"]))
            made.fields[: len(each["fields"])], made.tags, made.guid = each["fields"], list(each["tags"]), f"n{number}"
            anki.add_note(made, anki.decks.id("Birds"))
            anki.sched.suspend_cards(made.card_ids() if each["suspended"] else [])
        if form == "colpkg":
            anki.export_collection_package(str(folder / "deck"), include_media=True, legacy=False)
        else:
            options = ExportAnkiPackageOptions(with_scheduling=True, with_media=True, legacy=form == "legacy")
            anki.export_anki_package(out_path=str(folder / "deck"), options=options, limit=None)
    return (folder / "deck").read_bytes()


def questions(content, suffix=".apkg"):
    """Each with the HTML of its front and its back."""
    syllabus = read(suffix, content).syllabus
    for question in (entry.questions[0] for entry in syllabus.entries):
        note_type = syllabus.note_types[question.card.note_type]
        yield question, *(side(note_type, question.card, back=back).html for back in (False, True))


def framed(screen):
    """The HTML of each side that a screen holds."""
    return [json.loads(each.attributes["data-side"])["html"] for each in LexborHTMLParser(screen).css("anki-card")]


async def inside(page, place=0):
    """The frame that a card's own markup is in, once it is shown."""
    holder = await page.locator("anki-card.drawn iframe").nth(place).element_handle()
    return (await holder.content_frame()).child_frames[0]
