"""Reading a Tutor MCP v0.3 database. Older ones lack some tables and columns, which then read as empty."""

import json
import re
import sqlite3
from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

Record = dict[str, Any]

TABLES = (
    "domains",
    "concept_states",
    "interactions",
    "affect_states",
    "calibration_records",
    "transfer_records",
    "implementation_intentions",
    "availability",
    "webhook_message_queue",
)
_TIMES = ("created_at", "last_review", "next_review", "scheduled_for")
# Go's time.String() adds a zone's name, and perhaps a monotonic reading, after the offset.
_GO_TIME = re.compile(r"(\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(?:\.\d+)?) ?(Z|[+-]\d\d:?\d\d)?")


def parse_time(text: Any) -> float | None:
    """`None` for no time, or Go's zero time."""
    if match := _GO_TIME.match(str(text)):
        with suppress(ValueError):
            moment = datetime.fromisoformat(match[1] + (match[2] or ""))
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() if moment.year > 1970 else None
    return None


def _records(cursor: sqlite3.Cursor) -> list[Record]:
    names = [column[0] for column in cursor.description]
    records: list[Record] = [defaultdict(lambda: None, zip(names, row, strict=True)) for row in cursor]
    for record in records:
        record.update({name: parse_time(record[name]) for name in _TIMES})
        for name in (name for name in names if name.endswith("_json")):
            record[name] = json.loads(record[name] or "null")
    return records


class TutorMcpFile:
    def __init__(self, db: sqlite3.Connection) -> None:
        db.text_factory = lambda raw: raw.decode(errors="replace")
        self._db, self._present = db, {name for (name,) in db.execute("SELECT name FROM sqlite_master")}

    def learners(self) -> list[tuple[str, str]]:
        """The id and email of each."""
        return self._db.execute("SELECT id, email FROM learners ORDER BY email").fetchall()

    def _rows(self, table: str, column: str, learner: str) -> list[Record]:
        sql = f"SELECT * FROM {table} WHERE {column} = ? ORDER BY rowid"
        return _records(self._db.execute(sql, (learner,))) if table in self._present else []

    def rows_of(self, learner: str) -> tuple[Record, dict[str, list[Record]]]:
        """The learner's own row, and their rows of each other table."""
        tables = {table: self._rows(table, "learner_id", learner) for table in TABLES}
        return self._rows("learners", "id", learner)[0], tables
