"""Making, extending, hiding and deleting domains."""

from typing import Annotated

from pydantic import AliasChoices, Field

from tutor_actors.errors import Refusal
from tutor_actors.model.domain import Domain
from tutor_actors.model.events import DomainArchived, DomainCreated, DomainDeleted, DomainDescribed, Event
from tutor_actors.pedagogy.graph import MAX_CONCEPTS, Draft, new_domain
from tutor_actors.pedagogy.names import find_domain
from tutor_actors.pedagogy.turn import Json, Turn, Write
from tutor_actors.server.tools.arguments import Arguments, Name, Paragraph, Strict
from tutor_actors.server.tools.registry import Outcome, tool
from tutor_actors.server.tools.results import carry_on, setup_needed

Names = Annotated[list[Name], Field(max_length=MAX_CONCEPTS, fail_fast=True)]
Prerequisites = Annotated[
    dict[Name, Names], Field(max_length=MAX_CONCEPTS, description="Concept: the concepts that it directly requires")
]


class Framings(Strict):
    financial: Paragraph = ""
    employment: Paragraph = ""
    intellectual: Paragraph = ""
    innovation: Paragraph = ""


def described(turn: Turn, domain: Domain, goal: str, framings: Framings | None = None) -> list[Event]:
    """The event that merges these into the domain, unless they change nothing."""
    given = {axis: text.strip() for axis, text in framings or () if text.strip()}
    goal, merged = goal.strip() or domain.goal, domain.framings | given
    unchanged = (goal, merged) == (domain.goal, domain.framings)
    return [] if unchanged else [DomainDescribed(turn.now, domain.id, goal, merged)]


class Concepts(Arguments):
    concepts: Names = Field(min_length=1)
    prerequisites: Prerequisites = Field(default_factory=dict)


class NewDomain(Concepts):
    name: Name
    personal_goal: Paragraph = Field("", validation_alias=AliasChoices("personal_goal", "goal"))
    value_framings: Framings | None = Field(None, description="What the subject is worth to this learner")


def _extension(turn: Turn, domain: Domain, args: Concepts) -> Event:
    draft = Draft(turn, domain)
    draft.add([(name, "", "") for name in args.concepts])
    for name, needs in args.prerequisites.items():
        draft.require(name, needs)
    return draft.event()


def creation(turn: Turn, args: NewDomain, *, guided: bool = False) -> tuple[DomainCreated, list[Event]]:
    created, empty = new_domain(turn, args.name, guided=guided)
    description = described(turn, empty, args.personal_goal, args.value_framings)
    return created, [created, _extension(turn, empty, args), *description]


def _grown(turn: Turn, domain: Domain, result: Json) -> Json:
    if turn.rules.goal:
        reason = "If only some concepts serve the learner's goal, score them."
        result["next_action"] = {"version": 1, "tool": "set_goal_relevance", "required": False, "reason": reason}
    return {"domain_id": domain.id, **result, "next": carry_on(turn, domain)}


@tool("once")
def init_domain(turn: Turn, args: NewDomain) -> Outcome:
    """Create a subject from your list of small concepts and their prerequisites. To extend one, use add_concepts."""
    created, events = creation(turn, args)

    def reply() -> Json:
        domain = turn.learner.domains[created.domain]
        message = f'Created "{domain.name}"' + (", with its earlier progress." if created.inherits else ".")
        return _grown(turn, domain, {"concept_count": len(domain.concepts), "message": message})

    return Write(events, reply)


@tool("once")
def add_concepts(turn: Turn, args: Concepts) -> Outcome:
    """Add new concepts to a domain. Prerequisites may name old and new ones. Progress is kept."""
    domain = find_domain(turn, args.domain_id)
    if domain is None:
        return setup_needed()
    added = len(args.concepts)
    result = {"added": added, "total_concepts": len(domain.concepts) + added, "message": f"Added {added}."}
    return Write([_extension(turn, domain, args)], lambda: _grown(turn, domain, result))


class OneDomain(Arguments):
    domain_id: Name = Field(validation_alias=Arguments.model_fields["domain_id"].validation_alias)


def _any_domain(turn: Turn, args: OneDomain) -> Domain:
    domain = find_domain(turn, args.domain_id, archived=True)
    assert domain is not None
    return domain


def _changed(turn: Turn, domain: Domain, events: list[Event], message: str, **state: bool) -> Outcome:
    result = {"domain_id": domain.id, "domain_name": domain.name, "message": message, **state}
    return Write(events, lambda: result | {"next": carry_on(turn)})


def _set_archived(turn: Turn, args: OneDomain, archived: bool, message: str) -> Outcome:
    domain = _any_domain(turn, args)
    events: list[Event] = [] if domain.archived == archived else [DomainArchived(turn.now, domain.id, archived)]
    return _changed(turn, domain, events, message, archived=archived)


@tool("sets", flow="both")
def archive_domain(turn: Turn, args: OneDomain) -> Outcome:
    """Hide a domain or topic, and stop its reviews. Progress is kept."""
    return _set_archived(turn, args, True, "Archived. unarchive_domain brings it back.")


@tool("sets", flow="both")
def unarchive_domain(turn: Turn, args: OneDomain) -> Outcome:
    """Bring back an archived domain or topic."""
    return _set_archived(turn, args, False, "Active again.")


class Deletion(OneDomain):
    confirm: bool = Field(description="True, once the learner has agreed")
    erase: bool = Field(False, description="Drop its progress too")


@tool("once", flow="both", destructive=True)
def delete_domain(turn: Turn, args: Deletion) -> Outcome:
    """Remove a domain or topic. Unless erased, its progress returns in a later one of the same name."""
    domain = _any_domain(turn, args)
    if not args.confirm:
        raise Refusal("confirm: must be true. Ask the learner first; archive_domain only hides a domain.")
    erased = "Deleted, with its progress. Past answers stay in the learner's export until their account is erased."
    message = erased if args.erase else "Deleted. A new one of this name gets its progress."
    return _changed(turn, domain, [DomainDeleted(turn.now, domain.id, args.erase)], message, deleted=True)
