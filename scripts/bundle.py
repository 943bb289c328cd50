"""Run by `scripts/bundle`. The bundle holds our source, and its host's uv fetches Python and the dependencies."""

import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from tutor_actors.config import Settings
from tutor_actors.connector.catalogue import listed
from tutor_actors.version import NAME, VERSION

ROOT = Path(__file__).parents[1]
MCPB = ("npx", "-y", "@anthropic-ai/mcpb@2.1.2")
ENTRY_POINT = "server.py"


def manifest() -> dict[str, object]:
    """It names no runtime, which Claude Desktop would look for on the system. uv reads `requires-python` instead."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    return {
        "manifest_version": "0.4",
        "name": NAME,
        "display_name": "Tutor Actors",
        "version": VERSION,
        "description": project["description"],
        "author": {"name": "The tutor-actors project"},
        "license": project["license"],
        "server": {
            "type": "uv",
            "entry_point": ENTRY_POINT,
            "mcp_config": {"command": "uv", "args": ["run", "--directory", "${__dirname}", ENTRY_POINT]},
        },
        "tools": [{"name": tool.name} for tool in listed(Settings.model_construct(), classic=False)],
        "tools_generated": True,  # the list depends on the learner and on the client
        "prompts_generated": True,
    }


def build(output: Path) -> None:
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copytree(ROOT / "tutor_actors", folder / "tutor_actors", ignore=shutil.ignore_patterns("__pycache__"))
        for name in ("pyproject.toml", "README.md", "LICENSE"):
            shutil.copy(ROOT / name, folder)
        (folder / ENTRY_POINT).write_text('from tutor_actors.cli.main import main\n\nmain(["stdio"])\n')
        (folder / "manifest.json").write_text(json.dumps(manifest(), indent=2))
        for arguments in (("validate", folder / "manifest.json"), ("pack", folder, output.absolute())):
            done = subprocess.run([*MCPB, *arguments], stdin=subprocess.DEVNULL, capture_output=True, text=True)
            if done.returncode:
                sys.exit(done.stdout + done.stderr)


if __name__ == "__main__":
    bundle = Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "dist" / f"{NAME}.mcpb"
    build(bundle)
    print(f"Built {bundle}. Open it with Claude Desktop.")
