"""`topics`, `status` and `due`: one learner's progress, in the terminal."""

from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Any, TypeVar

import click
import orjson

from tutor_actors.actions import lookup
from tutor_actors.algorithms import kst
from tutor_actors.cli.common import LOCAL_LEARNER, asynchronous, echo, only_learner, opened
from tutor_actors.errors import Refusal
from tutor_actors.model.calendar import iso_time, zone
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.names import quoted
from tutor_actors.teaching.reports import edits, reviews, standing, troubles

Json = dict[str, Any]
F = TypeVar("F", bound=Callable[..., Any])
MARKS = {
    "mastered": "[x]",
    "due": "[~]",
    "learning": "[/]",
    "stuck": "[!]",
    "new": "[>]",
    "locked": "[ ]",
    "disputed": "[?]",
    "suspended": "[-]",
}
MAX_INDENT = 12


def _for_a_learner(command: F) -> F:
    command = click.option("--json", "as_json", is_flag=True, help="Print JSON.")(command)
    return click.option("--learner", metavar="EMAIL", help=f"Default: {LOCAL_LEARNER}, or the only account.")(command)


async def _print(
    learner: str | None, as_json: bool, read: Callable[[Context], Json], lines: Callable[[Json], Iterator[str]]
) -> None:
    async with opened() as engine:
        found = await engine.supervisor.ask((await only_learner(engine, learner)).id, read)
    if as_json:
        click.echo(orjson.dumps(found, option=orjson.OPT_INDENT_2))
    else:
        for line in lines(found):
            echo(line)


def summary(ctx: Context, enrolment: Enrolment) -> Json:
    overview = standing.overview(ctx, enrolment)
    return {
        "topic_id": enrolment.id,
        "topic": enrolment.name,
        "guided": enrolment.guided,
        "archived": enrolment.archived,
        "mastered": overview.mastered,
        "total": overview.total,
        "due": overview.due,
        "stuck": len(troubles.stuck(ctx, enrolment)),
    }


def _headline(topic: Json) -> str:
    ending = ", archived" if topic["archived"] else f", {topic['due']} due"
    stuck = f", {topic['stuck']} stuck" if topic["stuck"] else ""
    return f"{topic['topic']}: {topic['mastered']} of {topic['total']} mastered{ending}{stuck}"


@click.command()
@_for_a_learner
@asynchronous
async def topics(learner: str | None, as_json: bool) -> None:
    """List a learner's topics."""
    await _print(
        learner,
        as_json,
        lambda ctx: {"topics": [summary(ctx, each) for each in ctx.learner.newest_first()]},
        lambda found: iter([*map(_headline, found["topics"])] or ["No topics yet."]),
    )


def _element(ctx: Context, enrolment: Enrolment, each: standing.Standing) -> Json:
    released = "locked" if each.state == "locked" else "fading" if each.slipping else "mastered"
    return {
        "name": each.concept.name,
        "standing": each.state,
        "state": "available" if each.state != "locked" and not each.progress.mastered else released,
        "basis": standing.basis(each.progress) or None,
        "mastery": round(each.progress.p, 4),
        "requires": enrolment.course.names(each.concept.requires),
        "locked_by": standing.locked_by(ctx, enrolment, each.concept),
        "next_review": each.next_review and iso_time(each.next_review),
    }


def named_topic(ctx: Context, name: str | None) -> Enrolment:
    """By its id or its name. With neither, the last one studied."""
    enrolment = (ctx.learner.enrolments.get(name) or lookup.by_name(ctx, name)) if name else ctx.learner.current()
    if enrolment is None:
        known = quoted(each.name for each in ctx.learner.last_used_first()) or "none yet"
        raise Refusal(f"There is no {f'topic {name!r}' if name else 'active topic'}. Topics: {known}.")
    return enrolment


def _status(ctx: Context, name: str | None) -> Json:
    enrolment = named_topic(ctx, name)
    standings = {each.concept.id: each for each in standing.of_concepts(ctx, enrolment)}
    order = kst.topological_order(enrolment.course.graph())
    return summary(ctx, enrolment) | {
        "elements": [_element(ctx, enrolment, standings[key]) for key in order],
        "edits": edits.reported(enrolment),
        "undone_failures": enrolment.changes.undone_failures,
        "overruled_marks": enrolment.changes.overruled_marks,
        "corrected_marks": enrolment.changes.corrected_marks,
        "disputed_marks": enrolment.changes.disputed_marks,
        "disputes": [
            {"element": enrolment.course.concepts[each.concept].name}
            | {name: getattr(each, name) for name in ("question", "answer", "reason")}
            for each in enrolment.changes.disputes
        ],
        "overrulings": edits.overrulings(enrolment),
    }


def _tree(found: Json) -> Iterator[str]:
    """Each element once, under its deepest prerequisite."""
    yield _headline(found)
    depths: dict[str, int] = {}
    children: dict[str | None, list[Json]] = {}
    for element in found["elements"]:
        parent = max(element["requires"], key=depths.__getitem__, default=None)
        depths[element["name"]] = 0 if parent is None else depths[parent] + 1
        children.setdefault(parent, []).append(element)
    pending = children.get(None, [])[::-1]
    while pending:
        element = pending.pop()
        pending += children.get(element["name"], [])[::-1]
        aside = f"needs {quoted(element['locked_by'])}" if element["locked_by"] else element["basis"]
        indent = "  " * min(depths[element["name"]], MAX_INDENT)
        yield f"{indent}{MARKS[element['standing']]} {element['name']}" + (f"  ({aside})" if aside else "")
    yield "  ".join(f"{mark} {state}" for state, mark in MARKS.items())
    if found["undone_failures"]:
        yield f"Wrong answers undone: {found['undone_failures']}"
    if found["overruled_marks"]:
        yield f"Wrong marks overruled by the tutor: {found['overruled_marks']}"
    for each in found["overrulings"]:
        yield " ".join(f'{each["at"][:10]} {each["concept"]}: "{each["answer"]}" ({each["reason"]})'.split())
    if found["corrected_marks"]:
        yield f"Wrong marks corrected by the learner: {found['corrected_marks']}"
    if found["disputed_marks"]:
        yield f"Marks disputed: {found['disputed_marks']}"
    for each in found["disputes"]:
        reason = f" ({each['reason']})" if each["reason"] else ""
        yield " ".join(f'Withheld until mended, in {each["element"]}: "{each["question"]}"{reason}'.split())
    yield from (f"{edit['at'][:10]} {edit['report']}" for edit in found["edits"])


@click.command()
@click.argument("topic", required=False)
@_for_a_learner
@asynchronous
async def status(topic: str | None, learner: str | None, as_json: bool) -> None:
    """Show a topic's graph as a tree. Default: the last one studied."""
    await _print(learner, as_json, lambda ctx: _status(ctx, topic), _tree)


def _due(ctx: Context) -> Json:
    active = ctx.learner.active()
    next_due = reviews.next_due(ctx, active)
    return {
        "due": [
            {
                "topic": each.enrolment.name,
                "element": each.concept,
                "standing": each.state,
                "retention": round(each.retention, 4),
                "due": iso_time(each.due),
            }
            for each in reviews.due(ctx, active)
        ],
        "next_due": next_due and iso_time(next_due),
        "timezone": ctx.learner.profile.timezone,
    }


def _due_lines(found: Json) -> Iterator[str]:
    yield from (f"{row['retention']:>4.0%}  {row['topic']}: {row['element']}" for row in found["due"])
    if not found["due"]:
        yield "Nothing is due."
    if found["next_due"]:
        yield f"Next: {datetime.fromisoformat(found['next_due']).astimezone(zone(found['timezone'])):%Y-%m-%d %H:%M %Z}"


@click.command()
@_for_a_learner
@asynchronous
async def due(learner: str | None, as_json: bool) -> None:
    """List the reviews that are due, with the chance of recall, lowest first."""
    await _print(learner, as_json, _due, _due_lines)
