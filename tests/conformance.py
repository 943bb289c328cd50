"""Run by `scripts/conformance`. The suite cannot sign in, so it goes through a loopback proxy that adds a token."""

import asyncio
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx2
from starlette.requests import Request
from starlette.responses import Response

from bench.harness.servers import Server
from tests.installs import assistants, bundle
from tutor_actors.server.http import HttpServer

SUITE, INSPECTOR = "@modelcontextprotocol/conformance@0.2.0-alpha.12", "@modelcontextprotocol/inspector@2.12.0"
SCENARIOS = {
    "2025-11-25": ("server-initialize", "ping", "tools-list", "dns-rebinding-protection"),
    "2026-07-28": ("tools-list", "dns-rebinding-protection", "http-header-validation"),
}
INSPECTIONS = {
    "tools/list": (["--strict"], "add_questions"),
    "tools/call": (["--tool-name", "start", "--tool-args-json", '{"topic": "Sums"}'], "topic_id"),
}


def proxy(http, url, token):
    async def forward(scope, receive, send):
        request = Request(scope, receive)
        headers = [(name, value.strip()) for name, value in scope["headers"] if name != b"transfer-encoding"]
        headers.append((b"authorization", f"Bearer {token}".encode()))
        reply = await http.send(httpx2.Request(request.method, url, headers=headers, content=await request.body()))
        await Response(reply.content, reply.status_code, reply.headers)(scope, receive, send)

    return forward


async def passes(label, folder, *arguments, expected=""):
    environment = os.environ | {"MCP_STORAGE_DIR": folder}
    pipes = {
        "stdin": asyncio.subprocess.DEVNULL,
        "stdout": asyncio.subprocess.PIPE,
        "stderr": asyncio.subprocess.STDOUT,
    }
    child = await asyncio.create_subprocess_exec("npx", "-y", *arguments, cwd=folder, env=environment, **pipes)
    output = (await child.communicate())[0].decode()
    passed = child.returncode == 0 and expected in output
    print(f"pass  {label}" if passed else f"FAIL  {label}\n{output}", flush=True)
    return passed


async def protocol(folder):
    results = []
    with Server(folder) as server, socket.create_server(("127.0.0.1", 0)) as listener:
        (token,), proxied = server.tokens(1), f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        async with (
            httpx2.AsyncClient(trust_env=False) as http,
            HttpServer().running(proxy(http, server.url, token), listener),
        ):
            for version, scenarios in SCENARIOS.items():
                for scenario in scenarios:
                    options = ["--url", proxied, "--scenario", scenario, "--spec-version", version]
                    results.append(
                        await passes(f"{version} {scenario}", folder, SUITE, "server", *options, expected=" 0 failed")
                    )
        for era in ("legacy", "modern"):
            for method, (more, expected) in INSPECTIONS.items():
                options = ["--header", f"Authorization: Bearer {token}", "--stored-auth-only", "--protocol-era", era]
                arguments = [INSPECTOR, "--cli", server.url, *options, "--method", method, *more]
                results.append(await passes(f"Inspector, {era} {method}", folder, *arguments, expected=expected))
    return all(results)


def assistants_teach(folder):
    """They are installed here, and run where there is no network."""
    subprocess.run(["npm", "install", "--silent", "--prefix", folder, *assistants.PACKAGES], check=True)
    inside = [sys.executable, "-m", "tests.installs.assistants", Path(folder, "node_modules", ".bin")]
    if subprocess.run([*assistants.IN_A_NAMESPACE, "true"]).returncode:
        print("FAIL  Gemini CLI and Codex CLI were not run: this machine would not make a network namespace.")
        return False
    return subprocess.run([*assistants.IN_A_NAMESPACE, *inside]).returncode == 0


PARTS = {
    "protocol": lambda folder: asyncio.run(protocol(folder)),
    "bundle": lambda folder: asyncio.run(bundle.teaches(Path(folder))),
    "assistants": assistants_teach,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"There is no part {min(unknown)}. Name none, or some of: {', '.join(PARTS)}.")
    outcomes = []
    for part in sys.argv[1:] or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            outcomes.append(PARTS[part](scratch))
    sys.exit(not all(outcomes))
