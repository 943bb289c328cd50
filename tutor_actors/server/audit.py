"""Checking that every journal replays, and that each snapshot is what its journal gives."""

from tutor_actors.learner_actor import SetAside
from tutor_actors.model.codec import decode_snapshot, is_outdated
from tutor_actors.model.learner import Learner
from tutor_actors.server.history import replay
from tutor_actors.storage.accounts import Account
from tutor_actors.storage.journal import Journal

BAD_SNAPSHOT = "the snapshot is not what the journal gives; `tutor-actors check --repair` drops it"


async def audit(journal: Journal, account: Account) -> tuple[int, str]:
    """How many events the learner has, and what is wrong, if anything."""
    store, learner = journal.store, Learner(account.id, account.created_at)
    snapshots = await store.query("SELECT seq, body FROM snapshots WHERE learner = $1", account.id)
    ((count, last),) = await store.query("SELECT count(*), max(seq) FROM events WHERE learner = $1", account.id)
    seq, body = snapshots[0] if snapshots else (0, b"")
    if count != (last or 0) or seq > count:
        return count, f"events are missing: {count} are left of {max(last or 0, seq)}. Restore a backup"
    body = body if isinstance(body, bytes) else b""
    saved, agrees = decode_snapshot(body), not snapshots or is_outdated(body)
    try:
        async for _ in replay(journal, learner):
            agrees = agrees or (learner.seq == seq and learner == saved)
    except SetAside:
        return count, f"event {learner.seq + 1} cannot be read. Restore a backup"
    return count, "" if agrees or (learner.seq == seq and learner == saved) else BAD_SNAPSHOT
