"""All that these tests need from modules that are not public. If one moves, only this file changes."""

from bench.harness.postgres import Postgres
from bench.harness.postgres import programs as postgres_programs

__all__ = ["Postgres", "postgres_programs"]
