"""A misconception is a label on a failed answer. It stays active until some successes follow it."""

from tutor_actors.model.names import clean, fold
from tutor_actors.model.progress import Misconception, Progress
from tutor_actors.teaching.rules import Rules


def is_active(rules: Rules, progress: Progress, misconception: Misconception) -> bool:
    return progress.successes - misconception.successes_then < rules.successes_to_resolve


def active(rules: Rules, progress: Progress) -> list[Misconception]:
    """Most frequent first."""
    if not progress.misconceptions:
        return []
    found = [known for known in progress.misconceptions if is_active(rules, progress, known)]
    return sorted(found, key=lambda known: (-known.count, -known.last_at))


def label(progress: Progress, text: str) -> str:
    """The label already in use, if this is only another spelling of it."""
    return next((known.label for known in progress.misconceptions if fold(known.label) == fold(text)), clean(text))
