"""A database in a folder, with its clock, reached as users reach it: by commands, tools and pages."""

import asyncio
import html
import re
from contextlib import asynccontextmanager
from unittest import mock

from click.testing import CliRunner

from tests.releases import dumps
from tests.releases.files import read_json, unpack
from tests.support.classes import classroom
from tests.support.clock import FakeClock
from tests.support.web import running_site
from tutor_actors import Clock
from tutor_actors.cli.main import main


def drills_on(page):
    """The ids of the questions that a study page asks."""
    return list(dict.fromkeys(re.findall(r'name="(?:drill" value="|answer-)([\w-]+)"', page.text)))


def questions_on(page):
    found = re.findall(r'class="asked.*?>(.*?)</div>', page.text, re.DOTALL)
    return [html.unescape(re.sub("<.*?>", "", each)).strip() for each in found]


class Installation:
    """It starts empty, at the time when `release` was written."""

    def __init__(self, release, folder, database_url=""):
        self.release, self.folder, self.path, self.url = release, folder, folder / "tutor.db", database_url
        self.clock = FakeClock()
        self._expect("sqlite")
        key = self.facts["signing_key"]
        self.settings = {"database_url": database_url, "jwt_secret": key if database_url else ""}
        (folder / "tutor.db.secret").write_text(key)

    def _expect(self, store):
        self.facts = read_json(self.release / f"{store}.json.gz")
        self.clock.time = self.facts["at"]

    def unpacked(self, name):
        file = self.folder / f"old-{name.removesuffix('.gz')}"
        file.write_bytes(unpack(self.release / name))
        return file

    def put_in_place(self):
        """The release's own database, for this store."""
        if self.url:
            dumps.restore(self.url, unpack(self.release / "postgres.dump.gz"))
            self._expect("postgres")
        else:
            self.unpacked("tutor.db.gz").rename(self.path)

    async def command(self, *arguments, stdin=None):
        """What it prints. In this process, so that it has our time, and on a thread, as it makes an event loop."""
        environment = {name.upper(): str(value) for name, value in {"db_path": self.path, **self.settings}.items()}
        with mock.patch.object(Clock, "now", lambda _: self.clock.now()):
            result = await asyncio.to_thread(
                CliRunner().invoke, main, list(map(str, arguments)), stdin, environment, catch_exceptions=False
            )
        assert result.exit_code == 0, result.output
        return result.stdout_bytes.decode()

    @asynccontextmanager
    async def running(self, **settings):
        """The site, with browsers for its visitors. Its origin is only a name in tokens: it has a port of its own."""
        settings = {"base_url": self.facts["origin"], "auth_rate_limit": 0, **self.settings, **settings}
        async with running_site(self.path, self.clock, **settings) as site, classroom(site) as room:
            yield room
