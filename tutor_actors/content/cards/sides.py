"""The front or the back of a card, whole."""

from msgspec import Struct

from tutor_actors.content.cards import latex_tags, mathjax, sounds
from tutor_actors.content.cards.templates import Filler
from tutor_actors.model.anki import Card, NoteType


class Side(Struct, frozen=True, gc=False):
    html: str
    css: str
    number: int  # of the card in its note, which the styles may depend on
    is_back: bool  # unread: the sandbox's script reads it


def side(note_type: NoteType, card: Card, *, back: bool) -> Side:
    """It raises `TooLong`, but not for a card that a course holds."""
    filler = Filler(note_type, card)
    filled = sounds.as_players(filler.back(sounds.quiet(filler.front(answered=True))) if back else filler.front())
    filled = latex_tags.as_pictures(filled, card.latex) if card.latex else latex_tags.as_markup(filled)
    return Side(mathjax.typeset(filled), note_type.css, filler.number, back)
