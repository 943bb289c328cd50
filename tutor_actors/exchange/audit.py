"""Checking that every journal replays, and that each snapshot is what its journal gives."""

from tutor_actors.actors.history import replay
from tutor_actors.actors.library import Library
from tutor_actors.errors import SetAside
from tutor_actors.model.learner import Learner
from tutor_actors.model.stored.snapshots import is_outdated
from tutor_actors.storage.accounts import Account

BAD_SNAPSHOT = "the snapshot is not what the journal gives; `tutor-actors check --repair` drops it"


async def audit(library: Library, account: Account) -> tuple[int, str]:
    """How many events the learner has, and what is wrong, if anything."""
    store, learner = library.journal.store, Learner(account.id, account.created_at)
    snapshot = await store.snapshot_of(account.id)
    count, last = await store.count_events(account.id)
    seq = snapshot.seq if snapshot else 0
    if count != last or seq > count:
        return count, f"events are missing: {count} are left of {max(last, seq)}. Restore a backup"
    saved = snapshot and await library.read_snapshot(snapshot.body)
    agrees = snapshot is None or is_outdated(snapshot.body)
    try:
        async for _ in replay(library, learner):
            agrees = agrees or (learner.seq == seq and learner == saved)
    except SetAside:
        return count, f"event {learner.seq + 1} cannot be read. Restore a backup"
    return count, "" if agrees or (learner.seq == seq and learner == saved) else BAD_SNAPSHOT
