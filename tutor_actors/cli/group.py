"""`assign` and `report`, for a parent or teacher."""

from functools import partial
from pathlib import Path

import click

from tutor_actors.cli.common import FILE, asynchronous, echo, note, opened
from tutor_actors.cli.study import summary
from tutor_actors.errors import Refusal, TutorError
from tutor_actors.learner_actor import SetAside
from tutor_actors.model.calendar import iso_day, learner_day
from tutor_actors.pedagogy import standing
from tutor_actors.pedagogy.frontier import frontier
from tutor_actors.pedagogy.names import fold
from tutor_actors.pedagogy.turn import Json, Turn, Write
from tutor_actors.server.limits import MAX_BODY_BYTES
from tutor_actors.server.tools.arguments import parse, schema_of
from tutor_actors.server.tools.domains import NewDomain, creation
from tutor_actors.server.transfer.exporting import BOM, csv_line
from tutor_actors.server.transfer.json_files import read_json

COLUMNS = ("learner", "topic", "mastered", "total", "due", "last_studied", "stuck_on", "undone_failures", "edits")


def _read_topic(path: Path, name: str | None) -> NewDomain:
    if path.stat().st_size > MAX_BODY_BYTES:
        raise Refusal(f"{path} is over the limit of 2 MiB.")
    graph = read_json(path)
    if not isinstance(graph, dict):
        raise Refusal(f'{path} should hold {{"concepts": [names], "prerequisites": {{name: [names]}}}}.')
    try:
        return parse(NewDomain, schema_of(NewDomain), {"name": path.stem, **graph} | ({"name": name} if name else {}))
    except Refusal as error:
        raise Refusal(f"{path}: {error}") from error


def _give(turn: Turn, topic: NewDomain, guided: bool) -> bool | Write[bool]:
    if any(fold(domain.name) == fold(topic.name) for domain in turn.learner.domains.values()):
        return False
    return Write(creation(turn, topic, guided=guided)[1], lambda: True)


@click.command()
@click.argument("file", type=FILE)
@click.argument("emails", nargs=-1, required=True, metavar="EMAIL...")
@click.option("--name", help="The topic's name. Default: the file's \"name\", or else its file name.")
@click.option("--guided", is_flag=True, help="Take evidence only from drills.")
@asynchronous
async def assign(file: Path, emails: tuple[str, ...], name: str | None, guided: bool) -> None:
    """Give learners a topic, from a JSON file of concepts and prerequisites."""
    topic = _read_topic(file, name)
    async with opened() as engine:
        accounts = [await engine.accounts.require(email) for email in emails]
        for account in accounts:
            given = await engine.supervisor.ask(account.id, partial(_give, topic=topic, guided=guided))
            outcome = f"assigned, {len(topic.concepts)} concepts" if given else "already there, left as it is"
            echo(f'{account.email}: "{topic.name}" {outcome}')


def _rows(turn: Turn) -> list[Json]:
    rows = []
    for domain in turn.learner.active_domains():
        seen = max((concept.progress.seen_at for concept in domain.concepts.values()), default=0)
        rows.append(
            summary(turn, domain)
            | {
                "last_studied": iso_day(learner_day(seen, turn.learner.profile.timezone)) if seen else "never",
                "stuck_on": "; ".join(f"{name} ({why})" for name, why in standing.stuck(frontier(turn, domain))),
                "undone_failures": domain.undone_failures,
                "edits": len(domain.edits),
            }
        )
    return rows


def _print_table(rows: list[Json]) -> None:
    widths = [max(len(str(cell)) for cell in (name, *(row[name] for row in rows))) for name in COLUMNS[:2]]
    echo(f"{'Learner':<{widths[0]}}  {'Topic':<{widths[1]}}  {'Mastered':>9}  {'Due':>4}  Last studied")
    for row in rows:
        progress = f"{row['mastered']}/{row['total']}"
        echo(
            f"{row['learner']:<{widths[0]}}  {row['topic']:<{widths[1]}}  {progress:>9}  {row['due']:>4}  "
            f"{row['last_studied']}"
        )
        if row["stuck_on"]:
            echo(f"    stuck on: {row['stuck_on']}")
        if row["undone_failures"] or row["edits"]:
            echo(f"    wrong answers undone: {row['undone_failures']}; edits to look at in `status`: {row['edits']}")


@click.command()
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV that is safe in a spreadsheet.")
@asynchronous
async def report(as_csv: bool) -> None:
    """Show every learner's progress, and who is stuck where."""
    blank = dict.fromkeys(COLUMNS, 0) | {"topic": "", "last_studied": "never", "stuck_on": ""}
    rows: list[Json] = []
    unreadable = 0
    async with opened() as engine:
        for account in await engine.accounts.all():
            try:
                found = await engine.supervisor.ask(account.id, _rows) or [blank]
                rows += [row | {"learner": account.email} for row in found]
            except SetAside as error:
                note(f"{account.email}: {error}")
                unreadable += 1
    if as_csv:
        lines = [csv_line(COLUMNS), *(csv_line(row[name] for name in COLUMNS) for row in rows)]
        click.echo((BOM + "".join(lines)).encode(), nl=False)
    else:
        _print_table(rows)
    if unreadable:
        raise TutorError(f"Learners left out: {unreadable}.")
