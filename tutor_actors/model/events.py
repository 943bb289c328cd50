"""The journal's vocabulary. An event holds outcomes, so replaying it reruns no formula.

Class and field names are the storage format. Add events and fields (with defaults); rename and remove none.
"""

from msgspec import Struct

from tutor_actors.algorithms.prediction import Skill
from tutor_actors.model.concept import Concept, ErrorType, Progress, Transfer
from tutor_actors.model.domain import Drill, Issued, Pace, Probe, Scheduler, Source, Tally
from tutor_actors.model.learner import ActivityType, Affect, Intention, Prediction, Profile, Session
from tutor_actors.model.mail import Ending, Post
from tutor_actors.model.receipts import Receipt


class Event(Struct, tag=True, tag_field="event", omit_defaults=True, gc=False):
    at: float


class Imported(Event):
    """The learner came from another database, and keeps the id that they had there."""

    learner_id: str


class ProfileSet(Event):
    profile: Profile
    webhook_given: bool = False


class DomainCreated(Event):
    domain: str
    name: str
    guided: bool = False
    scheduler: Scheduler = "fsrs"
    inherits: str = ""  # a deleted domain
    entry_entropy: float = 0.0


class DomainDescribed(Event):
    domain: str
    goal: str
    framings: dict[str, str]


class DomainFocused(Event):
    domain: str


class DomainArchived(Event):
    domain: str
    archived: bool


class DomainDeleted(Event):
    domain: str
    erase: bool = False


class GraphChanged(Event):
    domain: str
    concepts: tuple[Concept, ...] = ()  # new or changed, without their progress
    removed: tuple[int, ...] = ()
    reports: tuple[str, ...] = ()


class RelevanceSet(Event):
    domain: str
    scores: dict[int, float]


class Words(Struct, frozen=True, omit_defaults=True, gc=False):
    """A graded drill, in the learner's own words."""

    question: str
    answer: str
    question_digest: int
    criteria_met: tuple[bool, ...] = ()


class Answered(Event):
    type: ActivityType
    receipt: Receipt
    progress: Progress
    ability: Skill
    pace: Pace
    session: Session
    counted: Tally
    slip: float
    guess: float
    attempt_id: str = ""
    seconds: int | None = None
    confidence: float | None = None
    hints: int = 0
    error_type: ErrorType = ""
    notes: str = ""
    misconception: str = ""
    misconception_detail: str = ""
    calibration_id: str = ""
    words: Words | None = None


class AnswerUndone(Event):
    day: int


class ProgressSet(Event):
    """Progress that no single answer earned: from placement, or an import."""

    domain: str
    progress: dict[int, Progress]


class PlanAccepted(Event):
    domain: str
    concept: int


class ActivityIssued(Event):
    domain: str
    issued: Issued


class SessionClosed(Event):
    pass


class IntentionSet(Event):
    intention: Intention


class AffectRecorded(Event):
    affect: Affect


class Predicted(Event):
    id: str
    prediction: Prediction


class PredictionScored(Event):
    id: str
    day: int
    actual: float


class TransferScored(Event):
    domain: str
    concept: int
    transfer: Transfer
    session_id: str = ""


class Researched(Event):
    domain: str
    notes: tuple[str, ...] = ()
    sources: tuple[Source, ...] = ()


class DrillOpened(Event):
    domain: str
    drill: Drill


class ProbePicked(Event):
    domain: str
    concept: int | None


class Probed(Event):
    drill_id: str
    day: int
    probe: Probe
    receipt: Receipt
    words: Words


class MailEvent(Event):
    """Changes the outbox and nothing else."""


class PostQueued(MailEvent):
    post: Post


class PostConsidered(MailEvent):
    kind: str
    day: int


class PostEnded(MailEvent):
    id: int
    ending: Ending
    day: int


class MailHeld(MailEvent):
    until: float
    failures: int


class WebhookDied(Event):
    pass


class AlarmSet(MailEvent):
    alarm: float | None


AnyEvent = (
    Imported | ProfileSet | DomainCreated | DomainDescribed | DomainFocused | DomainArchived | DomainDeleted
    | GraphChanged | RelevanceSet | Answered | AnswerUndone | ProgressSet | PlanAccepted | SessionClosed
    | IntentionSet | AffectRecorded | Predicted | PredictionScored | TransferScored | Researched | DrillOpened
    | ProbePicked | Probed | PostQueued | PostConsidered | PostEnded | MailHeld | WebhookDied | AlarmSet
    | ActivityIssued
)  # fmt: skip
