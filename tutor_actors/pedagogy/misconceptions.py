"""A misconception is a label on a failed answer. It stays active until three successes follow it."""

from tutor_actors.model.calendar import iso_time
from tutor_actors.model.concept import Concept, Misconception
from tutor_actors.pedagogy.names import clean, fold
from tutor_actors.pedagogy.turn import Json

SUCCESSES_TO_RESOLVE = 3


def is_active(concept: Concept, misconception: Misconception) -> bool:
    return concept.progress.successes - misconception.successes_then < SUCCESSES_TO_RESOLVE


def active(concept: Concept) -> list[Misconception]:
    """Most frequent first."""
    found = [known for known in concept.misconceptions if is_active(concept, known)]
    return sorted(found, key=lambda known: (-known.count, -known.last_at))


def label(concept: Concept, text: str) -> str:
    """The label already in use, if this is only another spelling of it."""
    return next((known.label for known in concept.misconceptions if fold(known.label) == fold(text)), clean(text))


def describe(concept: Concept, misconception: Misconception) -> Json:
    return {
        "concept": concept.name,
        "misconception_type": misconception.label,
        "count": misconception.count,
        "first_seen": iso_time(misconception.first_at),
        "last_seen": iso_time(misconception.last_at),
        "last_error_detail": misconception.detail,
        "status": "active" if is_active(concept, misconception) else "resolved",
    }
