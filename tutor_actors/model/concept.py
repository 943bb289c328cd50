"""A concept, and one learner's progress on it.

Structs with `array_like` are stored by position: add fields at the end, with a default. Untouched progress is not
stored, so its defaults are part of the storage format too.
"""

from typing import Literal

from msgspec import Struct

from tutor_actors.algorithms import bkt, fsrs, prediction, sm2

ErrorType = Literal["", "SYNTAX_ERROR", "LOGIC_ERROR", "KNOWLEDGE_GAP"]
RUNGS = ("recall", "explain_back", "apply")
RECALL, EXPLAIN_BACK, APPLY = range(3)


class Failure(Struct, frozen=True, array_like=True, gc=False):
    at: float
    day: int
    hints: int
    error_type: ErrorType
    misconception: str


class Progress(Struct, frozen=True, array_like=True, gc=False):
    """Replaced whole by each answer, so that an event can carry it and an undo can restore it."""

    p: float = bkt.PRIOR
    skill: prediction.Skill = prediction.NEW_CONCEPT
    card: fsrs.Card | None = None
    sm2_card: sm2.Card | None = None
    mastered: bool = False
    mastery_changed_at: float = 0.0
    attempts: int = 0
    successes: int = 0
    clean_run: int = 0
    fail_run: int = 0
    best_p: float = bkt.PRIOR
    stalled: int = 0  # answers since p last beat best_p
    seen_at: float = 0.0
    seen_day: int = 0
    days: int = 0  # distinct days with an answer
    initiated: int = 0  # answers that no nudge prompted
    failure: Failure | None = None  # the latest, while it is recent
    challenges: str = ""  # a letter for each of the last 50 answers: C, F, T, or "." for any other type
    challenge_passed: bool = False
    rung: int = RECALL
    applied: bool = False  # passed `apply` since mastery was last revoked
    server_marked: bool = False  # likewise, passed a drill that the server marked
    placed: bool = False
    provisional: bool = False  # placed as an ancestor, and not yet passed

    @property
    def due(self) -> float | None:
        card = self.sm2_card or self.card
        return card.due if card else None

    def retention(self, now: float) -> float:
        return fsrs.retrievability(self.card, now) if self.card else 1.0


UNTOUCHED = Progress()


class Misconception(Struct, frozen=True, array_like=True, gc=False):
    label: str
    detail: str
    count: int
    first_at: float
    last_at: float
    successes_then: int  # the concept's successes when it was last seen


class Transfer(Struct, frozen=True, array_like=True, gc=False):
    context: str
    score: float
    at: float


class Concept(Struct, omit_defaults=True, gc=False):
    id: int
    name: str
    requires: tuple[int, ...] = ()
    heading: str = ""
    summary: str = ""
    progress: Progress = UNTOUCHED
    misconceptions: tuple[Misconception, ...] = ()
    transfers: tuple[Transfer, ...] = ()  # oldest first
