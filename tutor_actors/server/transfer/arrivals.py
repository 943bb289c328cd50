"""Storing an imported learner: whole or not at all, once, and never on top of someone else."""

from dataclasses import dataclass, field
from typing import Literal

from tutor_actors.errors import Refusal
from tutor_actors.model.apply import apply
from tutor_actors.model.calendar import zone
from tutor_actors.model.codec import decode_event, encode_event, encode_snapshot
from tutor_actors.model.events import Answered, Imported
from tutor_actors.model.learner import Learner
from tutor_actors.nudges.webhook import parse_webhook
from tutor_actors.storage.accounts import Account, new_id
from tutor_actors.storage.store import Statement, Store

EVENTS_A_STATEMENT = 400


@dataclass
class Arrival:
    account: Account  # its `origin` (a source, then # and a count of answers) tells a second import from a namesake
    events: list[bytes]
    notes: list[str] = field(default_factory=list)  # what was repaired or left
    extras: list[Statement] = field(default_factory=list)  # rows that hold only if the account keeps its id
    answers: int = 0


def _rebuilt(arrival: Arrival) -> Learner:
    learner = Learner(arrival.account.id, arrival.account.created_at)
    try:
        for body in arrival.events:
            event = decode_event(body)
            apply(learner, event)
            arrival.answers += isinstance(event, Answered)
        zone(learner.profile.timezone)
        if learner.profile.webhook:
            parse_webhook(f"https://discord.com/api/webhooks/{learner.profile.webhook}")
    except Exception as error:
        raise Refusal(
            f"The history of {arrival.account.email} is damaged near event {learner.seq + 1} "
            f"({type(error).__name__}), and was not imported."
        ) from error
    return learner


def _inserts(learner: str, events: list[bytes]) -> list[Statement]:
    statements: list[Statement] = []
    for start in range(0, len(events), EVENTS_A_STATEMENT):
        chunk = events[start : start + EVENTS_A_STATEMENT]
        rows = ",".join(f"($1, ${2 * n + 2}, ${2 * n + 3})" for n in range(len(chunk)))
        values = [value for seq, body in enumerate(chunk, start + 1) for value in (seq, body)]
        statements.append((f"INSERT INTO events VALUES {rows}", (learner, *values)))
    return statements


async def admit(
    store: Store, arrival: Arrival, now: float, *, keep_id: bool
) -> Literal["imported", "already here", "conflict"]:
    """A new id shuts out any actor that is still hot from before an erasure. Results keep showing the old one."""
    learner, account, events = _rebuilt(arrival), arrival.account, arrival.events
    source = (account.origin or f"tutor-actors:{account.id}").partition("#")[0]
    account = account._replace(origin=f"{source}#{arrival.answers}")
    for key, origin in await store.query("SELECT id, origin FROM learners WHERE email = $1", account.email):
        came_from, _, answers_then = (origin or "").partition("#")
        if came_from == source and arrival.answers > int(answers_then) and origin != arrival.account.origin:
            raise Refusal(
                f"{account.email} was imported before, and has answered more in this file since. To take the newer "
                f"history, run `tutor-actors user erase {account.email}` and import again."
            )
        return "already here" if key == account.id or came_from == source else "conflict"
    if not keep_id:
        imported = Imported(now, learner.id)
        apply(learner, imported)
        account, events = account._replace(id=new_id()), [*events, encode_event(imported)]
    columns = ", ".join(Account._fields)
    await store.transact(
        [
            (
                f"INSERT INTO learners ({columns}, alarm) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
                (*account, learner.mail.alarm),
            ),
            *_inserts(account.id, events),
            ("INSERT INTO snapshots VALUES ($1, $2, $3)", (account.id, learner.seq, encode_snapshot(learner))),
            *(arrival.extras if keep_id else ()),
        ]
    )
    return "imported"
