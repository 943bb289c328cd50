"""A learner's data as JSON that `import` reads back, and their answers as CSV."""

import csv
import io
from collections.abc import AsyncIterator, Iterable

import orjson

from tutor_actors.model import events as ev
from tutor_actors.model.calendar import iso_time
from tutor_actors.model.learner import Learner
from tutor_actors.server.history import BESIDE_CALLS, replay
from tutor_actors.storage.accounts import Account
from tutor_actors.storage.journal import Journal

FORMAT, VERSION = "tutor-actors-export", 1
COLUMNS = (
    "time", "topic", "concept", "type", "correct", "hints", "seconds", "confidence", "mastery", "mastered",
    "marked_by", "question", "answer", "misconception", "notes", "undone",
)  # fmt: skip
BOM = "\ufeff"  # without it, Excel reads UTF-8 as the local code page
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def csv_line(cells: Iterable[object]) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe, which makes it text."""

    def safe(cell: object) -> object:
        risky = isinstance(cell, str) and (cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r")))
        return f"'{cell}" if risky else cell

    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(map(safe, cells))
    return line.getvalue()


async def everything(journal: Journal, account: Account) -> AsyncIterator[bytes]:
    """The journal itself, an event a line, since all else follows from it."""
    head = {"format": FORMAT, "version": VERSION, "account": account._asdict(), "events": []}
    yield orjson.dumps(head).removesuffix(b"]}")
    separator = b"\n"
    async for page in journal.history(account.id):
        yield separator + b",\n".join(page)
        separator = b",\n"
    yield b"\n]}\n"


def _row(learner: Learner, event: ev.Answered | ev.Probed) -> dict[str, object]:
    receipt, words = event.receipt, event.words
    domain = learner.domains[receipt.domain]
    row: dict[str, object] = dict.fromkeys(COLUMNS, "") | {
        "time": iso_time(event.at),
        "topic": domain.name,
        "concept": domain.concepts[receipt.concept].name,
        "type": "PLACEMENT_PROBE",
        "correct": int(receipt.success),
        "mastery": round(receipt.p, 4),
        "mastered": int(receipt.mastered),
        "marked_by": "server" if receipt.marking and receipt.marking.by_server else "model",
        "undone": 0,
    }
    if words:
        row |= {"question": words.question, "answer": words.answer}
    if isinstance(event, ev.Answered):
        row |= {
            name: getattr(event, name) for name in ("type", "hints", "seconds", "confidence", "misconception", "notes")
        }
    return row


async def answers_csv(journal: Journal, account: Account) -> AsyncIterator[bytes]:
    learner, lines = Learner(account.id, account.created_at), [BOM + csv_line(COLUMNS)]
    last: dict[str, object] | None = None  # held back, since it may yet be undone
    async for event in replay(journal, learner, rest_seconds=BESIDE_CALLS):
        if isinstance(event, ev.Answered | ev.Probed):
            lines += [csv_line(last.values())] if last else []
            last = _row(learner, event)
        elif isinstance(event, ev.AnswerUndone) and last:
            last["undone"] = 1
        if len(lines) >= 500:
            yield "".join(lines).encode()
            lines = []
    yield "".join([*lines, csv_line(last.values()) if last else ""]).encode()
