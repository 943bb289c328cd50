"""Builds the `.mcpb` bundle, unpacks it, and starts it as its manifest says."""

import json
import os
import subprocess
import sys

from mcp import Client, StdioServerParameters

from scripts.bundle import MCPB, build
from tests.installs import lesson
from tutor_actors.config import Settings


async def teaches(folder):
    bundle, unpacked, tools = folder / "tutor.mcpb", folder / "Claude Extensions" / "tutor", folder / "tools"
    build(bundle)
    subprocess.run([*MCPB, "unpack", bundle, unpacked], check=True, stdout=subprocess.DEVNULL)
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--target", tools, "uv"], check=True)
    manifest = json.loads((unpacked / "manifest.json").read_text())
    launch = manifest["server"]["mcp_config"]
    inherited = {name: value for name, value in os.environ.items() if name.lower() not in Settings.model_fields}
    host = {"PATH": f"{tools / 'bin'}{os.pathsep}{os.environ['PATH']}", "DB_PATH": str(folder / "bundle.db")}
    server = StdioServerParameters(
        command=launch["command"],
        args=[word.replace("${__dirname}", str(unpacked)) for word in launch["args"]],
        env=inherited | host | launch.get("env", {}),
        cwd=folder,
    )
    results = []
    async with Client(server, mode="legacy", read_timeout_seconds=300) as client:
        listed = {tool.name for tool in (await client.list_tools()).tools}
        while call := lesson.next_call(results):
            results.append((await client.call_tool(*call)).content[0].text)
    differing = (listed ^ {tool["name"] for tool in manifest["tools"]}) - {"practice_step"}  # this client has no apps
    needs_system_python = "runtimes" in manifest.get("compatibility", {})
    passed = not differing and not needs_system_python and lesson.was_marked_right(results)
    print(
        "pass  The bundle, a guided exercise" if passed else f"FAIL  The bundle\n{listed}\n{manifest}\n{results}",
        flush=True,
    )
    return passed
