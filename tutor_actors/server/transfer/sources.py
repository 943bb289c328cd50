"""The files that `import` reads: an export, a database of ours, or one of Tutor MCP v0.3. None is ever written."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import orjson

from tutor_actors.errors import Refusal
from tutor_actors.pedagogy.rules import Rules
from tutor_actors.server.transfer import exporting, tutor_mcp
from tutor_actors.server.transfer.arrivals import Arrival
from tutor_actors.server.transfer.json_files import read_json
from tutor_actors.storage.accounts import Account, normal_email
from tutor_actors.storage.grants import Grant
from tutor_actors.storage.sqlite_file import APPLICATION_ID, SQLITE_HEADER, format_of, is_tutor_mcp, read_only
from tutor_actors.storage.store import Statement

_EXPECTED = "an export, a tutor-actors database or a Tutor MCP v0.3 database"


@dataclass
class Source:
    count: int
    arrivals: Iterator[Arrival | Refusal]  # a refusal stands for a learner who cannot be read
    shared: list[Statement] = field(default_factory=list)  # rows that belong to no learner
    whole_server: bool = False


def _normal(account: Account) -> Account:
    return account._replace(email=normal_email(account.email))


def _export(path: Path) -> Source:
    document = read_json(path)
    if not isinstance(document, dict) or document.get("format") != exporting.FORMAT:
        raise Refusal(f"{path} is not {_EXPECTED}. To hand out a graph of concepts, use `tutor-actors assign`.")
    if document.get("version") != exporting.VERSION:
        raise Refusal(f"{path} is an export of version {document.get('version')!r}, not 1. Upgrade to read it.")
    try:
        account = msgspec.convert([document["account"][name] for name in Account._fields], Account)
        events = [orjson.dumps(event) for event in document["events"]]
    except (KeyError, TypeError, ValueError) as error:
        raise Refusal(f"{path} is a damaged export ({error!r}). Nothing was imported.") from error
    notes = [] if account.password_hash else ["It has no password: set one with `tutor-actors user password`."]
    return Source(1, iter([Arrival(_normal(account), events, notes)]))


def _copies(db: sqlite3.Connection, table: str, where: str = "true", *parameters: Any) -> list[Statement]:
    rows = db.execute(
        f"SELECT {', '.join(Grant._fields) if table == 'grants' else '*'} FROM {table} WHERE {where}", parameters
    )
    places = ", ".join(f"${n + 1}" for n in range(len(rows.description)))
    return [(f"INSERT INTO {table} VALUES ({places}) ON CONFLICT DO NOTHING", row) for row in rows]


def _ours(db: sqlite3.Connection) -> Source:
    accounts = [
        Account(*row) for row in db.execute(f"SELECT {', '.join(Account._fields)} FROM learners ORDER BY email")
    ]
    arrivals = (
        Arrival(
            _normal(account),
            [body for (body,) in db.execute("SELECT body FROM events WHERE learner = ? ORDER BY seq", (account.id,))],
            extras=_copies(db, "grants", "learner = ?", account.id),
        )
        for account in accounts
    )
    return Source(len(accounts), arrivals, _copies(db, "clients") + _copies(db, "invites"), whole_server=True)


@contextmanager
def open_source(path: Path, rules: Rules, now: float) -> Iterator[Source]:
    with path.open("rb") as file:
        is_database = file.read(len(SQLITE_HEADER)) == SQLITE_HEADER
    if not is_database:
        yield _export(path)
        return
    try:
        with closing(read_only(path)) as db:
            db.execute("BEGIN")  # one view of it, should its server be running
            if (verdict := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(" ".join(verdict.split()))
            if is_tutor_mcp(db):
                yield Source(*tutor_mcp.read(db, rules, now))
            elif db.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID and format_of(db, path):
                yield _ours(db)
            else:
                raise Refusal(f"{path} is a SQLite database, but not {_EXPECTED}. Nothing was imported.")
    except sqlite3.Error as error:
        raise Refusal(f"{path} is damaged or cut short: {error}. Copy it again, with its server stopped.") from error
