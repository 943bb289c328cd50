"""Telling the operator what an update's file lacks, and asking whether it should go."""

import sys
from collections.abc import Iterator

import click

from tutor_actors.cli.common import echo
from tutor_actors.teaching.names import quoted

_WORDS = {"concepts": "", "questions": "questions ", "notes": "notes "}


def lines(lacking: dict[str, list[str]], fate: str) -> Iterator[str]:
    for kind, texts in lacking.items():
        yield f"    {_WORDS[kind]}{fate}, {len(texts):,}: {quoted(' '.join(each.split())[:200] for each in texts)}"


def can_ask() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def wants_to_keep(subject: str, lacking: dict[str, list[str]]) -> bool:
    for line in (f"{subject} has more than the file.", *lines(lacking, "not in the file")):
        echo(line)
    return not click.confirm("Remove them?")
