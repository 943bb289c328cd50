"""The constants of teaching, as one frozen value. It is passed in, so that a simulation can vary any of them."""

from dataclasses import dataclass
from functools import cached_property

from tutor_actors.algorithms import bkt, prediction
from tutor_actors.model.calendar import HOUR, MINUTE
from tutor_actors.model.progress import Progress
from tutor_actors.model.records import Kind

MAX_ANSWERS, MAX_MINUTES = 2_000, 600  # in a daily goal


@dataclass(frozen=True, kw_only=True)
class Curve:
    """How the stability of one kind of concept begins and grows, in days, before the learner's own factor."""

    if_known: float = 6.0  # before it was taught
    if_unmissed: float = 1.3
    after_a_miss: float = 0.9
    kept_per_miss: float = 1.0  # after that one
    difficulty: float = 8.7  # on FSRS's scale of 1 to 10
    growth: float = 0.4  # the power of FSRS's growth that a review gives
    kept_on_lapse: float = 0.85
    held_ease: tuple[float, float] = (-2.3, 0.5)  # the bounds of the log of the learner's factor, with time to spare


@dataclass(frozen=True, kw_only=True)
class Rules:
    # How an answer moves p, the chance that a concept is known.
    prior: float = bkt.PRIOR
    learn: float = bkt.LEARN
    forget: float = bkt.FORGET
    slip: float = bkt.SLIP
    guess: float = bkt.GUESS
    cold_guess: float = 0.05  # for a pass with no lesson or practice before it that day

    # Mastery, and the gate.
    mastery: float = 0.85  # the least p
    least_run: int = 3  # of clean passes, in which a cold one counts twice
    misses_a_pass: int = 4  # so many misses ask for one pass more
    longest_run: int = 5
    run_to_regain: int = 2
    least_seconds: float = 3.0  # between two answers that the tutor reports, for the first to count twice
    failures_to_revoke: int = 2
    unlocks_at: float | None = None  # a p at which a prerequisite is met without being mastered
    known_at: float = 0.85  # from this p up, a hint counts as dependence
    successes_to_resolve: int = 3  # a misconception

    repeat_days: int = 14  # a skill's question that was asked within them earns no clean pass
    low_stock: int = 2  # with fewer fresh questions than this on a skill, more are asked for
    stock_for_reviews: int = 3  # and with fewer in all, once it is mastered

    # Asking before teaching, by the recent share of first questions that were passed.
    ask_first_at: float = 0.58
    ask_first_after: int = 5  # such questions
    first_pass_prior: float = 0.2
    cold_weight: float = 0.15  # of one such answer in that share
    taught_weight: float = 0.04

    # Memory.
    skills: Curve = Curve()
    facts: Curve = Curve(if_unmissed=1.8, kept_per_miss=0.6, difficulty=9.0, growth=1.0, held_ease=(-0.5, 0.0))
    least_stability: float = 0.2
    review_slip: float = 0.04  # the share of reviews that are missed although they are remembered
    level_variance: float = 0.3
    slope_variance: float = 0.11
    level_drift: float = 0.001
    slope_drift: float = 0.00002
    fit_gain: float = 1.8
    max_ease: float = 2.3

    # Cut-offs of retention, reached at about 1, 3, 7 and 16 times a card's stability.
    hold_at: float = 0.90  # for a review when there is time to spare
    review_at: float = 0.80  # and when new material competes for it
    fading: float = 0.73
    critical: float = 0.65

    # When a concept comes back.
    leeway: float = 0.15  # the share of its interval by which a review may be moved to a quieter day
    max_leeway_days: int = 7
    placed_checks_a_day: int = 10
    rest_days: int = 2  # between the answers on a hard concept, while other work fills the time
    stuck_after: int = 3  # misses in a row
    max_rest_days: int = 16
    fold_below: float = 0.84  # the retention under which an exercise is asked to use a prerequisite
    fold_credit: float = 0.2  # the share of the time since its last review that a pass then takes off
    max_folded: int = 2
    exam_lead: float = 0.25  # the last review comes this share of its interval before an exam
    exam_days: int = 4  # but no more than this
    exam_gaps: int = 8  # with time to spare, no gap is longer than the days to the exam divided by this
    exam_near_days: int = 30
    exam_delay: float = 1.5  # by how many intervals a review may be put off to become that one

    # Which concept comes next.
    max_in_progress: int = 8
    max_review_run: int = 6
    daily_answers: int = 60  # the goal of a learner who has set none
    keep_going: int = 10  # the fewest answers that are added when they ask for more
    turn: int = 10  # answers of new material in one course, before another has its turn
    exam_first_days: int = 7  # so near its exam, a course goes before the others' reviews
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
    easiest: float = 0.30
    hardest: float = 0.85
    too_hard_below: float = 0.55  # the predicted chance of a right answer
    transfer_pass: float = 0.5

    # Placement. A learner who has been placed twice is no lucky beginner, and is given longer.
    placed_p: float = 0.9
    probes_before_offer: int = 30  # to stop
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

    def curve(self, kind: Kind) -> Curve:
        return self.facts if kind == "fact" else self.skills

    @cached_property
    def untouched(self) -> Progress:
        """What is assumed of a concept that has no progress."""
        return Progress(p=self.prior, skill=prediction.NEW_CONCEPT, best_p=self.prior)
