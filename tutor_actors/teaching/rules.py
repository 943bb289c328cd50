"""The constants of teaching, as one frozen value. It is passed in, so that a simulation can vary any of them."""

from dataclasses import dataclass
from functools import cached_property

from tutor_actors.algorithms import bkt, prediction
from tutor_actors.model.calendar import HOUR, MINUTE
from tutor_actors.model.progress import Progress


@dataclass(frozen=True, kw_only=True)
class Rules:
    # How an answer moves p, the chance that a concept is known.
    prior: float = bkt.PRIOR
    learn: float = bkt.LEARN
    forget: float = bkt.FORGET
    slip: float = bkt.SLIP
    guess: float = bkt.GUESS

    # Mastery, and the gate.
    mastery: float = 0.85  # the least p
    clean_run_to_master: int = 5  # enough, even if the next answer is not yet predicted to be right
    failures_to_revoke: int = 2
    unlocks_at: float | None = None  # a p at which a prerequisite is met without being mastered
    known_at: float = 0.85  # from this p up, a hint counts as dependence
    successes_to_resolve: int = 3  # a misconception

    # Cut-offs of retention, reached at about 3, 6 and 16 times a card's stability.
    fading: float = 0.80
    forgetting: float = 0.75
    critical: float = 0.65

    # Which concept comes next.
    max_in_progress: int = 4
    max_review_run: int = 2
    max_reviews_a_day: int = 20
    max_debug_run: int = 3
    anti_repeat: int = 3  # how many of the last concepts are skipped if there is another
    diagnostic_answers: int = 8
    diagnostic_bits: float = 0.2
    unscored_relevance: float = 0.5
    max_tradeoff: float = 0.15  # the most retention that a negotiation may give up

    # Which exercise is set on it.
    lesson_below: float = 0.30  # of p, like the next two
    practice_below: float = 0.70
    least_rise: float = 0.025  # a smaller gain is no progress
    plateau_answers: int = 3
    struggle_failures: int = 3
    easiest: float = 0.30
    hardest: float = 0.85
    too_hard_below: float = 0.55  # the predicted chance of a right answer
    transfer_pass: float = 0.5

    # Placement. A learner who has been placed twice is no lucky beginner, and is given longer.
    placed_p: float = 0.9
    max_fruitless_probes: int = 8
    max_fruitless_probes_once_proven: int = 16

    # Sessions.
    session_gap_seconds: float = 2 * HOUR
    pause_seconds: float = 15 * MINUTE  # a longer gap between answers is not active time
    overload_seconds: float = 45 * MINUTE

    # Self-estimates. Bias runs from −1 to 1, and one point of a rating from 1 to 5 is 0.25.
    bias_drift: float = 0.25
    bias_diverging: float = 0.375
    fade: bool = False  # whether the tutor does less as autonomy grows

    @cached_property
    def untouched(self) -> Progress:
        """What is assumed of a concept that has no progress."""
        return Progress(p=self.prior, skill=prediction.NEW_CONCEPT, best_p=self.prior)
