"""The open learner model: what the tutor believes about the learner, in terms that they can check."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from tutor_actors.model.calendar import DAY
from tutor_actors.model.enrolment import DAWN, Enrolment
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.reflection import metacognition, sessions
from tutor_actors.teaching.reflection.metacognition import Trend
from tutor_actors.teaching.reports import alerts, reviews
from tutor_actors.teaching.scheduling.frontier import Frontier, Node, frontier

WEEK = 7 * DAY


class Buckets(Struct, frozen=True):
    """How many concepts are in each state."""

    solid: int = 0
    in_progress: int = 0
    fragile: int = 0
    not_started: int = 0

    @property
    def share_solid(self) -> float:
        return round(self.solid / max(1, self.solid + self.in_progress + self.fragile + self.not_started), 4)


class Focus(Struct, frozen=True):
    concept: str
    alert: alerts.Kind | None  # None: it is simply next to learn
    urgency: alerts.Urgency


class Portrait(Struct, frozen=True, kw_only=True):
    buckets: Buckets
    focus: Focus | None
    bias: float
    autonomy_trend: Trend | None
    affect_trend: Trend | None
    actionable: bool


class Turning(Struct, frozen=True):
    at: float
    kind: Literal["mastered", "lost", "fading", "streak"]
    concept: str = ""


class Gain(Struct, frozen=True):
    concept: str
    p: float
    p_before: float


def _bucket(ctx: Context, view: Frontier, node: Node) -> str:
    if view.gate.is_met(node.concept.id):
        return "fragile" if node.progress.recall(view.day_end) < ctx.rules.fading else "solid"
    return "fragile" if node.progress.p < ctx.rules.lesson_below else "in_progress"


def buckets(ctx: Context, enrolment: Enrolment) -> Buckets:
    view = frontier(ctx, enrolment)
    begun = (node for node in view.touched() if node.progress.attempts or node.progress.mastered)
    counts = Counter(_bucket(ctx, view, node) for node in begun if node.concept.id not in view.set_aside)
    return Buckets(**counts, not_started=view.total - counts.total())


def _focus(ctx: Context, enrolment: Enrolment) -> Focus | None:
    found = alerts.pending(ctx, [enrolment])
    for kind in ("FORGETTING", "ZPD_DRIFT", "PLATEAU"):
        if alert := next((alert for alert in found if alert.kind == kind), None):
            return Focus(alert.concept, alert.kind, alert.urgency)
    available = frontier(ctx, enrolment).available(limit=1)
    return Focus(available[0].name, None, "info") if available else None


def _trend(values: Sequence[float], step: float) -> Trend | None:
    if len(values) < 3:
        return None
    change = values[-1] - values[-3]
    return "improving" if change > step else "declining" if change < -step else "stable"


def portrait(ctx: Context, enrolment: Enrolment) -> Portrait:
    focus, bias = _focus(ctx, enrolment), round(metacognition.bias(ctx.learner), 4)
    autonomy = _trend(metacognition.autonomy_scores(ctx.learner), 0.10)
    affect = _trend([affect.satisfaction for affect in ctx.learner.affects if affect.satisfaction], 1)
    return Portrait(
        buckets=buckets(ctx, enrolment),
        focus=focus,
        bias=bias,
        autonomy_trend=autonomy,
        affect_trend=affect,
        actionable=focus is not None or abs(bias) > ctx.rules.bias_diverging or "declining" in (autonomy, affect),
    )


def turnings(ctx: Context, enrolments: Sequence[Enrolment]) -> list[Turning]:
    """The week's changes of state, newest first."""
    found = []
    for enrolment in enrolments:
        view = frontier(ctx, enrolment)
        for node in view.touched():
            progress = node.progress
            found.append(Turning(progress.mastery_changed_at, "mastered" if progress.mastered else "lost", node.name))
            if progress.card and not view.gate.is_locked(node.concept):
                found.append(Turning(reviews.falls_below(ctx, progress.card, ctx.rules.fading), "fading", node.name))
    if sessions.streak_days(ctx):
        found.append(Turning(ctx.learner.session.streak_since, "streak"))
    order = ("mastered", "fading", "lost", "streak")
    this_week = (turning for turning in found if 0 <= ctx.now - turning.at <= WEEK)
    return sorted(this_week, key=lambda each: (each.at, order.index(each.kind), each.concept), reverse=True)


def gains(ctx: Context, enrolment: Enrolment) -> list[Gain]:
    """Of the last month, the largest first."""
    concepts, earliest = enrolment.course.concepts, dict[int, float]()
    for day, values in reversed(enrolment.diary.p_at_dawn.items()):
        if day > ctx.day - 30:
            earliest.update(DAWN.iter_unpack(values))
    moves = (
        Gain(concepts[key].name, ctx.progress(enrolment, key).p, p) for key, p in earliest.items() if key in concepts
    )
    risen = (move for move in moves if move.p - move.p_before > 0.05)
    return sorted(risen, key=lambda gain: (gain.p_before - gain.p, gain.concept))


def mastered_this_week(ctx: Context, enrolment: Enrolment) -> list[str]:
    mastered = ((key, each.mastery_changed_at) for key, each in enrolment.progress.items() if each.mastered)
    return sorted(enrolment.course.names(key for key, at in mastered if ctx.age(at) <= WEEK))
