"""The posts that the server writes itself, in the learner's language."""

import re
from collections.abc import Iterable, Iterator

from tutor_actors.algorithms import fsrs
from tutor_actors.messages import say
from tutor_actors.model.calendar import DAY, learner_day
from tutor_actors.model.domain import Domain
from tutor_actors.pedagogy import alerts, metacognition, olm
from tutor_actors.pedagogy.frontier import Node, frontier
from tutor_actors.pedagogy.rules import CRITICAL
from tutor_actors.pedagogy.turn import Turn

MAX_OLM_DOMAINS = 3
_MARKDOWN = re.compile(r"([\\`*_~|\[\]()<>#@:-])")


def plain(name: str) -> str:
    """Escaped, so that Discord shows a name as it is: no emphasis, link, mention or heading."""
    return _MARKDOWN.sub(r"\\\1", " ".join(name.split()))


def _listed(names: Iterable[str]) -> str:
    return ", ".join(plain(name) for name, _ in zip(names, range(5), strict=False))


def _carded(turn: Turn) -> Iterator[Node]:
    for domain in turn.learner.active_domains():
        view = frontier(turn, domain)
        yield from (*view.due, *view.scheduled)


def critical_at(turn: Turn) -> float | None:
    """When the first concept is, or will be, close to forgotten."""
    return min((fsrs.falls_below(node.card, CRITICAL) for node in _carded(turn) if node.card), default=None)


def forgetting(turn: Turn) -> str:
    worst = sorted((node.retention, node.name) for node in _carded(turn) if node.retention < CRITICAL)
    language = turn.learner.profile.language
    return say(language, "nudge.forgetting", concepts=_listed(name for _, name in worst)) if worst else ""


def _bias_line(turn: Turn) -> str:
    bias = metacognition.bias(turn.learner)
    if abs(bias) <= metacognition.BIAS_DIVERGING:
        return ""
    return say(turn.learner.profile.language, f"nudge.metacog_{'over' if bias > 0 else 'under'}estimate")


def metacognitive(turn: Turn) -> dict[str, str]:
    """Kind: text. Only while the finding is fresh, so that an absent learner is not told it every day."""
    learner, language = turn.learner, turn.learner.profile.language
    concepts = [concept for domain in learner.active_domains() for concept in domain.concepts.values()]

    def is_news(kind: str, at: float) -> bool:
        told_days_ago = turn.days_since(learner.mail.sent.get(kind, 0))
        told = told_days_ago <= turn.days_since(learner_day(at, learner.profile.timezone))
        return turn.age(at) < DAY and not told

    blocked = [
        c.name for c in concepts if alerts.transfer_blocked(c) and is_news("metacog_transfer", c.transfers[-1].at)
    ]
    found = {}
    if metacognition.dependency_increasing(learner) and is_news("metacog_dependency", learner.affects[-1].at):
        found["metacog_dependency"] = say(language, "nudge.metacog_dependency")
    if metacognition.negative_affect(turn) and is_news("metacog_affect", learner.affects[-1].at):
        found["metacog_affect"] = say(language, "nudge.metacog_affect")
    if (line := _bias_line(turn)) and is_news("metacog_calibration", learner.calibrations[-1][0]):
        found["metacog_calibration"] = line
    if blocked:
        found["metacog_transfer"] = say(language, "nudge.metacog_transfer", concepts=_listed(blocked))
    return found


def _learner_model(turn: Turn, domain: Domain) -> str:
    snapshot, language = olm.snapshot(turn, domain), turn.learner.profile.language
    if not snapshot["has_actionable"]:
        return ""
    lines = [say(language, "olm.buckets", **{name: snapshot[name] for name in olm.BUCKETS})]
    if "focus_concept" in snapshot:
        lines.append(say(language, "olm.focus", concept=plain(snapshot["focus_concept"])))
    trends = (
        say(language, f"olm.{name}_{trend}")
        for name in ("autonomy", "affect")
        if (trend := snapshot.get(f"{name}_trend", "stable")) != "stable"
    )
    lines.append(_bias_line(turn) or next(trends, ""))
    progress = snapshot["kst_progress"]
    stage = "starting" if progress < 0.30 else "midway" if progress < turn.rules.unlock else "nearly"
    return "\n".join(filter(None, [*lines, say(language, f"olm.{stage}")]))


def daily(turn: Turn, kind: str) -> list[tuple[str, str]]:
    """The fallback for a daily slot, as pairs of a domain id (or none) and text."""
    learner, language = turn.learner, turn.learner.profile.language
    if kind == "olm":
        recent_first = (domain for domain in reversed(learner.domains.values()) if not domain.archived)
        texts = ((domain.id, text) for domain in recent_first if (text := _learner_model(turn, domain)))
        return [pair for _, pair in zip(range(MAX_OLM_DOMAINS), texts, strict=False)]
    if kind == "mirror_message":
        mirror = metacognition.mirror(turn, learner.tallies)
        return [("", f"{mirror['message']} {mirror['open_question']}")] if mirror else []
    studied = kind == "daily_recap" and turn.is_today(learner.session.day)
    return [("", say(language, f"nudge.{kind}{'_studied' if studied else ''}"))]
