"""Fading: as autonomy grows, the tutor does less."""

from math import log
from typing import Literal

from msgspec import Struct

from tutor_actors.teaching.context import Context
from tutor_actors.teaching.reflection import metacognition


class Fade(Struct, frozen=True):
    hint_level: Literal["full", "partial", "none"]
    webhook_frequency: Literal["daily", "weekly", "off"]
    zpd_aggressiveness: Literal["gentle", "normal", "push"]
    proactive_review_enabled: bool


LOW = Fade("full", "daily", "gentle", True)
MID = Fade("partial", "weekly", "normal", True)
HIGH = Fade("none", "off", "push", False)
UNFADED = Fade("full", "daily", "normal", True)

_TIERS = {
    "declining": (LOW, LOW, MID),
    "stable": (LOW, MID, HIGH),
    "improving": (MID, HIGH, HIGH),
}
AIM_LOGITS = {name: log(aim / (1 - aim)) for name, aim in {"gentle": 0.78, "normal": 0.70, "push": 0.62}.items()}


def tier(score: float, trend: metacognition.Trend) -> Fade:
    return _TIERS[trend][(score >= 0.3) + (score >= 0.7)]


def fade(ctx: Context) -> Fade:
    if not ctx.rules.fade:
        return UNFADED
    return tier(metacognition.autonomy(ctx, ctx.learner.tallies).score, metacognition.autonomy_trend(ctx.learner))
