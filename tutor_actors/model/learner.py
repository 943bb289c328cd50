"""Everything held hot for one learner. Each collection is a window or has a limit."""

from typing import Literal

from msgspec import Struct, field

from tutor_actors.algorithms.prediction import Skill
from tutor_actors.model.concept import ErrorType, Misconception, Progress
from tutor_actors.model.domain import Domain, Pace, Tally
from tutor_actors.model.mail import Mail, Window
from tutor_actors.model.receipts import Receipts

ActivityType = Literal[
    "NEW_CONCEPT", "PRACTICE", "RECALL_EXERCISE", "DIAGNOSTIC_PROBE", "DEBUG_MISCONCEPTION", "DEBUGGING_CASE",
    "MASTERY_CHALLENGE", "FEYNMAN_PROMPT", "TRANSFER_PROBE", "REST", "CLOSE_SESSION", "SETUP_DOMAIN",
]  # fmt: skip


class Profile(Struct, frozen=True, omit_defaults=True, gc=False):
    device: str = ""
    language: str = ""
    objective: str = ""
    affect_baseline: str = ""
    calibration_bias: float | None = None
    autonomy_score: float | None = None
    timezone: str = "UTC"
    webhook: str = ""  # the part of the URL after /webhooks/
    do_not_disturb: bool = False
    preferred_windows: tuple[Window, ...] = ()


class Session(Struct, frozen=True, array_like=True, gc=False):
    """The latest session. Replaced whole by each answer."""

    number: int = 0
    started_at: float = 0.0
    last_at: float = 0.0
    active_seconds: float = 0.0
    answers: int = 0
    successes: int = 0
    initiated: bool = False
    day: int = 0
    streak_days: int = 0
    streak_since: float = 0.0


class Recent(Struct, frozen=True, array_like=True, gc=False):
    at: float
    domain: str
    concept: int
    type: ActivityType
    success: bool
    seconds: int | None
    confidence: float | None
    error_type: ErrorType
    notes: str


class Undo(Struct, frozen=True, array_like=True, gc=False):
    """What the last answer replaced."""

    domain: str
    concept: int
    attempt_id: str
    success: bool
    question_digest: int
    progress: Progress
    misconceptions: tuple[Misconception, ...]
    ability: Skill
    pace: Pace
    session: Session
    session_mark: int
    counted: Tally
    calibrated: bool
    plan: int | None


class Affect(Struct, frozen=True, omit_defaults=True, gc=False):
    """Ratings are 1 to 4, or 0 where none was given."""

    id: int
    session_id: str
    created_at: float
    day: int
    at: float
    energy: int = 0
    confidence: int = 0
    satisfaction: int = 0
    difficulty: int = 0
    intent: int = 0
    autonomy: float | None = None


class Prediction(Struct, frozen=True, array_like=True, gc=False):
    domain: str
    concept: int
    predicted: float
    actual: float | None = None


class Intention(Struct, frozen=True, gc=False):
    at: float
    domain: str
    trigger: str
    action: str
    scheduled_for: float | None = None


class Learner(Struct, omit_defaults=True):
    id: str
    created_at: float
    seq: int = 0  # of the last event applied
    profile: Profile = Profile()
    domains: dict[str, Domain] = {}  # the most recently active last
    deleted: dict[str, Domain] = {}  # kept for a later domain of the same name
    session: Session = Session()
    closed_session: int = 0
    closed_at: float = 0.0
    recent: list[Recent] = []
    tallies: list[Tally] = []
    receipts: Receipts = field(default_factory=Receipts)
    undo: Undo | None = None
    affects: list[Affect] = []
    predictions: dict[str, Prediction] = {}
    calibrations: list[tuple[float, int, float]] = []  # when, day, predicted less actual
    intention: Intention | None = None
    mail: Mail = field(default_factory=Mail)

    def active_domains(self) -> list[Domain]:
        """Newest first."""
        return [domain for domain in self.all_domains() if not domain.archived]

    def all_domains(self) -> list[Domain]:
        return sorted(self.domains.values(), key=lambda domain: domain.created_at)[::-1]

    def default_domain(self) -> Domain | None:
        for domain in reversed(self.domains.values()):
            if not domain.archived:
                return domain
        return None
