"""Reports on what the learner knows: the dashboard, alerts, the open learner model and misconceptions."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal

from tutor_actors.model.calendar import iso_day
from tutor_actors.model.concept import Concept
from tutor_actors.model.domain import Domain
from tutor_actors.model.learner import Recent
from tutor_actors.pedagogy import alerts, gate, metacognition, misconceptions, olm, selection, sessions, standing
from tutor_actors.pedagogy.frontier import frontier
from tutor_actors.pedagogy.names import Names, find_domain, scope
from tutor_actors.pedagogy.rules import CRITICAL, FADING
from tutor_actors.pedagogy.turn import Json, Turn
from tutor_actors.server.tools.arguments import Short
from tutor_actors.server.tools.goals import Paged
from tutor_actors.server.tools.reflection import affect_state
from tutor_actors.server.tools.registry import Outcome, tool
from tutor_actors.server.tools.results import carry_on, clip, notices, page, setup_needed, time_or_none

ALWAYS_SUMMED = 10  # with no more domains than this, every page of the dashboard has the totals of each


def _percent(part: int, whole: int) -> float:
    return round(100 * part / whole, 2) if whole else 0.0


def _domain_row(turn: Turn, domain: Domain) -> Json:
    view = frontier(turn, domain)
    available, trust = view.available(), standing.on_trust(domain)
    return {
        "domain_id": domain.id,
        "name": domain.name,
        "archived": domain.archived,
        "total_concepts": len(domain.concepts),
        "mastered_count": view.mastered,
        "progress_percent": _percent(view.mastered, len(domain.concepts)),
        "next_action": f"Study: {available[0]}" if available else "Review what falls due.",
        "edits": clip(trust["edits"], budget=600),
        "undone_failures": trust["undone_failures"],
        "concepts": [],
        "retention_alerts": [],
    }


def _concept_row(turn: Turn, domain: Domain, concept: Concept) -> tuple[Json, Json | None]:
    """The row, and its retention alert if it has one."""
    progress, status = concept.progress, gate.status(turn, domain, concept)
    card, retention = progress.card, round(progress.retention(turn.now), 4)
    learning = "review" if progress.mastered else "learning"
    row = {
        "concept": concept.name,
        "mastery": round(progress.p, 4),
        "retention": retention,
        "status": status,
        "card_state": "new" if card is None else "relearning" if card.relearning else learning,
        "attempts": progress.attempts,
        "next_review": None if status == "locked" else time_or_none(progress.due),
    }
    if basis := standing.basis(progress):
        row["basis"] = basis
    if retention >= FADING or status == "locked":
        return row, None
    return row, {
        "concept": concept.name,
        "retention": retention,
        "color": "red" if retention < CRITICAL else "orange",
    }


def _signal(answers: Sequence[Recent]) -> str:
    rate = sum(answer.success for answer in answers) / len(answers) if len(answers) >= 3 else 0.5
    return "positive" if rate >= 0.8 else "declining" if rate < 0.4 else "stable"


class Dashboard(Paged):
    include_archived: bool = False


@tool("reads")
def get_dashboard_state(turn: Turn, args: Dashboard) -> Outcome:
    """A progress report, when the learner asks: every concept's status, mastery and next review."""
    learner = turn.learner
    one = find_domain(turn, args.domain_id, archived=True) if args.domain_id else None
    domains = [one] if one else learner.all_domains() if args.include_archived else learner.active_domains()
    if not domains:
        return setup_needed()
    summaries = {domain.id: _domain_row(turn, domain) for domain in domains}
    total = sum(len(domain.concepts) for domain in domains)
    mastered = sum(summary["mastered_count"] for summary in summaries.values())

    def weighed() -> Iterator[tuple[str, Json | None, Json, Json | None]]:
        """A domain's summary counts towards the size of the page that it first appears on."""
        pairs, last = ((domain, concept) for domain in domains for concept in domain.concepts.values()), None
        for domain, concept in islice(pairs, args.offset, None):
            yield domain.id, None if domain is last else summaries[domain.id], *_concept_row(turn, domain, concept)
            last = domain

    rows, more = page(weighed(), args.offset, total, budget=40_000)
    for domain_id, _, row, alert in rows:
        summaries[domain_id]["concepts"].append(row)
        summaries[domain_id]["retention_alerts"] += [alert] if alert else []
    found = alerts.pending(turn, [domain for domain in domains if not domain.archived])
    return {
        "domains": [each for each in summaries.values() if each["concepts"] or len(domains) <= ALWAYS_SUMMED],
        "total_concepts": total,
        "total_mastered": mastered,
        "global_progress": _percent(mastered, total),
        "alerts": clip(alert for alert in found if alert["type"] not in alerts.METACOGNITIVE),
        "signal": _signal(learner.recent[-5:]),
        "affect_last_n": [affect_state(turn, affect) for affect in reversed(learner.affects[-10:])],
        "autonomy_score": round(metacognition.autonomy(turn, learner.tallies).score, 4),
        "calibration_bias": round(metacognition.bias(learner), 4),
        "dependency_trend": metacognition.autonomy_trend(learner),
        **more,
        "next": carry_on(turn, one),
    }


@tool("reads")
def get_pending_alerts(turn: Turn, args: Paged) -> Outcome:
    """All alerts, most urgent first. get_next_activity already acts on them and returns the pressing ones."""
    domains = scope(turn, args.domain_id)
    found = alerts.pending(turn, domains) if domains else []
    rows, more = page(found[args.offset :], args.offset, len(found))
    return {
        "alerts": rows,
        "has_critical": any(alert["urgency"] == "critical" for alert in found),
        "needs_domain_setup": not domains,
        **more,
        **notices(turn),
        "next": carry_on(turn, find_domain(turn, args.domain_id)),
    }


class Snapshot(Paged):
    scope: Literal["session", "global"] = "session"


def _history(samples: list[tuple[int, float]]) -> list[Json]:
    return [{"day": iso_day(day), "value": round(value, 4)} for day, value in samples]


def _global_snapshot(turn: Turn, offset: int) -> Json:
    learner = turn.learner
    domains, affects = learner.active_domains(), learner.affects
    summaries = [olm.summary(turn, domain) for domain in domains]
    rows, more = page(summaries[offset:], offset, len(summaries), budget=16_000)
    return {
        "streak": sessions.streak_days(turn) if turn.is_today(learner.session.day) else 0,
        "total_solid": sum(summary["solid"] for summary in summaries),
        "domains": rows,
        "calibration_history": _history([(day, delta) for _, day, delta in learner.calibrations]),
        "autonomy_history": _history([(a.day, a.autonomy) for a in affects if a.autonomy is not None]),
        "satisfaction_history": _history([(a.day, a.satisfaction) for a in affects if a.satisfaction]),
        "goals": [
            {"domain_id": row["domain_id"], "personal_goal": row["personal_goal"], "progress": row["kst_progress"]}
            for row in rows
            if "personal_goal" in row
        ],
        "recent_events": clip(olm.recent_events(turn, domains), budget=6_000),
        **more,
        "next": carry_on(turn),
    }


@tool("reads")
def get_olm_snapshot(turn: Turn, args: Snapshot) -> Outcome:
    """What the tutor believes about the learner, to show them: one domain (session), or all with history (global)."""
    if args.scope == "global":
        return _global_snapshot(turn, args.offset)
    domain = find_domain(turn, args.domain_id)
    if domain is None:
        return setup_needed()
    held, nodes = selection.held_back(domain), frontier(turn, domain).nodes
    concepts = (
        {
            "concept": node.name,
            "mastery": round(node.concept.progress.p, 4),
            "retention": round(node.concept.progress.retention(turn.now), 4),
            "last_seen": time_or_none(node.concept.progress.seen_at or None),
            "on_fringe": standing.state(node) == "available",
            "held_back": key in held,
        }
        for key, node in islice(nodes.items(), args.offset, None)
    )
    rows, more = page(concepts, args.offset, len(nodes))
    return olm.snapshot(turn, domain) | {"concepts": rows, **more, "next": carry_on(turn, domain)}


class Misconceptions(Paged):
    concept: Short = ""


@tool("reads")
def get_misconceptions(turn: Turn, args: Misconceptions) -> Outcome:
    """The wrong beliefs recorded so far, active or resolved, most frequent first."""
    found = []
    for domain in scope(turn, args.domain_id):
        wanted = Names(domain.derived.ids).matches(args.concept) if args.concept.strip() else None
        found += [
            misconceptions.describe(node.concept, known)
            for node in frontier(turn, domain).nodes.values()
            if not node.locked and (wanted is None or node.name in wanted)
            for known in node.concept.misconceptions
        ]
    found.sort(key=lambda row: -row["count"])
    rows, more = page(found[args.offset :], args.offset, len(found))
    return {"misconceptions": rows, **more, "next": carry_on(turn, find_domain(turn, args.domain_id))}
