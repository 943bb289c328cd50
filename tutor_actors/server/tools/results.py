"""What results have in common: the pointer to the next tool, and a bound on their size."""

from collections.abc import Iterable
from itertools import islice
from typing import TypeVar

import orjson

from tutor_actors.errors import Refusal
from tutor_actors.model.calendar import iso_time
from tutor_actors.model.concept import Concept
from tutor_actors.model.domain import Domain
from tutor_actors.pedagogy import gate
from tutor_actors.pedagogy.names import find_concept, find_domain
from tutor_actors.pedagogy.turn import Json, Turn

T = TypeVar("T")
PAGE_ROWS = 200
PAGE_BYTES = 36_000  # with the rest of a result, under 20,000 tokens


def then(tool: str, why: str) -> Json:
    return {"tool": tool, "why": why}


SET_UP = then("init_domain", "Ask what the learner wants to learn, then declare its concepts and prerequisites.")
START = then("start", "Ask what the learner wants to learn, and send it as topic.")
_STUDY = then("get_next_activity", "Get the next exercise.")
_STEP = then("next_step", "Get the next element to teach.")
_DECOMPOSE = then("decompose", "Break the topic into elements, each with what it requires.")


def is_guided(turn: Turn, domain: Domain | None) -> bool:
    return turn.rules.toolset == "guided" or (turn.rules.toolset == "all" and domain is not None and domain.guided)


def carry_on(turn: Turn, domain: Domain | None = None) -> Json:
    """Back to studying, in the flow that the domain belongs to."""
    default = turn.learner.default_domain()
    domain = default if domain is None or domain.archived else domain
    if domain is None:
        return START if turn.rules.toolset == "guided" else SET_UP
    pointer = (_STEP if domain.concepts else _DECOMPOSE) if is_guided(turn, domain) else _STUDY
    return pointer if domain is default else then(pointer["tool"], f"{pointer['why']} Send domain_id {domain.id}.")


def setup_needed() -> Json:
    return {
        "needs_domain_setup": True,
        "reason": "The learner has no active domain.",
        "next_action_for_llm": "Call init_domain.",
        "next": SET_UP,
    }


def require_domain(turn: Turn, domain_id: str) -> Domain:
    domain = find_domain(turn, domain_id)
    if domain is None:
        raise Refusal(f"The learner has no active domain. Call {carry_on(turn)['tool']} first.")
    return domain


def require_its_tools(turn: Turn, domain: Domain) -> None:
    if domain.guided and turn.rules.toolset == "classic":
        raise Refusal(
            f'"{domain.name}" is a guided topic, which needs the server to run with TOOLSET=all. Until then, send '
            "another domain_id from get_learner_context, or call init_domain."
        )


def open_concept(turn: Turn, domain: Domain, name: str, argument: str = "concept") -> Concept:
    """The concept of that name, provided that the gate lets it through."""
    concept = find_concept(domain, name, argument)
    gate.require_unlocked(turn, domain, concept, next_tool="next_step" if domain.guided else "get_next_activity")
    return concept


def clip(rows: Iterable[T], *, limit: int = 50, budget: int = 4_000) -> list[T]:
    """The first rows that fit, and at least one."""
    kept: list[T] = []
    for row in islice(rows, limit):
        budget -= len(orjson.dumps(row))
        if budget < 0 and kept:
            break
        kept.append(row)
    return kept


def page(rows: Iterable[T], offset: int, total: int, *, budget: int = PAGE_BYTES) -> tuple[list[T], Json]:
    """A page of rows, and the key that leads to the next one, if any. `rows` begin at `offset`."""
    kept = clip(rows, limit=PAGE_ROWS, budget=budget)
    end = offset + len(kept)
    return kept, {"next_offset": end} if end < total else {}


def time_or_none(at: float | None) -> str | None:
    return None if at is None else iso_time(at)


def language_note(turn: Turn) -> str:
    language = turn.learner.profile.language
    return f"Teach in this language: {language}." if language else "Teach in the learner's own language."


def notices(turn: Turn) -> Json:
    """What went wrong with the learner's messages lately, for the model to pass on."""
    mail, found = turn.learner.mail, []
    if mail.webhook_died_at is not None:
        found.append(
            "Discord no longer accepts the learner's webhook, so reminders are off. Tell them, and set a new "
            'webhook_url (or "off") with update_learner_profile.'
        )
    week = [f"{kind} ({ending})" for at, kind, ending in mail.lost if turn.age(at) < 7 * 86_400]
    if week:
        found.append(f"Messages not delivered this week: {', '.join(week)}.")
    return {"notices": found} if found else {}
