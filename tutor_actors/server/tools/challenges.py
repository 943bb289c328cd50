"""Going further with a mastered concept: a challenge, a lay explanation, and transfer to a new context."""

from typing import Literal

from pydantic import AliasChoices, Field

from tutor_actors.algorithms import bkt
from tutor_actors.messages import say
from tutor_actors.model.concept import Concept, Transfer
from tutor_actors.model.domain import Domain
from tutor_actors.model.events import TransferScored
from tutor_actors.pedagogy import nudging
from tutor_actors.pedagogy.alerts import TRANSFER_PASS
from tutor_actors.pedagogy.names import Names, find_domain
from tutor_actors.pedagogy.rules import MASTERY
from tutor_actors.pedagogy.turn import Json, Turn, Write
from tutor_actors.server.tools.arguments import Arguments, Name, Share, Short
from tutor_actors.server.tools.registry import Outcome, tool
from tutor_actors.server.tools.results import (
    carry_on,
    language_note,
    open_concept,
    require_domain,
    setup_needed,
    then,
)

Context = Literal["real_world", "interview", "teaching", "debugging", "creative"]
CRITERIA = ["Done without help", "Handles unusual cases", "Accurate and well made", "The reasoning is clear"]


def locate(turn: Turn, domain_id: str, name: str, argument: str) -> tuple[Domain, Concept]:
    """These tools need no domain id: without one, the concept is sought in the most recently used domains first."""
    domain = require_domain(turn, domain_id)
    if not domain_id:
        active = (each for each in reversed(turn.learner.domains.values()) if not each.archived)
        domain = next((each for each in active if Names(each.derived.ids).matches(name)), domain)
    return domain, open_concept(turn, domain, name, argument)


def _not_yet(turn: Turn, domain: Domain, concept: Concept) -> Json:
    message = f'"{concept.name}" is not mastered yet: besides the threshold, that takes a run of unaided right answers.'
    return {"threshold": MASTERY, "message": message, "next": carry_on(turn, domain)}


def _ineligible(turn: Turn, domain: Domain, concept: Concept) -> Json:
    return {"eligible": False, "mastery": round(concept.progress.p, 4), **_not_yet(turn, domain, concept)}


def _record_as(domain: Domain, kind: str) -> Json:
    if domain.guided:
        return then("drill", "Set it as a rubric drill.")
    return then("record_interaction", f"Record how it went, with activity_type {kind} and domain_id {domain.id}.")


class Mastery(Arguments):
    concept: Name


@tool("reads")
def check_mastery(turn: Turn, args: Mastery) -> Outcome:
    """Whether a concept is mastered, and if so an unguided challenge on it."""
    domain, concept = locate(turn, args.domain_id, args.concept, "concept")
    result = {"mastery_ready": concept.progress.mastered, "current_mastery": round(concept.progress.p, 4)}
    if not concept.progress.mastered:
        return result | _not_yet(turn, domain, concept)
    prompt = f'Have the learner make something complete with "{concept.name}", unguided. {language_note(turn)}'
    challenge = {"prompt_for_llm": prompt, "evaluation_criteria": CRITERIA}
    return result | {"challenge": challenge, "next": _record_as(domain, "MASTERY_CHALLENGE")}


class OnConcept(Arguments):
    concept_id: Name = Field(validation_alias=AliasChoices("concept_id", "concept"))


@tool("reads")
def feynman_challenge(turn: Turn, args: OnConcept) -> Outcome:
    """Have the learner explain a mastered concept in plain words, to find gaps. concept_id is its name."""
    domain, concept = locate(turn, args.domain_id, args.concept_id, "concept_id")
    if not concept.progress.mastered:
        return _ineligible(turn, domain, concept)
    return {
        "eligible": True,
        "concept_id": concept.name,
        "prompt_text": say(turn.learner.profile.language, "feynman.prompt", concept=concept.name),
        "instructions_for_llm": (
            "Name the gaps in the explanation. If the learner agrees, add each gap's label as a new concept "
            f"that requires this one, with add_concepts. {language_note(turn)}"
        ),
        "gap_template": {
            "label": "<a short name for the gap>",
            "description": "<what was missing or wrong>",
            "initial_pl0": bkt.PRIOR,
            "source_concept": concept.name,
        },
        "next": _record_as(domain, "FEYNMAN_PROMPT"),
    }


class TransferChallenge(OnConcept):
    context_type: Context = "real_world"


@tool("reads")
def transfer_challenge(turn: Turn, args: TransferChallenge) -> Outcome:
    """Test a mastered concept in a situation that is new to the learner. concept_id is its name."""
    domain, concept = locate(turn, args.domain_id, args.concept_id, "concept_id")
    if not concept.progress.mastered:
        return _ineligible(turn, domain, concept)
    return {
        "eligible": True,
        "concept_id": concept.name,
        "context_type": args.context_type,
        "prompt_text": (
            f'Invent a situation of the kind "{args.context_type}" that needs "{concept.name}", without naming '
            f"the concept. Have the learner solve it. {language_note(turn)}"
        ),
        "tested_contexts": [f"{past.context} ({past.score:.0%})" for past in reversed(concept.transfers)],
        "next": then("record_transfer_result", "Score the answer from 0 to 1."),
    }


class TransferResult(OnConcept):
    context_type: Context
    score: Share
    session_id: Short = ""


@tool("once")
def record_transfer_result(turn: Turn, args: TransferResult) -> Outcome:
    """Record the score of a transfer challenge. Mastery is unchanged."""
    if find_domain(turn, args.domain_id) is None:
        return setup_needed()
    domain, concept = locate(turn, args.domain_id, args.concept_id, "concept_id")
    transfer, blocked = Transfer(args.context_type, args.score, turn.now), args.score < TRANSFER_PASS
    explain = then("feynman_challenge", "It did not carry over: look for the gap.")
    result = {
        "recorded": True,
        "transfer_score": args.score,
        "blocked": blocked,
        "next": explain if blocked and concept.progress.mastered else carry_on(turn, domain),
    }
    event = TransferScored(turn.now, domain.id, concept.id, transfer, args.session_id)
    return Write([event, *nudging.look_soon(turn)], lambda: result)
