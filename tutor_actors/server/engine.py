"""A running tutor without a transport: the store, the actors, the tools and the alarms."""

import hashlib
import logging
from collections import Counter
from collections.abc import AsyncIterator, Awaitable
from contextlib import AsyncExitStack, asynccontextmanager
from difflib import get_close_matches
from functools import partial
from typing import Any

from cachetools import LRUCache

from tutor_actors.clock import Clock
from tutor_actors.config import BadSetting, Settings
from tutor_actors.errors import Refusal, TutorError
from tutor_actors.pedagogy.names import find_domain
from tutor_actors.pedagogy.rules import Rules
from tutor_actors.pedagogy.turn import Decision, Json, Turn, Write
from tutor_actors.server.postman import Postman
from tutor_actors.server.tools import Tool, offered
from tutor_actors.server.tools.arguments import Arguments, parse
from tutor_actors.server.tools.registry import Outcome
from tutor_actors.storage.accounts import Accounts
from tutor_actors.storage.sqlite import SqliteStore
from tutor_actors.storage.store import Store
from tutor_actors.supervisor import Supervisor
from tutor_actors.tasks import Tasks

log = logging.getLogger(__name__)

REPEAT_SECONDS = 60
SHUTDOWN_SECONDS = 12


class UnknownTool(Refusal):
    pass


def rules_of(settings: Settings) -> Rules:
    return Rules(
        toolset=settings.toolset,
        one_threshold=settings.regulation_threshold != "off",
        goal=settings.regulation_goal != "off",
        action_appendix=settings.regulation_action != "off",
        concept_appendix=settings.regulation_concept != "off",
        gate_appendix=settings.regulation_gate != "off",
        fade=settings.regulation_fade == "on",
    )


class Engine:
    def __init__(self, settings: Settings, store: Store, clock: Clock) -> None:
        self.settings, self.store, self.clock = settings, store, clock
        self.rules = rules_of(settings)
        self.tools = offered(self.rules)
        self.accounts, self.tasks = Accounts(store), Tasks(clock)
        self.supervisor = Supervisor(store, clock, self.rules, hot_bytes=settings.hot_memory_mb * 10**6)
        self.postman = Postman(self.supervisor, clock, settings.discord_api_url)
        self.counts: Counter[str] = Counter()  # of what the entrances did, for the metrics
        self._last_writes: LRUCache[str, tuple[tuple[str, bytes, int], float, Json]] = LRUCache(1_000)

    def tool(self, name: str) -> Tool:
        if found := self.tools.get(name):
            return found
        close = get_close_matches(name[:60], self.tools, n=1)
        raise UnknownTool(f'Unknown tool "{name[:60]}". ' + (f'Did you mean "{close[0]}"?' if close else "List them."))

    def call(self, learner: str, tool: Tool, arguments: Any) -> Awaitable[Json]:
        return self.supervisor.ask(learner, self.message(learner, tool, arguments))

    def message(self, learner: str, tool: Tool, arguments: Any) -> Decision[Json]:
        """A call with its arguments checked, ready for the learner's actor."""
        args = parse(tool.arguments, tool.schema, {} if arguments is None else arguments)

        if tool.effect == "once":
            return lambda turn: self._once(turn, learner, tool, args)

        def decide(turn: Turn) -> Outcome:
            if args.domain_id and args.domain_id not in turn.learner.domains:
                find_domain(turn, args.domain_id, archived=True)  # refused even by a tool that has no use for it
            return tool.decide(turn, args)

        return decide

    def _once(self, turn: Turn, learner: str, tool: Tool, args: Arguments) -> Outcome:
        """Some clients send a call twice. With nothing in between, the second gets the result of the first."""
        digest = hashlib.sha256(args.model_dump_json().encode()).digest()
        call, at, first = self._last_writes.get(learner) or (None, 0.0, {})
        if call == (tool.name, digest, turn.learner.seq) and turn.age(at) < REPEAT_SECONDS:
            return first | {"duplicate": True}
        find_domain(turn, args.domain_id, archived=True)
        outcome = tool.decide(turn, args)
        if not isinstance(outcome, Write):
            return outcome

        def reply() -> Json:
            result = outcome.reply()
            self._last_writes[learner] = (tool.name, digest, turn.learner.seq), turn.now, result
            return result

        return Write(outcome.events, reply)

    def failure(self, tool: Tool, error: Exception) -> str:
        """The text for a failed call. What went wrong inside is logged, and not shown."""
        if isinstance(error, TutorError):
            return str(error)
        log.error("%s failed", tool.name, exc_info=error)
        return (
            f"{tool.name} failed inside the server. No earlier progress is lost. Retry once, with the same "
            "attempt_id or drill_id; if it fails again, tell whoever runs the server."
        )


async def open_store(settings: Settings) -> Store:
    if not settings.database_url:
        return await SqliteStore.open(settings.db_path)
    try:
        from tutor_actors.storage.postgres import PostgresStore
    except ModuleNotFoundError as error:
        raise BadSetting("DATABASE_URL: reinstall with the postgres extra, as in: pip install '.[postgres]'") from error
    return await PostgresStore.open(settings.database_url)


@asynccontextmanager
async def open_engine(settings: Settings, clock: Clock | None = None, *, alarms: bool = True) -> AsyncIterator[Engine]:
    """On the way out, deliveries finish, mailboxes drain and snapshots are written."""
    async with AsyncExitStack() as stack:
        store = await open_store(settings)
        stack.push_async_callback(store.close)
        engine = Engine(settings, store, clock or Clock())
        stack.push_async_callback(engine.postman.close)
        stack.push_async_callback(engine.supervisor.close)
        if alarms:
            stack.push_async_callback(engine.supervisor.finish_alarms, timeout_seconds=SHUTDOWN_SECONDS)
            keep_time = partial(engine.supervisor.keep_time, engine.postman.ring)
            await stack.enter_async_context(engine.tasks.keep("alarms", keep_time))
        yield engine
