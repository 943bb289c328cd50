"""The front or the back of a card, whole."""

from msgspec import Struct

from tutor_actors.content.cards import latex_tags, mathjax, sounds, work
from tutor_actors.content.cards.templates import Filler
from tutor_actors.model.anki import Card, NoteType


class Side(Struct, frozen=True, gc=False):
    html: str
    css: str
    number: int  # of the card in its note, which the styles may depend on
    is_back: bool  # unread: the sandbox's script reads it


def side(note_type: NoteType, card: Card, *, back: bool, budget: work.Budget | None = None) -> Side:
    """It raises `TooLong`. The work is taken from the `budget`, which it may overdraw."""
    filler = Filler(note_type, card)
    filled = filler.back(sounds.quiet(filler.front(answered=True))) if back else filler.front()
    if budget:
        size = len(filled) + len(note_type.css) + work.A_MARK * work.marks(filled)
        budget.left -= filler.work + size // work.CHARACTERS_COPIED
    filled = sounds.as_players(filled)
    filled = latex_tags.as_pictures(filled, card.latex) if card.latex else latex_tags.as_markup(filled)
    return Side(mathjax.typeset(filled, budget), note_type.css, filler.number, back)
