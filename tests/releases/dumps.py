"""PostgreSQL's own backups, in the format that the docs advise."""

import subprocess

from bench.harness.postgres import programs


def _run(program, *arguments, stdin=None):
    command = [programs() / program, *arguments]
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, check=True, timeout=120).stdout


def dump(url):
    return _run("pg_dump", "--format=custom", "--compress=0", "--no-owner", f"--dbname={url}")


def restore(url, content):
    _run("pg_restore", "--exit-on-error", "--no-owner", f"--dbname={url}", stdin=content)


def execute(url, sql):
    _run("psql", "--no-psqlrc", f"--dbname={url}", f"--command={sql}")
