"""What commands share: finding the database, running a coroutine, and printing users' text safely."""

import asyncio
import logging
import sqlite3
import unicodedata
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from functools import wraps
from importlib.util import find_spec
from pathlib import Path
from typing import Any, ParamSpec

import click
import platformdirs

from tutor_actors.config import Settings
from tutor_actors.engine import Engine, open_engine
from tutor_actors.errors import Refusal, TutorError
from tutor_actors.storage.accounts import Account

P = ParamSpec("P")
LOCAL_LEARNER = "me@localhost"
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_REORDERING = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def shown(text: str) -> str:
    """With control characters spelled out, so that a name cannot move the cursor or forge a line."""
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) == "Cc" or c in _REORDERING else c for c in text)


def echo(text: str = "") -> None:
    click.echo(shown(text))


def note(text: str) -> None:
    click.echo(shown(text), err=True)


def _new_loop() -> asyncio.AbstractEventLoop:
    if find_spec("uvloop") is None:
        return asyncio.new_event_loop()
    import uvloop

    return uvloop.new_event_loop()


def asynchronous(command: Callable[P, Coroutine[Any, Any, None]]) -> Callable[P, None]:
    """Runs it, and turns an expected failure into one line and exit status 1."""

    @wraps(command)
    def run(*args: P.args, **kwargs: P.kwargs) -> None:
        try:
            with asyncio.Runner(loop_factory=_new_loop) as runner:
                runner.run(command(*args, **kwargs))
        except BrokenPipeError:
            raise
        except (TutorError, OSError, sqlite3.Error) as error:
            raise click.ClickException(shown(str(error))) from error

    return run


def personal_database() -> Path:
    return platformdirs.user_data_path("tutor-actors", appauthor=False) / "runtime.db"


def load_settings() -> Settings:
    settings = Settings.load()
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s", level=logging.WARNING)
    # Only our own: libraries log request bodies and URLs, which can hold secrets.
    logging.getLogger("tutor_actors").setLevel(settings.log_level.upper())
    return settings


def names_a_database(settings: Settings) -> bool:
    return bool(settings.database_url) or "db_path" in settings.model_fields_set


def located_settings(*, must_exist: bool) -> Settings:
    """For every command but `serve` and `stdio`."""
    settings = load_settings()
    if not names_a_database(settings) and (personal := personal_database()).exists():
        if not settings.db_path.exists():
            note(f"There is no {settings.db_path} here, so using {personal}")
            return settings.model_copy(update={"db_path": personal})
        if not personal.samefile(settings.db_path):
            note(
                f"Using {settings.db_path.absolute()}, the server's database. What was studied over stdio is in "
                f"another: to use that one, set DB_PATH={personal}"
            )
    if must_exist and not settings.database_url and not settings.db_path.exists():
        raise Refusal(f"There is no database at {settings.db_path}. Set DB_PATH, or run `tutor-actors serve` first.")
    return settings


@asynccontextmanager
async def opened(*, create: bool = False) -> AsyncIterator[Engine]:
    async with open_engine(located_settings(must_exist=not create), alarms=False) as engine:
        yield engine


async def only_learner(engine: Engine, email: str | None) -> Account:
    """The learner with that email. With none, the only one there is, or else the local one."""
    if email is None:
        emails = [account.email for account in await engine.accounts.all()]
        if len(emails) != 1 and LOCAL_LEARNER not in emails:
            raise Refusal("Say whose, with --learner EMAIL. See `tutor-actors user list`.")
        email = emails[0] if len(emails) == 1 else LOCAL_LEARNER
    return await engine.accounts.require(email)
