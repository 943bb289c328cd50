"""A PostgreSQL server of our own, and HAProxy with the shipped configuration, on loopback."""

import base64
import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import asyncpg

from bench.harness.servers import Process, Server, free_port

_SECRET = base64.b64encode(os.urandom(32)).decode()


def programs() -> Path | None:
    on_path = [Path(found).resolve()] if (found := shutil.which("initdb")) else []
    return next((path.parent for path in [*Path("/usr/lib/postgresql").glob("*/bin/initdb"), *on_path]), None)


def haproxy() -> str | None:
    return shutil.which("haproxy") or shutil.which("haproxy", path="/usr/sbin")


class Postgres:
    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="tutor-postgres-")))
            self._user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
            if self._user:
                shutil.chown(self.folder, self._user)
            self.port, self._databases = free_port(), 0
            self._pid_file = self.folder / "data" / "postmaster.pid"
            self._run("initdb", "--username=tutor", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
            stack.callback(self.stop)
            self.start()
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        self._cleanup.close()

    def _run(self, program: str, *arguments: str) -> None:
        command = [programs() / program, "-D", "data", *arguments]
        subprocess.run(command, cwd=self.folder, user=self._user, check=True, stdout=subprocess.DEVNULL)

    def start(self) -> None:
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''"
        self._run("pg_ctl", "start", "--wait", "--log=log", "-o", options)
        self.pid = int(self._pid_file.read_text().split()[0])

    def stop(self) -> None:
        """As a crash would: no checkpoint, and no goodbye to its clients."""
        if self._pid_file.exists():
            self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    async def new_database(self) -> str:
        self._databases += 1
        url = f"postgresql://tutor@127.0.0.1:{self.port}"
        connection = await asyncpg.connect(f"{url}/postgres")
        await connection.execute(f"CREATE DATABASE d{self._databases}")
        await connection.close()
        return f"{url}/d{self._databases}"


def node(database_url: str, **settings: object) -> Server:
    return Server("unused", DATABASE_URL=database_url, JWT_SECRET=_SECRET, **settings)


def router(nodes: list[Server]) -> Process:
    configuration = Path(__file__).parents[2] / "deploy" / "cluster" / "haproxy.cfg"
    addresses = {f"TUTOR_NODE{number}": f"127.0.0.1:{each.port}" for number, each in enumerate(nodes, 1)}
    process = Process([str(haproxy()), "-db", "-f", str(configuration)], **addresses)
    process.environment["TUTOR_BIND"] = f"127.0.0.1:{process.port}"
    return process
