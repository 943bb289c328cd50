"""`course export`: a learner's topic as a file that can be edited and given to others."""

from pathlib import Path

import click

from tutor_actors.cli.common import asynchronous, note, only_learner, opened
from tutor_actors.cli.progress import named_topic
from tutor_actors.errors import Refusal
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.graph.syllabus import Syllabus, syllabus_of
from tutor_actors.teaching.names import quoted

_FORMATS = {".md": "md", ".json": "json", ".txt": "anki"}


def _syllabus(ctx: Context, topic: str | None) -> Syllabus:
    enrolment = named_topic(ctx, topic)
    if not enrolment.course.concepts:
        raise Refusal(f'"{enrolment.name}" has no concepts yet.')
    return syllabus_of(enrolment)


def _written(syllabus: Syllabus, form: str) -> str:
    from tutor_actors.exchange.courses import to_anki, to_json, to_markdown  # other commands start without them

    if form == "anki" and (bare := [each.name for each in syllabus.entries if not any(to_anki.cards_of(each))]):
        note(f"Left out, {len(bare):,}, as they have no question or summary: {quoted(bare)}")
    return {"md": to_markdown.as_markdown, "json": to_json.as_json, "anki": to_anki.as_anki_text}[form](syllabus)


@click.group()
def course() -> None:
    """Work with course files."""


@course.command()
@click.argument("topic", required=False)
@click.option("--learner", metavar="EMAIL", help="Needed when there are several.")
@click.option("--format", "form", type=click.Choice(list(_FORMATS.values())), help="Default: by the output's suffix.")
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="A new file. Default: print.")
@asynchronous
async def export(topic: str | None, learner: str | None, form: str | None, output: Path | None) -> None:
    """Write a learner's TOPIC, with its answers, as Markdown (.md), JSON (.json) or text for Anki (.txt)."""
    if not (form := form or _FORMATS.get(output.suffix.lower() if output else ".md")):
        raise Refusal(f"End the file's name in one of {', '.join(_FORMATS)}, or add --format.")
    if output and output.exists():
        raise Refusal(f"{output} exists. Choose another name.")
    async with opened() as engine:
        account = await only_learner(engine, learner)
        syllabus = await engine.supervisor.ask(account.id, lambda ctx: _syllabus(ctx, topic))
    content = _written(syllabus, form).encode()
    if output:
        output.write_bytes(content)
    else:
        click.echo(content, nl=False)
