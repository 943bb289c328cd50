"""The prerequisite gate. This is the one place that decides what is locked."""

from collections.abc import Container, Mapping

from msgspec import Struct

from tutor_actors.model.progress import Progress
from tutor_actors.model.records import Concept
from tutor_actors.teaching.rules import Rules


def opens_early(rules: Rules, p: float) -> bool:
    """Whether a concept with this estimate opens its successors before it is mastered."""
    return rules.unlocks_at is not None and p >= rules.unlocks_at


class Gate(Struct, frozen=True, gc=False):
    """A concept is locked while it is not mastered and one of its direct prerequisites is not met."""

    progress: Mapping[int, Progress]
    rules: Rules

    def is_met(self, concept_id: int) -> bool:
        progress = self.progress.get(concept_id)
        return progress is not None and (progress.mastered or opens_early(self.rules, progress.p))

    def is_locked(self, concept: Concept) -> bool:
        for need in concept.requires:
            if not self.is_met(need):
                progress = self.progress.get(concept.id)
                return progress is None or not progress.mastered
        return False

    def missing(self, concept: Concept) -> list[int]:
        """The prerequisites that lock it."""
        return [need for need in concept.requires if not self.is_met(need)] if self.is_locked(concept) else []

    def would_open(self, concept: Concept, *, once_met: Container[int]) -> bool:
        return self.is_locked(concept) and all(need in once_met or self.is_met(need) for need in concept.requires)
