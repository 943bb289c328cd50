"""The installed command, in processes of its own."""

import os
import subprocess

from bench.harness.servers import COMMAND


def run(*arguments, stdin="", cwd=None, **settings):
    environment = os.environ | {name: str(value) for name, value in settings.items()}
    return subprocess.run(
        [COMMAND, *map(str, arguments)],
        env=environment,
        input=stdin,
        capture_output=True,
        text=True,
        cwd=cwd,
        timeout=120,
    )
