"""Learner models as pure functions. Times are seconds since the epoch."""

from tutor_actors.algorithms import bkt, fsrs, irt, kst, pfa, prediction, sm2

__all__ = ["bkt", "fsrs", "irt", "kst", "pfa", "prediction", "sm2"]
