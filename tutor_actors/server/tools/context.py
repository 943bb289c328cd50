"""Where the learner left off, for the start of a session."""

from tutor_actors.model.calendar import DAY, iso_time
from tutor_actors.model.domain import Domain
from tutor_actors.pedagogy import misconceptions, olm
from tutor_actors.pedagogy.frontier import frontier
from tutor_actors.pedagogy.names import find_domain
from tutor_actors.pedagogy.turn import Json, Turn
from tutor_actors.server.tools.arguments import Arguments
from tutor_actors.server.tools.registry import Outcome, tool
from tutor_actors.server.tools.results import carry_on, clip, language_note, notices, time_or_none


def recent_answers(turn: Turn, domains: list[Domain]) -> list[Json]:
    """Newest first. The notes on a concept that is locked again are left out with the rest of its content."""
    by_id, found = {domain.id: domain for domain in domains}, []
    for answer in reversed(turn.learner.recent):
        if (domain := by_id.get(answer.domain)) and (node := frontier(turn, domain).nodes.get(answer.concept)):
            notes = {"notes": answer.notes} if answer.notes and not node.locked else {}
            found.append({"at": iso_time(answer.at), "concept": node.name, "success": answer.success, **notes})
    return found[:5]


def _last_session(turn: Turn) -> str:
    session = turn.learner.session
    if not session.number:
        return "No session yet."
    days = turn.day - session.day
    when = "Today" if days <= 0 else "Yesterday" if days == 1 else f"{days} days ago"
    return f"{when}: {session.successes} right of {session.answers}."


def _open_now(turn: Turn, domain: Domain) -> Json:
    view = frontier(turn, domain)
    available = (
        {"concept": node.name, "mastery": round(progress.p, 4), "attempts": progress.attempts}
        for node in (*view.started, *view.fresh)
        for progress in (node.concept.progress,)
    )
    active = (
        misconceptions.describe(node.concept, known)
        for _, node in sorted(view.misconceived.items())
        for known in misconceptions.active(node.concept)
    )
    return {
        "domain_id": domain.id,
        "available_concepts": clip(available),
        "reviews_due": len(view.due),
        "done": bool(domain.concepts) and not view.unlearned and not view.due,
        "next_due": time_or_none(view.next_due()),
        "active_misconceptions": clip(active, limit=10),
    }


@tool("reads")
def get_learner_context(turn: Turn, args: Arguments) -> Outcome:
    """Begins a classic session, in which you mark the answers: the learner's domains, what can be studied now,
    and how it went last time."""
    learner, domain = turn.learner, find_domain(turn, args.domain_id)
    active, tallies, intention = learner.active_domains(), learner.tallies, learner.intention
    nodes = [node for each in active for node in frontier(turn, each).nodes.values()]
    retention, priority = min(((n.retention, n.name) for n in nodes if n.retention < 1), default=(1, ""))
    listed = ({"domain_id": each.id, "name": each.name, "concept_count": len(each.concepts)} for each in active)
    archived = ({"domain_id": each.id, "name": each.name} for each in learner.all_domains() if each.archived)
    greeting = "Welcome the learner back, and say what is next." if domain else "Ask what they want to learn, and why."
    return {
        "learner_id": learner.id,
        "objective": learner.profile.objective,
        "day_number": int(max(0, turn.now - learner.created_at) // DAY) + 1,
        "last_session": _last_session(turn),
        "opening_message": f"{greeting} {language_note(turn)}",
        "needs_domain_setup": domain is None,
        "concepts_count": len(nodes),
        "interactions_today": tallies[-1].answers if tallies and turn.is_today(tallies[-1].day) else 0,
        "domains": clip(listed, limit=200, budget=16_000),
        "archived_domains": clip(archived, limit=200, budget=6_000),
        "priority_concept": priority,
        "priority_retention": round(retention, 4),
        "progress_narrative": olm.narrative(turn, domain) if domain else None,
        "available_concepts": [],
        "active_misconceptions": [],
        **(_open_now(turn, domain) if domain else {}),
        "recent_answers": recent_answers(turn, active),
        "last_intention": intention
        and {
            "trigger": intention.trigger[:500],
            "action": intention.action[:500],
            "scheduled_for": time_or_none(intention.scheduled_for),
        },
        **notices(turn),
        "next": carry_on(turn, domain),
    }
