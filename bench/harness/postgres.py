"""A PostgreSQL server of our own, PgBouncer, and HAProxy with the shipped configuration, on loopback."""

import base64
import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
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


def pgbouncer() -> str | None:
    return shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")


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

    @contextmanager
    def pooler(self, mode: str) -> Iterator[int]:
        """PgBouncer with its default settings, and fewer sessions than its clients want. Gives its port."""
        port, sessions = free_port(), 20 if mode == "session" else 2
        (self.folder / "users").write_text('"tutor" ""\n')
        (self.folder / "pooler.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={self.port}\n[pgbouncer]\nlisten_addr = 127.0.0.1\n"
            f"listen_port = {port}\nunix_socket_dir =\nauth_type = trust\nauth_file = users\n"
            f"pool_mode = {mode}\ndefault_pool_size = {sessions}\n"
        )
        with subprocess.Popen([str(pgbouncer()), "--quiet", "pooler.ini"], cwd=self.folder, user=self._user) as child:
            try:
                while child.poll() is None and not _listens(port):
                    time.sleep(0.01)
                yield port
            finally:
                child.kill()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def node(database_url: str, **settings: object) -> Server:
    return Server("unused", DATABASE_URL=database_url, JWT_SECRET=_SECRET, **settings)


def router(nodes: list[Server]) -> Process:
    configuration = Path(__file__).parents[2] / "deploy" / "cluster" / "haproxy.cfg"
    addresses = {f"TUTOR_NODE{number}": f"127.0.0.1:{each.port}" for number, each in enumerate(nodes, 1)}
    process = Process([str(haproxy()), "-db", "-f", str(configuration)], **addresses)
    process.environment["TUTOR_BIND"] = f"127.0.0.1:{process.port}"
    return process
