"""A domain (a topic, in the guided flow): a prerequisite graph and where the learner stands in it."""

import struct
from functools import cached_property
from typing import Any, Literal

from msgspec import Struct

from tutor_actors.algorithms import prediction
from tutor_actors.model.concept import Concept

Scheduler = Literal["fsrs", "sm2"]
Check = Literal["choice", "number", "text", "rubric"]
WON, FAILED = 1, 2
DAWN = struct.Struct("<If")  # a concept, and its p before its first answer of a day


class Pace(Struct, frozen=True, array_like=True, gc=False):
    """What the latest answers mean for the next choice. Replaced whole by each answer."""

    diagnostic: bool = True
    answers: int = 0
    latest: tuple[int, ...] = ()  # the last distinct concepts, newest first
    review_run: int = 0
    debug_run: int = 0
    value_briefs: int = 0
    crossed: float = 0.0  # the milestone that the last answer took p past, if any
    p_before: float = 0.0


class Tally(Struct, array_like=True, gc=False):
    """One day's totals."""

    day: int
    answers: int = 0
    initiated: int = 0
    sessions: int = 0
    initiated_sessions: int = 0
    known_answers: int = 0  # on concepts already at the mid threshold
    known_hints: int = 0
    repeats: int = 0  # anything but a first lesson
    proactive: int = 0
    reviews: int = 0
    active_seconds: int = 0


class Drill(Struct, frozen=True, omit_defaults=True, gc=False):
    id: str
    concept: int
    at: float
    question: str
    check: Check
    rung: int
    key: str = ""
    also: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    tolerance: float = 0.0
    rubric: tuple[str, ...] = ()
    replacement: bool = False
    probe: bool = False


class Probe(Struct, frozen=True, array_like=True, gc=False):
    """A graded placement question."""

    at: float
    concept: int
    outcome: Literal["failed", "helped", "passed", "placed"]
    reach: int  # how many concepts it could have placed


class Issued(Struct, frozen=True, gc=False):
    """An activity that was handed out, and awaits its answer."""

    attempt: tuple[int, int | None, int]  # the domain's turn and plan, and the day
    at: float
    concept: int
    reason: Literal["plan", "misconception", "review", "probe", "learn", "optional"]
    recall: bool
    phase: Literal["DIAGNOSTIC", "INSTRUCTION", "MAINTENANCE"]


class Source(Struct, frozen=True, gc=False):
    title: str
    url: str


class Derived:
    """What `pedagogy` has worked out from a domain. It is never stored, and can be dropped at any time."""

    __slots__ = ("changed", "frontier", "ids", "issued", "mentions")

    def __init__(self, concepts: dict[int, Concept]) -> None:
        self.ids = {concept.name: concept.id for concept in concepts.values()}
        self.changed: list[int] = []  # concepts whose progress the frontier has yet to see
        self.frontier: Any = None
        self.issued: Any = None
        self.mentions: Any = None


class Domain(Struct, omit_defaults=True, dict=True):
    id: str
    name: str
    created_at: float
    guided: bool = False
    scheduler: Scheduler = "fsrs"
    goal: str = ""
    framings: dict[str, str] = {}
    archived: bool = False

    concepts: dict[int, Concept] = {}  # in declared order
    dormant: dict[str, Concept] = {}  # removed or inherited: their progress returns with their name
    former_names: dict[str, int] = {}  # so that notes on a renamed concept stay behind its lock
    next_concept_id: int = 1
    graph_version: int = 0
    edits: list[tuple[float, str]] = []  # those that opened the gate or renamed what was mastered
    relevance: dict[int, float] = {}
    relevance_version: int = 0
    relevance_at: float | None = None

    ability: prediction.Skill = prediction.NEW_LEARNER
    pace: Pace = Pace()
    entry_entropy: float = 0.0
    turn: int = 0  # raised by answers and undos; names the next attempt
    plan: int | None = None  # the concept that the learner negotiated
    issued: Issued | None = None  # as it stood when the learner last left memory
    undone_failures: int = 0
    session: int = 0  # the number of the session that `session_marks` describes
    session_marks: dict[int, int] = {}  # concept: WON | FAILED
    tallies: list[Tally] = []
    p_at_dawn: dict[int, bytes] = {}  # day: a DAWN for each concept answered; as objects, a third of a hot learner

    notes: list[str] = []
    sources: list[Source] = []
    drill: Drill | None = None
    abandoned: dict[int, float] = {}  # concept: when its ungraded drill was opened
    spent_day: int = 0
    spent_questions: set[int] = set()  # digests of the questions passed or undone on `spent_day`
    probe: int | None = None  # the concept that placement has picked
    probes: list[Probe] = []

    @cached_property
    def derived(self) -> Derived:
        return Derived(self.concepts)

    def forget_derived(self) -> None:
        self.__dict__.pop("derived", None)
        self.issued = None

    def mark_changed(self, concept: int) -> None:
        derived = self.__dict__.get("derived")
        if derived is not None and derived.frontier is not None:
            derived.changed.append(concept)

    def graph(self) -> dict[int, tuple[int, ...]]:
        return {concept.id: concept.requires for concept in self.concepts.values()}
