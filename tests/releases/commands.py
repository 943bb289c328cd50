"""The `tutor-actors` command, in this process so that it can be given the time."""

import asyncio
from importlib.metadata import entry_points
from unittest import mock

from click.testing import CliRunner

from tutor_actors import Clock


def installed_command():
    return entry_points(group="console_scripts")["tutor-actors"].load()


def invoke(*arguments, stdin=None, **settings):
    environment = {name.upper(): str(value) for name, value in settings.items()}
    words = list(map(str, arguments))
    return CliRunner().invoke(installed_command(), words, input=stdin, env=environment, catch_exceptions=False)


async def command(*arguments, at, stdin=None, **settings):
    """What it prints. On a thread, since a command makes its own event loop."""
    with mock.patch.object(Clock, "now", lambda self: at):
        result = await asyncio.to_thread(invoke, *arguments, stdin=stdin, **settings)
    assert result.exit_code == 0, result.output
    return result.stdout_bytes.decode()
