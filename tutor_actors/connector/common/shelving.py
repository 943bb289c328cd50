"""Hiding, bringing back and deleting a domain or topic."""

from pydantic import Field

from tutor_actors.actions import lookup
from tutor_actors.actions.change import Change
from tutor_actors.actions.courses import editing
from tutor_actors.connector.results import carry_on
from tutor_actors.connector.tool import Arguments, Call, Outcome, tool
from tutor_actors.errors import Refusal
from tutor_actors.inputs.shapes import Name
from tutor_actors.model.enrolment import Enrolment


class OneDomain(Arguments):
    domain_id: Name = Field(validation_alias=Arguments.model_fields["domain_id"].validation_alias)


def _reported(call: Call, enrolment: Enrolment, change: Change[None], message: str, **state: bool) -> Outcome:
    result = {"domain_id": enrolment.id, "domain_name": enrolment.name, "message": message, **state}
    return change.then(lambda _: result | {"next": carry_on(call)})


@tool("sets", flow="both", spare=True)
def archive_domain(call: Call, args: OneDomain) -> Outcome:
    """Hide a domain or topic, and stop its reviews. Progress is kept."""
    enrolment = lookup.require(call, args.domain_id, archived=True)
    change = editing.archive(call, enrolment, archived=True)
    return _reported(call, enrolment, change, "Archived. unarchive_domain brings it back.", archived=True)


@tool("sets", flow="both", spare=True)
def unarchive_domain(call: Call, args: OneDomain) -> Outcome:
    """Bring back an archived domain or topic."""
    enrolment = lookup.require(call, args.domain_id, archived=True)
    return _reported(call, enrolment, editing.archive(call, enrolment, archived=False), "Active again.", archived=False)


class Deletion(OneDomain):
    confirm: bool = Field(description="True, once the learner has agreed")
    erase: bool = Field(False, description="Drop its progress too")


@tool("once", flow="both", spare=True, destructive=True)
def delete_domain(call: Call, args: Deletion) -> Outcome:
    """Remove a domain or topic. Unless erased, its progress returns in a later one of the same name."""
    enrolment = lookup.require(call, args.domain_id, archived=True)
    if not args.confirm:
        raise Refusal("confirm: must be true. Ask the learner first; archive_domain only hides a domain.")
    erased = "Deleted, with its progress. Past answers stay in the learner's export until their account is erased."
    message = erased if args.erase else "Deleted. A new one of this name gets its progress."
    return _reported(call, enrolment, editing.delete(call, enrolment, erase=args.erase), message, deleted=True)
