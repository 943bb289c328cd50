"""Reports on what the learner knows: the dashboard, alerts, the open learner model and misconceptions."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec.structs import asdict

from tutor_actors.actions import lookup
from tutor_actors.connector.results import SETUP_NEEDED, carry_on, clip, notices, outlook, page, time_or_none
from tutor_actors.connector.signals import shown_affect, shown_alert, shown_misconception
from tutor_actors.connector.tool import Call, Json, Outcome, Paged, tool
from tutor_actors.inputs.shapes import Short
from tutor_actors.model.calendar import iso_day, iso_time
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.teaching.reflection import metacognition, sessions
from tutor_actors.teaching.reports import alerts, edits, habits, learner_model, standing, troubles

ALWAYS_SUMMED = 10  # with no more domains than this, every page of the dashboard has the totals of each
_COLOURS = {"fading": "orange", "critical": "red"}
_FOCUS_REASONS = {
    "FORGETTING": "it is being forgotten",
    "ZPD_DRIFT": "it is too hard",
    "PLATEAU": "it has stalled",
    None: "it is next to learn",
}
_TURNINGS = {
    "mastered": ("mastery_threshold", "Mastered"),
    "lost": ("retention_drop", "Lost"),
    "fading": ("retention_drop", "Fading"),
    "streak": ("streak_start", "A streak began"),
}


def _percent(part: int, whole: int) -> float:
    return round(100 * part / whole, 2) if whole else 0.0


def _domain_row(call: Call, enrolment: Enrolment) -> Json:
    overview, available = standing.overview(call, enrolment), standing.available(call, enrolment, limit=1)
    return {
        "domain_id": enrolment.id,
        "name": enrolment.name,
        "archived": enrolment.archived,
        "total_concepts": overview.total,
        "mastered_count": overview.mastered,
        "progress_percent": _percent(overview.mastered, overview.total),
        "due_count": overview.due,
        **outlook(call, enrolment),
        "next_action": f"Study: {available[0].name}" if available else "Review what falls due.",
        "edits": clip(edits.reported(enrolment), budget=600),
        "undone_failures": enrolment.changes.undone_failures,
        "disputed_marks": enrolment.changes.disputed_marks,
        "overruled_marks": enrolment.changes.overruled_marks,
        "concepts": [],
        "retention_alerts": [],
    }


def _concept_row(each: standing.Standing) -> tuple[Json, Json | None]:
    """The row, and its retention alert if it has one."""
    name, progress, retention = each.concept.name, each.progress, round(each.retention, 4)
    card_state = "review" if progress.mastered else "learning" if progress.attempts else "new"
    row = {
        "concept": name,
        "mastery": round(progress.p, 4),
        "retention": retention,
        "standing": each.state,
        "status": "done" if progress.mastered else "current" if each.is_open else "locked",
        "card_state": "relearning" if progress.card and progress.card.relearning else card_state,
        "attempts": progress.attempts,
        "next_review": time_or_none(each.next_review),
    }
    if basis := standing.basis(progress):
        row["basis"] = basis
    return row, {"concept": name, "retention": retention, "color": _COLOURS[each.slipping]} if each.slipping else None


def _rows(
    call: Call, enrolments: Sequence[Enrolment], summaries: dict[str, Json], offset: int
) -> Iterator[tuple[str, Json | None, Json, Json | None]]:
    """A domain's summary comes with its first row, so that it counts towards the size of that page."""
    for enrolment in enrolments:
        for index, each in enumerate(standing.of_concepts(call, enrolment, offset=offset)):
            yield enrolment.id, None if index else summaries[enrolment.id], *_concept_row(each)
        offset = max(0, offset - len(enrolment.course.concepts))


class Dashboard(Paged):
    include_archived: bool = False


@tool("reads")
def get_dashboard_state(call: Call, args: Dashboard) -> Outcome:
    """A progress report, when the learner asks: every concept's status, mastery and next review."""
    learner = call.learner
    one = lookup.find(call, args.domain_id, archived=True) if args.domain_id else None
    enrolments = [one] if one else learner.newest_first() if args.include_archived else learner.active()
    if not enrolments:
        return SETUP_NEEDED
    summaries = {enrolment.id: _domain_row(call, enrolment) for enrolment in enrolments}
    total = sum(summary["total_concepts"] for summary in summaries.values())
    mastered = sum(summary["mastered_count"] for summary in summaries.values())
    listed = sum(len(enrolment.course.concepts) for enrolment in enrolments)  # a disputed card too
    rows, more = page(_rows(call, enrolments, summaries, args.offset), args.offset, listed, budget=40_000)
    for domain_id, _, row, alert in rows:
        summaries[domain_id]["concepts"].append(row)
        summaries[domain_id]["retention_alerts"] += [alert] if alert else []
    found = alerts.pending(call, [enrolment for enrolment in enrolments if not enrolment.archived])
    return {
        "domains": [each for each in summaries.values() if each["concepts"] or len(enrolments) <= ALWAYS_SUMMED],
        "total_concepts": total,
        "total_mastered": mastered,
        "global_progress": _percent(mastered, total),
        "alerts": clip(shown_alert(alert) for alert in found if alert.kind not in alerts.METACOGNITIVE),
        "signal": habits.form(call),
        "affect_last_n": [shown_affect(call, affect) for affect in reversed(learner.affects[-10:])],
        "autonomy_score": round(metacognition.autonomy(call, learner.tallies).score, 4),
        "calibration_bias": round(metacognition.bias(learner), 4),
        "dependency_trend": metacognition.autonomy_trend(learner),
        **more,
        "next": carry_on(call, one),
    }


@tool("reads")
def get_pending_alerts(call: Call, args: Paged) -> Outcome:
    """All alerts, most urgent first. get_next_activity already acts on them and returns the pressing ones."""
    enrolments = lookup.scope(call, args.domain_id)
    found = alerts.pending(call, enrolments) if enrolments else []
    rows, more = page(map(shown_alert, found[args.offset :]), args.offset, len(found))
    return {
        "alerts": rows,
        "has_critical": any(alert.urgency == "critical" for alert in found),
        "needs_domain_setup": not enrolments,
        **more,
        **notices(call),
        "next": carry_on(call, lookup.find(call, args.domain_id)),
    }


class Snapshot(Paged):
    scope: Literal["session", "global"] = "session"


def _summary(enrolment: Enrolment, buckets: learner_model.Buckets) -> Json:
    return {
        "domain_id": enrolment.id,
        "domain_name": enrolment.name,
        **({"personal_goal": enrolment.goal.text} if enrolment.goal.text else {}),
        **asdict(buckets),
        "kst_progress": buckets.share_solid,
    }


def _history(samples: list[tuple[int, float]]) -> list[Json]:
    return [{"day": iso_day(day), "value": round(value, 4)} for day, value in samples]


def _turning(turning: learner_model.Turning) -> Json:
    kind, message = _TURNINGS[turning.kind]
    about = {"message": f"{message}: {turning.concept}", "concept": turning.concept} if turning.concept else {}
    return {"at": iso_time(turning.at), "kind": kind, "message": message, **about}


def _global_snapshot(call: Call, offset: int) -> Json:
    learner = call.learner
    enrolments, affects = learner.active(), learner.affects
    summaries = [_summary(enrolment, learner_model.buckets(call, enrolment)) for enrolment in enrolments]
    rows, more = page(summaries[offset:], offset, len(summaries), budget=16_000)
    return {
        "streak": sessions.streak_days(call) if call.is_today(learner.session.day) else 0,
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
        "recent_events": clip(map(_turning, learner_model.turnings(call, enrolments)), budget=6_000),
        **more,
        "next": carry_on(call),
    }


def _portrait(call: Call, enrolment: Enrolment) -> Json:
    portrait = learner_model.portrait(call, enrolment)
    result = _summary(enrolment, portrait.buckets)
    if focus := portrait.focus:
        result["focus_concept"], result["focus_reason"] = focus.concept, _FOCUS_REASONS[focus.alert]
        result["focus_urgency"] = focus.urgency
    result["calibration_bias"] = portrait.bias
    if portrait.autonomy_trend:
        result["autonomy_trend"] = portrait.autonomy_trend
    if portrait.affect_trend:
        result["affect_trend"] = portrait.affect_trend
    return result | {"has_actionable": portrait.actionable}


@tool("reads", offers_setup=True)
def get_olm_snapshot(call: Call, args: Snapshot) -> Outcome:
    """What the tutor believes about the learner, to show them: one domain (session), or all with history (global)."""
    if args.scope == "global":
        return _global_snapshot(call, args.offset)
    enrolment = lookup.require(call, args.domain_id)
    concepts = (
        {
            "concept": each.concept.name,
            "mastery": round(each.progress.p, 4),
            "retention": round(each.retention, 4),
            "last_seen": time_or_none(each.progress.seen_at or None),
            "standing": each.state,
            "on_fringe": each.is_open,
            "held_back": each.held_back,
        }
        for each in standing.of_concepts(call, enrolment, offset=args.offset)
    )
    rows, more = page(concepts, args.offset, len(enrolment.course.concepts))
    return _portrait(call, enrolment) | {"concepts": rows, **more, "next": carry_on(call, enrolment)}


class Misconceptions(Paged):
    concept: Short = ""


@tool("reads")
def get_misconceptions(call: Call, args: Misconceptions) -> Outcome:
    """The wrong beliefs recorded so far, active or resolved, most frequent first."""
    found = []
    for enrolment in lookup.scope(call, args.domain_id):
        wanted = enrolment.course.ids.matches(args.concept) if args.concept.strip() else None
        found += [belief for belief in troubles.recorded(call, enrolment) if wanted is None or belief.concept in wanted]
    found.sort(key=lambda belief: -belief.misconception.count)
    rows, more = page(map(shown_misconception, found[args.offset :]), args.offset, len(found))
    return {"misconceptions": rows, **more, "next": carry_on(call, lookup.find(call, args.domain_id))}
