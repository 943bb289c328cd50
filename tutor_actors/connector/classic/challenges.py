"""Going further with a mastered concept: a challenge, a lay explanation, and transfer to a new context."""

from pydantic import AliasChoices, Field

from tutor_actors.actions import lookup, reflection
from tutor_actors.connector.results import carry_on, language_note, then
from tutor_actors.connector.tool import Arguments, Call, Json, Outcome, tool
from tutor_actors.inputs.shapes import Name, Share, Short
from tutor_actors.messages import say
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.records import Concept, Setting
from tutor_actors.teaching.reports import standing

CRITERIA = ["Done without help", "Handles unusual cases", "Accurate and well made", "The reasoning is clear"]


def _not_yet(call: Call, enrolment: Enrolment, concept: Concept) -> Json:
    message = f'"{concept.name}" is not mastered yet: besides the threshold, that takes a run of unaided right answers.'
    return {"threshold": call.rules.mastery, "message": message, "next": carry_on(call, enrolment)}


def _ineligible(call: Call, enrolment: Enrolment, concept: Concept) -> Json:
    mastery = round(call.progress(enrolment, concept.id).p, 4)
    return {"eligible": False, "mastery": mastery, **_not_yet(call, enrolment, concept)}


def _record_as(enrolment: Enrolment, kind: str) -> Json:
    if enrolment.guided:
        return then("drill", "Set it as a rubric drill.")
    return then("record_interaction", f"Record how it went, with activity_type {kind} and domain_id {enrolment.id}.")


class Mastery(Arguments):
    concept: Name


@tool("reads")
def check_mastery(call: Call, args: Mastery) -> Outcome:
    """Whether a concept is mastered, and if so an unguided challenge on it."""
    enrolment, concept = lookup.locate(call, args.domain_id, args.concept, "concept")
    progress = call.progress(enrolment, concept.id)
    state = standing.state(call, enrolment, concept)
    result = {"mastery_ready": progress.mastered, "standing": state, "current_mastery": round(progress.p, 4)}
    if not progress.mastered:
        return result | _not_yet(call, enrolment, concept)
    prompt = f'Have the learner make something complete with "{concept.name}", unguided. {language_note(call)}'
    challenge = {"prompt_for_llm": prompt, "evaluation_criteria": CRITERIA}
    return result | {"challenge": challenge, "next": _record_as(enrolment, "MASTERY_CHALLENGE")}


class OnConcept(Arguments):
    concept_id: Name = Field(validation_alias=AliasChoices("concept_id", "concept"))

    def locate(self, call: Call) -> tuple[Enrolment, Concept]:
        return lookup.locate(call, self.domain_id, self.concept_id, "concept_id")


@tool("reads")
def feynman_challenge(call: Call, args: OnConcept) -> Outcome:
    """Have the learner explain a mastered concept in plain words, to find gaps. concept_id is its name."""
    enrolment, concept = args.locate(call)
    if not call.progress(enrolment, concept.id).mastered:
        return _ineligible(call, enrolment, concept)
    return {
        "eligible": True,
        "concept_id": concept.name,
        "prompt_text": say(call.learner.profile.language, "feynman.prompt", concept=concept.name),
        "instructions_for_llm": (
            "Name the gaps in the explanation. If the learner agrees, add each gap's label as a new concept "
            f"that requires this one, with add_concepts. {language_note(call)}"
        ),
        "gap_template": {
            "label": "<a short name for the gap>",
            "description": "<what was missing or wrong>",
            "initial_pl0": call.rules.prior,
            "source_concept": concept.name,
        },
        "next": _record_as(enrolment, "FEYNMAN_PROMPT"),
    }


class TransferChallenge(OnConcept):
    context_type: Setting = "real_world"


@tool("reads")
def transfer_challenge(call: Call, args: TransferChallenge) -> Outcome:
    """Test a mastered concept in a situation that is new to the learner. concept_id is its name."""
    enrolment, concept = args.locate(call)
    if not call.progress(enrolment, concept.id).mastered:
        return _ineligible(call, enrolment, concept)
    tested = enrolment.transfers.get(concept.id, ())
    return {
        "eligible": True,
        "concept_id": concept.name,
        "context_type": args.context_type,
        "prompt_text": (
            f'Invent a situation of the kind "{args.context_type}" that needs "{concept.name}", without naming '
            f"the concept. Have the learner solve it. {language_note(call)}"
        ),
        "tested_contexts": [f"{past.context} ({past.score:.0%})" for past in reversed(tested)],
        "next": then("record_transfer_result", "Score the answer from 0 to 1."),
    }


class TransferResult(OnConcept):
    context_type: Setting
    score: Share
    session_id: Short = ""


@tool("once", offers_setup=True)
def record_transfer_result(call: Call, args: TransferResult) -> Outcome:
    """Record the score of a transfer challenge. Mastery is unchanged."""
    enrolment, concept = args.locate(call)

    def shown(carried_over: bool) -> Json:
        onward = carry_on(call, enrolment)
        if not carried_over and call.progress(enrolment, concept.id).mastered:
            onward = then("feynman_challenge", "It did not carry over: look for the gap.")
        return {"recorded": True, "transfer_score": args.score, "blocked": not carried_over, "next": onward}

    return reflection.score_transfer(
        call, enrolment, concept, setting=args.context_type, score=args.score, session_id=args.session_id
    ).then(shown)
