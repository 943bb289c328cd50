"""A PostgreSQL server of the test's own, on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path


def programs():
    on_path = [Path(found).resolve()] if (found := shutil.which("initdb")) else []
    return next((path.parent for path in [*Path("/usr/lib/postgresql").glob("*/bin/initdb"), *on_path]), None)


def haproxy():
    return shutil.which("haproxy") or shutil.which("haproxy", path="/usr/sbin")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Postgres:
    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory(prefix="tutor-postgres-")
        self._user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        if self._user:
            shutil.chown(self._folder.name, self._user)
        self.port, self._databases = free_port(), 0
        self._run("initdb", "--username=tutor", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        self._folder.cleanup()

    def _run(self, program, *arguments):
        command = [programs() / program, "-D", "data", *arguments]
        subprocess.run(command, cwd=self._folder.name, user=self._user, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''"
        self._run("pg_ctl", "start", "--wait", "--log=log", "-o", options)

    def stop(self):
        """As a crash would: no checkpoint, and no goodbye to its clients."""
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    async def new_database(self):
        import asyncpg

        self._databases += 1
        url = f"postgresql://tutor@127.0.0.1:{self.port}"
        connection = await asyncpg.connect(f"{url}/postgres")
        await connection.execute(f"CREATE DATABASE d{self._databases}")
        await connection.close()
        return f"{url}/d{self._databases}"
