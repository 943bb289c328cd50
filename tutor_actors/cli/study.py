"""`topics`, `status` and `due`: one learner's progress, in the terminal."""

from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Any, TypeVar

import click
import orjson

from tutor_actors.algorithms import kst
from tutor_actors.cli.common import LOCAL_LEARNER, asynchronous, echo, opened
from tutor_actors.errors import Refusal
from tutor_actors.model.calendar import iso_time, zone
from tutor_actors.model.domain import Domain
from tutor_actors.pedagogy import gate, standing
from tutor_actors.pedagogy.frontier import frontier
from tutor_actors.pedagogy.names import fold, quoted
from tutor_actors.pedagogy.turn import Json, Turn
from tutor_actors.server.tools.results import time_or_none

F = TypeVar("F", bound=Callable[..., Any])
MARKS = {"mastered": "[x]", "fading": "[~]", "available": "[>]", "locked": "[ ]"}
MAX_INDENT = 12


def _for_a_learner(command: F) -> F:
    command = click.option("--json", "as_json", is_flag=True, help="Print JSON.")(command)
    return click.option("--learner", metavar="EMAIL", help=f"Default: {LOCAL_LEARNER}, or the only account.")(command)


async def _print(
    learner: str | None, as_json: bool, read: Callable[[Turn], Json], lines: Callable[[Json], Iterator[str]]
) -> None:
    async with opened() as engine:
        if learner is None:
            emails = [account.email for account in await engine.accounts.all()]
            if len(emails) != 1 and LOCAL_LEARNER not in emails:
                raise Refusal("Say whose, with --learner EMAIL. See `tutor-actors user list`.")
            learner = emails[0] if len(emails) == 1 else LOCAL_LEARNER
        found = await engine.supervisor.ask((await engine.accounts.require(learner)).id, read)
    if as_json:
        click.echo(orjson.dumps(found, option=orjson.OPT_INDENT_2))
    else:
        for line in lines(found):
            echo(line)


def summary(turn: Turn, domain: Domain) -> Json:
    view = frontier(turn, domain)
    return {
        "topic_id": domain.id,
        "topic": domain.name,
        "guided": domain.guided,
        "archived": domain.archived,
        "mastered": view.mastered,
        "total": len(domain.concepts),
        "due": len(view.due),
    }


def _headline(topic: Json) -> str:
    ending = ", archived" if topic["archived"] else f", {topic['due']} due"
    return f"{topic['topic']}: {topic['mastered']} of {topic['total']} mastered{ending}"


@click.command()
@_for_a_learner
@asynchronous
async def topics(learner: str | None, as_json: bool) -> None:
    """List a learner's topics."""
    await _print(
        learner, as_json, lambda turn: {"topics": [summary(turn, domain) for domain in turn.learner.all_domains()]},
        lambda found: iter([*map(_headline, found["topics"])] or ["No topics yet."]),
    )  # fmt: skip


def _status(turn: Turn, name: str | None) -> Json:
    domains = list(reversed(turn.learner.domains.values()))
    named = (domain for domain in domains if name == domain.id or fold(name or "") == fold(domain.name))
    domain = next(named, None) if name else turn.learner.default_domain()
    if domain is None:
        known = quoted(domain.name for domain in domains) or "none yet"
        raise Refusal(f"There is no {f'topic {name!r}' if name else 'active topic'}. Topics: {known}.")
    nodes, elements = frontier(turn, domain).nodes, []
    for node in (nodes[key] for key in kst.topological_order(domain.graph())):
        elements.append(
            {
                "name": node.name,
                "state": standing.state(node),
                "basis": standing.basis(node.concept.progress) or None,
                "mastery": round(node.concept.progress.p, 4),
                "requires": [nodes[need].name for need in node.concept.requires],
                "locked_by": gate.locked_by(turn, domain, node.concept),
                "next_review": time_or_none(node.due if node.card else None),
            }
        )
    return summary(turn, domain) | {"elements": elements} | standing.on_trust(domain)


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
        yield f"{indent}{MARKS[element['state']]} {element['name']}" + (f"  ({aside})" if aside else "")
    yield "  ".join(f"{mark} {state}" for state, mark in MARKS.items())
    if found["undone_failures"]:
        yield f"Wrong answers undone: {found['undone_failures']}"
    yield from (f"{edit['at'][:10]} {edit['report']}" for edit in found["edits"])


@click.command()
@click.argument("topic", required=False)
@_for_a_learner
@asynchronous
async def status(topic: str | None, learner: str | None, as_json: bool) -> None:
    """Show a topic's graph as a tree. Default: the last one studied."""
    await _print(learner, as_json, lambda turn: _status(turn, topic), _tree)


def _due(turn: Turn) -> Json:
    views = [(domain, frontier(turn, domain)) for domain in turn.learner.active_domains()]
    rows = sorted((node.retention, node.due, domain.name, node.name) for domain, view in views for node in view.due)
    return {
        "due": [
            {"topic": topic, "element": name, "retention": round(retention, 4), "due": iso_time(at)}
            for retention, at, topic, name in rows
        ],
        "next_due": time_or_none(min((view.scheduled[0].due for _, view in views if view.scheduled), default=None)),
        "timezone": turn.learner.profile.timezone,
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
