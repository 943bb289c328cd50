"""Reading the text that Anki exports, whose first lines start with `#` and say what its columns are."""

import html
import re
from urllib.parse import unquote

from tutor_actors.exchange.courses.anki_cards import Template, card_of, cloze_numbers
from tutor_actors.exchange.courses.decks import MAX_HEADING, Deck
from tutor_actors.exchange.courses.rows import rows_of
from tutor_actors.exchange.courses.sheet import Sheet, Unreadable, Unusable
from tutor_actors.exchange.courses.siblings import TAG, label
from tutor_actors.exchange.sentences import Sentence

SETTING = re.compile(
    r"#(separator|html|tags|columns|notetype|deck|if matches|match scope|(?:notetype|deck|tags|guid) column):(.*)\n?",
    re.IGNORECASE,
)
MAX_DELETIONS = 100
_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "space": " ", "pipe": "|", "colon": ":"}
_FORWARD = Template("{{front}}", "{{back}}{{extra}}")
_REVERSED = Template("{{back}}", "{{front}}")
_CLOZE = Template("{{cloze:front}}", "{{back}}{{extra}}")


def settings_in(text: str) -> tuple[dict[str, str], str]:
    """And the text with their lines made empty, so that the other lines keep their numbers."""
    found, at = {}, len(text) - len(text.lstrip("\n"))
    while setting := SETTING.match(text, at):
        found[setting[1].lower()], at = setting[2].strip("\t,; ") or setting[2][:1], setting.end()
    return found, "\n" * text.count("\n", 0, at) + text[at:]


def separator_in(settings: dict[str, str]) -> str | None:
    named = settings.get("separator", "").lower()
    if named and named not in (*_SEPARATORS, *_SEPARATORS.values()):
        raise Unreadable(Sentence("bad_separator", separators=", ".join(_SEPARATORS)), 1)
    return _SEPARATORS.get(named, named) or None


def _templates(note_type: str, fields: dict[str, str]) -> list[tuple[Template, int]]:
    """The text has no templates, so these are those of Anki's own note types."""
    if "image-occlusion:" in fields["front"]:
        raise Unusable("needs_picture")
    if numbers := cloze_numbers(fields["front"]):
        if len(numbers) > MAX_DELETIONS:
            raise Unusable("too_many_clozes", limit=MAX_DELETIONS)
        return [(_CLOZE, number) for number in numbers]
    optional = "optional" in note_type
    both = "reversed" in note_type and (not optional or bool(fields["extra"]))
    fields["extra"] = "" if optional else fields["extra"]
    return [(_FORWARD, 1), (_REVERSED, 2)][: 1 + both]


def read(sheet: Sheet, settings: dict[str, str], text: str, separator: str) -> None:
    if text.strip() and separator not in text:
        raise Unreadable(Sentence("unused_separator", separator=separator), 1)
    columns = {key.split()[0]: value for key, value in settings.items() if key.endswith(" column")}
    deck, is_html = Deck(sheet), settings.get("html", "").lower() == "true"
    for line, cells in rows_of(text, separator):
        numbered = {str(number): cell for number, cell in enumerate(cells, 1)}
        about = settings | {name: numbered.pop(number, "") for name, number in columns.items()}
        values = [cell if is_html else html.escape(cell).replace("\n", "<br>") for cell in numbered.values()]
        front, back, *extra = (*values, "", "")
        fields = {"front": front, "back": back, "extra": "<br>".join(filter(None, extra))}
        try:
            templates = _templates(about.get("notetype", "").lower(), fields)
            cards = [card_of(template, fields, number) for template, number in templates]
        except Unusable as unusable:
            sheet.leave_out(line, unusable.reason, front)
            continue
        guid, tags = about.get("guid", ""), about.get("tags", "").split()
        tagged = next((unquote(tag.removeprefix(TAG))[:MAX_HEADING] for tag in tags if tag.startswith(TAG)), "")
        note = tagged or (label(guid) if guid else label(front, back))
        for card, (_, number) in zip(cards, templates, strict=True):
            deck.add(line, card, about.get("deck", ""), note=note, origin=guid and label(guid, number))
