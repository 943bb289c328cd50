"""Gemini CLI and Codex CLI each take a learner through the lesson, over stdio and over HTTP.

They would call their makers, so this runs only in a network namespace that has nothing but loopback.
"""

import asyncio
import json
import os
import shlex
import socket
import sys
import tempfile
from pathlib import Path

from bench.harness.servers import COMMAND, Server
from tests.installs import lesson
from tests.installs.model import MockModel
from tutor_actors.server.http import HttpServer

PACKAGES = ("@google/gemini-cli@0.72.0", "@openai/codex@0.177.3")
IN_A_NAMESPACE = ("unshare", "--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "sh")
TIMEOUT_SECONDS = 180


def gemini(home, model_url):
    """Sets it up, and gives its environment, its command, and the flags that make it send $TOKEN."""
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": False}},
        "privacy": {"usageStatisticsEnabled": False},
    }
    (home / ".gemini").mkdir()
    (home / ".gemini" / "settings.json").write_text(json.dumps(settings))
    environment = {"GOOGLE_GEMINI_BASE_URL": model_url, "GEMINI_API_KEY": "mock"}
    command = ["gemini", "--model", "gemini-2.5-flash", "--allowed-mcp-server-names", "tutor", "--yolo", "--prompt"]
    return environment, command, ["--header", "Authorization: Bearer $TOKEN"]


def codex(home, model_url):
    (home / ".codex").mkdir()
    (home / ".codex" / "config.toml").write_text(
        'model = "mock"\nmodel_provider = "mock"\n'
        f'[model_providers.mock]\nname = "Mock"\nbase_url = "{model_url}/v1"\nwire_api = "responses"\n'
    )
    approved = 'mcp_servers.tutor.default_tools_approval_mode="approve"'
    command = ["codex", "exec", "--skip-git-repo-check", "-c", approved, "-c", "mcp_servers.tutor.required=true"]
    return {}, command, ["--bearer-token-env-var", "TOKEN"]


async def output_of(command, home, environment):
    pipes = {"stdin": asyncio.subprocess.DEVNULL, "stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.PIPE}
    child = await asyncio.create_subprocess_exec(*command, cwd=home / "work", env=environment, **pipes)
    try:
        printed, complaints = await asyncio.wait_for(child.communicate(), TIMEOUT_SECONDS)
    except TimeoutError:
        child.kill()
        raise
    if child.returncode:
        raise RuntimeError(f"{command[0]} ended with status {child.returncode}\n{complaints.decode()}")
    return printed.decode()


async def teaches(assistant, programs, home, server=None):
    """The tutor is added with the very command that `connect` prints."""
    (home / "work").mkdir(parents=True)
    model, name = MockModel(), assistant.__name__
    with socket.create_server(("127.0.0.1", 0)) as listener:
        environment, command, token_flags = assistant(home, f"http://127.0.0.1:{listener.getsockname()[1]}")
        environment |= {"HOME": str(home), "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
        if server:
            environment |= {"PORT": str(server.port), "TOKEN": server.tokens(1, name)[0]}
        adding = await output_of([COMMAND, "connect", name, *(["--http"] if server else [])], home, environment)
        await output_of([*shlex.split(adding), *(token_flags if server else [])], home, environment)
        async with HttpServer().running(model, listener):
            said = await output_of([*command, lesson.REQUEST], home, environment)
    passed = lesson.PRAISE in said and lesson.was_marked_right(model.results)
    label = f"{name.title()} CLI, a guided exercise over {'HTTP' if server else 'stdio'}"
    print(f"pass  {label}" if passed else f"FAIL  {label}\n{said}\n{model.results}", flush=True)
    return passed


async def main(programs, folder):
    results = []
    with Server(folder) as server:
        for assistant in (gemini, codex):
            results.append(await teaches(assistant, programs, folder / f"{assistant.__name__} stdio"))
            results.append(await teaches(assistant, programs, folder / f"{assistant.__name__} http", server))
    return all(results)


if __name__ == "__main__":
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("This network has more than loopback. Run scripts/conformance, which makes one that has not.")
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not asyncio.run(main(sys.argv[1], Path(scratch))))
