"""The actors' view of the store: group commit for appends and snapshots, and grouped reads."""

from collections.abc import Sequence

from tutor_actors.storage.batcher import Batcher
from tutor_actors.storage.store import Append, Snapshot, Store


class Journal:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.commits = self.appends = 0
        self._writes = Batcher(self._commit, limit=1_000)
        self._tails = Batcher(store.tails, limit=200)
        self._loads = Batcher(store.load, limit=50)
        self.epoch = store.epoch
        self.write = self._writes.submit  # resolves to False when an append hit the fence
        self.tail = self._tails.submit
        self.load = self._loads.submit

    async def _commit(self, batch: Sequence[Append | Snapshot]) -> list[bool]:
        appends = [item for item in batch if isinstance(item, Append)]
        fenced = await self.store.commit(appends, [item for item in batch if isinstance(item, Snapshot)])
        self.commits += 1
        self.appends += len(appends)
        return [item.learner not in fenced for item in batch]

    async def drain(self) -> None:
        await self._loads.drain()
        await self._tails.drain()
        await self._writes.drain()
