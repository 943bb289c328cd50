"""Commands, settings and the documented benchmarks."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import click

from tests.releases.commands import installed_command
from tests.releases.files import ROOT
from tests.support.clock import FakeClock
from tutor_actors import TutorError, open_runtime

# Those that the docs give as `python -m bench.NAME`.
BENCHMARKS = ["capacity", "cluster", "crashes", "interference", "load", "placement", "replay", "scale", "simulate"]
FLAGS = {f"REGULATION_{flag}": ["off"] for flag in ("THRESHOLD", "GOAL", "ACTION", "CONCEPT", "GATE")}
# Each documented setting, with the values to try.
SETTINGS = FLAGS | {
    "REGULATION_FADE": ["on"],
    "PORT": ["3000"],
    "HOST": ["127.0.0.1"],
    "BASE_URL": ["https://tutor.example.org"],
    "DB_PATH": ["tutor.db"],
    "DATABASE_URL": [""],
    "JWT_SECRET": ["A" * 44],
    "REGISTRATION": ["open", "invite", "closed"],
    "TOOLSET": ["all", "guided", "classic"],
    "MCP_RATE_LIMIT": ["0", "60"],
    "AUTH_RATE_LIMIT": ["0", "10"],
    "TRUSTED_PROXY_CIDRS": ["127.0.0.0/8,::1/128"],
    "ALLOWED_ORIGINS": ["https://a.example.org,https://b.example.org"],
    "HOT_MEMORY_MB": ["1", "1000"],
    "MAX_WAITING_CALLS": ["1", "2000"],
    "METRICS": ["on", "off"],
    "LOG_LEVEL": ["debug", "info", "warn", "warning", "error"],
    "DISCORD_API_URL": ["http://127.0.0.1/api"],  # never dialled, as the database has no learner
}


def _described(command, name, parent=None):
    context = click.Context(command, parent, name, **command.context_settings)
    found = {"options": {}, "arguments": {}, "required": []}
    for parameter in command.get_params(context):
        if isinstance(parameter, click.Argument):
            label = f"#{len(found['arguments']) + 1}"
            found["arguments"][label] = "many" if parameter.nargs == -1 else "one"
        else:
            label = parameter.opts[0]
            found["options"] |= dict.fromkeys(parameter.opts, "flag" if parameter.is_flag else "value")
        found["required"] += [label] if parameter.required else []
    yield context.command_path, found
    for child in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from _described(command.get_command(context, child), child, context)


async def commands(scratch):
    return dict(_described(installed_command(), "tutor-actors"))


async def _complaint(scratch, **keywords):
    try:
        async with open_runtime(clock=FakeClock(), **{"db_path": scratch / "settings.db"} | keywords):
            return ""
    except TutorError as error:
        return str(error)


async def settings(scratch):
    """The values that `open_runtime` takes for each, and whether a bad one in the environment is refused by name."""
    found = {}
    for name, values in sorted(SETTINGS.items()):
        tried = {value: scratch / value if name == "DB_PATH" else value for value in values}
        found[name] = {"takes": [key for key in tried if not await _complaint(scratch, **{name.lower(): tried[key]})]}
        with mock.patch.dict(os.environ, {name: "?"}):
            if name in await _complaint(scratch):
                found[name]["refuses_nonsense"] = True
    return found


def _flags(module):
    command = [sys.executable, "-m", module, "--help"]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=60)
    assert printed.returncode == 0, printed.stderr
    return sorted(set(re.findall(r"--[a-z][\w-]*", printed.stdout.partition("\n\n")[0])))


async def benchmarks(scratch):
    """Every flag in the usage of each."""
    modules = [f"bench.{name}" for name in BENCHMARKS]
    with ThreadPoolExecutor(2) as pool:
        return dict(zip(modules, pool.map(_flags, modules), strict=True))
