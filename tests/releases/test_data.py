"""What each release stored still opens, whole, and study goes on. `write_data.py` describes the files."""

import csv
import io
import json
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.releases import dumps
from tests.releases.commands import command
from tests.releases.files import read_json, read_steps, unpack
from tests.releases.player import Player, breaks, differences, replay, summary
from tests.support.clock import FakeClock
from tests.support.web import running_site
from tutor_actors import open_runtime
from tutor_actors.storage import migrations

POSTGRES = pytest.mark.postgres
AS_WRITTEN = ["database", pytest.param("dump", marks=POSTGRES)]
WHOLE = [*AS_WRITTEN, "backup", "imported_database", pytest.param("moved_to_postgres", marks=POSTGRES)]
REBUILT = ["exports", "database_without_snapshots", pytest.param("dump_without_snapshots", marks=POSTGRES)]


class Installation:
    """Each way in which a release's data can reach the present code is a method."""

    has_everyone = True

    def __init__(self, release, folder, database_url):
        self.release, self.folder, self.left = release, folder, read_json(release / "left.json.gz")
        self.path, self.url = folder / "tutor.db", database_url
        self.settings = {"database_url": database_url, "jwt_secret": self.left["signing_key"] if database_url else ""}
        (folder / "tutor.db.secret").write_text(self.left["signing_key"])
        self.clock = FakeClock()
        self.clock.time = self.left["at"]

    async def command(self, *arguments):
        return await command(*arguments, at=self.clock.now(), db_path=self.path, **self.settings)

    def site(self, **settings):
        return running_site(self.path, self.clock, base_url=self.left["origin"], **self.settings, **settings)

    def _unpacked(self, name):
        file = self.folder / f"old-{name.removesuffix('.gz')}"
        file.write_bytes(unpack(self.release / name))
        return file

    async def database(self):
        self._unpacked("tutor.db.gz").rename(self.path)

    async def database_without_snapshots(self):
        await self.database()
        with closing(sqlite3.connect(self.path)) as db, db:
            assert db.execute("DELETE FROM snapshots").rowcount

    async def backup(self):
        await self.command("restore", self._unpacked("backup.db.gz"))

    async def exports(self):
        self.has_everyone = False
        for file in sorted(self.release.glob("export-*.json.gz")):
            await self.command("import", self._unpacked(file.name))

    async def imported_database(self):
        await self.command("import", self._unpacked("tutor.db.gz"))

    moved_to_postgres = imported_database

    async def dump(self):
        dumps.restore(self.url, unpack(self.release / "postgres.dump.gz"))

    async def dump_without_snapshots(self):
        await self.dump()
        dumps.execute(self.url, "DELETE FROM snapshots")


@pytest.fixture
def url(request):
    return request.getfixturevalue("database_url") if request.node.get_closest_marker("postgres") else ""


@pytest.fixture
async def old(request, release, tmp_path, url):
    installation = Installation(release, tmp_path, url)
    await getattr(installation, request.param)()
    return installation


def reached_by(*ways):
    return pytest.mark.parametrize("old", ways, indirect=True)


def _stored(words, output):
    """What a command's output says of the stored data, without what the rules of the day make of it."""
    if "--csv" in words:
        return list(csv.DictReader(io.StringIO(output, newline="")))
    if "--json" not in words:
        return [line.split() for line in output.splitlines()]
    shown = json.loads(output.replace('"fading"', '"mastered"'))
    return sorted([row["topic"], row["element"]] for row in shown["due"]) if words[0] == "due" else shown


async def assert_nothing_is_lost(old):
    """So the day of the upgrade also brings the same reviews, and no more."""
    found = []
    for printed in read_json(old.release / "printed.json.gz"):
        words = printed["command"]
        if not old.has_everyone and "--learner" not in words:
            continue
        then, now = _stored(words, printed["output"]), _stored(words, await old.command(*words))
        found += differences(then, now, " ".join(words))
    assert not found, "\n".join(found[:10])


@reached_by(*WHOLE, *REBUILT)
async def test_it_holds_what_it_held_and_study_goes_on(old):
    await assert_nothing_is_lost(old)
    reports = await replay(read_steps(old.release / "continuation.jsonl.gz"), old.path, old.url, faults=breaks)
    assert not reports, summary(reports)
    assert (await old.command("check")).startswith("OK")


# Opens the database, and is killed once that many statements of the migration have run.
KILLED_MIGRATION = """
import asyncio, os, signal, sys
from tutor_actors import open_runtime
from tutor_actors.storage import migrations

def until_killed(whole=migrations.statements, **which):
    yield from whole(**which)[: int(sys.argv[1])]
    os.kill(os.getpid(), signal.SIGKILL)

migrations.statements = until_killed
asyncio.run(open_runtime(sys.argv[2], database_url=sys.argv[3], jwt_secret="k" * 44).__aenter__())
"""


@reached_by(*AS_WRITTEN)
async def test_a_migration_that_is_killed_loses_nothing(old):
    for done in range(1, len(migrations.statements(after=1, bytes_type="")) + 1):
        command = [sys.executable, "-c", KILLED_MIGRATION, str(done), old.path, old.url]
        assert subprocess.run(command, timeout=60).returncode == -signal.SIGKILL
    await assert_nothing_is_lost(old)


@reached_by(*AS_WRITTEN, "backup")
async def test_check_says_ok(old):
    assert (await old.command("check")).startswith("OK")


@reached_by(*AS_WRITTEN)
async def test_the_open_drill_can_be_graded(old):
    async with open_runtime(old.path, clock=old.clock, **old.settings) as tutor:
        assert (await tutor.call(old.left["learner"], "grade", old.left["drill"]))["correct"] is True


@reached_by(*AS_WRITTEN)
async def test_the_queued_nudge_is_delivered_once_and_on_time(old):
    nudge = old.left["nudge"]
    async with Player(old.path, old.url) as player:
        await player.play({"at": old.left["at"], "open": {}, "alarms": True})
        call = {"learner": old.left["learner"], "tool": "get_learner_context", "arguments": {}, "ids": ""}
        posts = (await player.play({"at": nudge["due"] + 3_600, **call}))["posts"]
    sent = [(post["at"], post["path"]) for post in posts if post["embeds"][0]["description"] == nudge["text"]]
    assert sent == [(nudge["due"], nudge["webhook"])]


async def _topics_seen_with(site, token):
    response = await site.call(token, "get_dashboard_state")
    assert response.status_code == 200, response.text
    return response.json()["result"]["structuredContent"]["domains"]


async def _refresh(site, grant):
    form = {"grant_type": "refresh_token", "refresh_token": grant["refresh_token"], **grant["client"]}
    return await site.post("/token", data=form)


@reached_by(*WHOLE)
async def test_credentials_still_work(old):
    left = old.left
    async with old.site(registration="invite") as site:
        topics = await _topics_seen_with(site, left["token"])
        assert topics
        for grant in left["grants"]:
            assert await _topics_seen_with(site, grant["access_token"]) == topics
            refreshed = await _refresh(site, grant)
            assert refreshed.status_code == 200, refreshed.text
            assert await _topics_seen_with(site, refreshed.json()["access_token"]) == topics

        cookie = "; ".join(f"{name}={value}" for name, value in left["cookies"].items())
        assert left["learner"] in (await site.get("/settings", headers={"Cookie": cookie})).text
        site.http.cookies.clear()
        await site.sign_in(left["learner"], left["password"])

        for email, status in (("new@example.org", 303), ("late@example.org", 403)):
            site.http.cookies.clear()
            created = await site.submit(await site.get("/create"), email=email, invite=left["invitation"])
            assert created.status_code == status


@reached_by("exports")
async def test_an_export_keeps_the_password(old):
    async with old.site() as site:
        await site.sign_in(old.left["learner"], old.left["password"])


@reached_by(*AS_WRITTEN, "imported_database")
async def test_what_was_shut_out_stays_out(old):
    revoked, disabled = old.left["revoked"], old.left["disabled"]
    async with old.site() as site:
        for token in (revoked["access_token"], disabled["token"]):
            assert (await site.call(token)).status_code == 401
        assert (await _refresh(site, revoked)).json()["error"] == "invalid_grant"
        page = await site.get("/signin")
        assert (await site.submit(page, email=disabled["email"], password=old.left["password"])).status_code == 403
