"""`assign` and `report`, for a parent or teacher."""

from functools import partial
from pathlib import Path

import click

from tutor_actors.actions import courses
from tutor_actors.cli.common import FILE, asynchronous, echo, note, opened
from tutor_actors.cli.study import Json, summary
from tutor_actors.errors import Refusal, SetAside, TutorError
from tutor_actors.exchange.course_files import explain, read_course
from tutor_actors.exchange.exporting import BOM, csv_line
from tutor_actors.model.calendar import iso_day, learner_day
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.refusals import Refused
from tutor_actors.teaching.reports import standing, troubles

COLUMNS = (
    "learner",
    "topic",
    "mastered",
    "total",
    "due",
    "last_studied",
    "stuck_on",
    "undone_failures",
    "edits",
    "overruled_marks",
)
_CAUSES = {
    "misconception": "misconception: {0.label}",
    "failures": "{0.count} wrong in a row",
    "plateau": "no progress in {0.count} answers",
}


@click.command()
@click.argument("file", type=FILE)
@click.argument("emails", nargs=-1, required=True, metavar="EMAIL...")
@click.option("--name", help="The topic's name. Default: the file's \"name\", or else its file name.")
@click.option("--guided", is_flag=True, help="Take evidence only from drills.")
@asynchronous
async def assign(file: Path, emails: tuple[str, ...], name: str | None, guided: bool) -> None:
    """Give learners a topic, from a JSON file of concepts and prerequisites."""
    course = read_course(file, name=name, guided=guided)
    async with opened() as engine:
        accounts = [await engine.accounts.require(email) for email in emails]
        for account in accounts:
            try:
                given = await engine.supervisor.ask(account.id, partial(courses.assign, new=course))
            except Refused as refused:
                raise Refusal(f"{file} was not assigned to {account.email}. {explain(refused)}") from refused
            outcome = f"assigned, {len(course.outline.concepts)} concepts" if given else "already there, left as it is"
            echo(f'{account.email}: "{course.name}" {outcome}')


def _row(ctx: Context, enrolment: Enrolment) -> Json:
    seen, stuck = standing.last_studied(enrolment), troubles.stuck(ctx, enrolment)
    return summary(ctx, enrolment) | {
        "last_studied": iso_day(learner_day(seen, ctx.learner.profile.timezone)) if seen else "never",
        "stuck_on": "; ".join(f"{each.concept} ({_CAUSES[each.cause].format(each)})" for each in stuck),
        "undone_failures": enrolment.changes.undone_failures,
        "overruled_marks": enrolment.changes.overruled_marks,
        "edits": len(enrolment.changes.edits),
    }


def _rows(ctx: Context) -> list[Json]:
    return [_row(ctx, enrolment) for enrolment in ctx.learner.active()]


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
        if row["overruled_marks"]:
            echo(f"    wrong marks overruled by the tutor: {row['overruled_marks']}")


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
