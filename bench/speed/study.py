"""What an answer on the study page costs the server, from Enter to the next question, against a `grade` call.

Three groups of learners review the same Anki deck on one server, and take turns. A group answers once each, all at the
same time or one after another, and one answer in ten is wrong. Only the server's CPU is counted.
"""

import asyncio
import re
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import median

import httpx2
import orjson

from bench.harness.client import Client, Failed, Json
from bench.harness.measuring import parser, positive, progress, report
from bench.harness.servers import Server
from bench.speed.decks import write_deck
from bench.speed.interference import PASSWORD, sign_in
from tutor_actors.actions.courses.installing import Order, install
from tutor_actors.auth.passwords import hash_made_up
from tutor_actors.config import Settings
from tutor_actors.engine import open_engine
from tutor_actors.exchange.courses.reading import read_course

CARDS = 300
ROUNDS, TURNS = 5, 9  # at each of two loads, which stays within a day's 100 reviews
_HIDDEN = re.compile(r'type="hidden" name="(\w+)" value="(.*?)"')
_ASKED = re.compile(r'class="asked".*?>(.*?)</div>')


def _answer(question: str, *, right: bool) -> str:
    return f"meaning {question.split()[-2]}" if right else "something else"


class InChat(Client):
    """With `next_count`, a `grade` call also opens the next question. Without, `drill` does, and is not counted."""

    def __init__(self, url: str, token: str, **options: int) -> None:
        super().__init__(url, token)
        self._options = options
        self._drill: Json | None = None

    async def prepare(self) -> None:
        self._drill = self._drill or await self.call("drill", {})

    async def answer(self, *, right: bool) -> None:
        assert self._drill
        reply = {"drill_id": self._drill["drill_id"], "answer": _answer(self._drill["question"], right=right)}
        result = await self.call("grade", reply | self._options)
        assert result["correct"] == right
        self._drill = result["step"]["open_drill"] if self._options else None


class OnPage(Client):
    """Sends what the page's script sends."""

    def __init__(self, origin: str, cookie: str, page: str) -> None:
        super().__init__(origin, "")
        self._screen = page
        self._head = (
            f"POST /study/step HTTP/1.1\r\nHost: {self._url.netloc}\r\nOrigin: {origin}\r\nCookie: {cookie}\r\n"
            f"X-CSRF: {dict(_HIDDEN.findall(page))['csrf']}\r\nAccept-Language: en-GB,en;q=0.9\r\n"
        ).encode()

    async def prepare(self) -> None:
        if not (asked := _ASKED.search(self._screen)):
            raise Failed("The page shows no question")
        self._question = asked[1]

    async def answer(self, *, right: bool) -> None:
        fields = dict(_HIDDEN.findall(self._screen)) | {"answer": _answer(self._question, right=right)}
        body, connection = orjson.dumps(fields), await self.connect()
        connection.reply = asyncio.get_running_loop().create_future()
        connection.transport.write(b"%bContent-Length: %d\r\n\r\n%b" % (self._head, len(body), body))
        shown = orjson.loads((await connection.reply)[1])
        assert ("verdict right" if right else "verdict wrong") in shown["screen"]
        self._screen = shown["following"]


async def _prepare(database: Path, emails: Sequence[str]) -> None:
    deck = write_deck(database.with_name("deck.apkg"), CARDS)
    syllabus = read_course(deck.read_bytes(), deck.name, with_history=True).syllabus
    hashed = await hash_made_up(PASSWORD)
    async with open_engine(Settings.load(db_path=database, database_url=""), alarms=False) as engine:
        for email in emails:
            account = await engine.accounts.require(email)
            await engine.accounts.set_password(account.id, hashed)
            await engine.supervisor.ask(
                account.id, lambda ctx: install(ctx, syllabus, Order(owner="operator", guided=True))
            )


async def _on_page(origin: str, email: str) -> OnPage:
    async with httpx2.AsyncClient(base_url=origin, verify=False, trust_env=False) as browser:
        await sign_in(browser, email)
        page = await browser.get("/study")
        return OnPage(origin, page.request.headers["cookie"], page.text)


async def _turn(server: Server, group: Sequence[InChat | OnPage], number: int, *, together: bool) -> float:
    """Gives the seconds of CPU for one answer."""
    group = group if together else group[::5]
    await asyncio.gather(*(each.prepare() for each in group))
    answers = [each.answer(right=(number + at) % 10 > 0) for at, each in enumerate(group)]
    before = server.cpu_seconds()
    for batch in [answers] if together else ([each] for each in answers):
        await asyncio.gather(*batch)
    return (server.cpu_seconds() - before) / len(group)


async def _measure(server: Server, tokens: Sequence[str], emails: Sequence[str]) -> dict[str, Json]:
    groups: dict[str, Sequence[InChat | OnPage]] = {
        "grade": [InChat(server.url, token) for token in tokens[::2]],
        "grade_and_next": [InChat(server.url, token, next_count=1) for token in tokens[1::2]],
        "page": [await _on_page(server.environment["BASE_URL"], email) for email in emails],
    }
    for group in groups.values():
        await _turn(server, group, 0, together=True)  # connections and caches
    results = {}
    for load, together in {"all at once": True, "one at a time": False}.items():
        progress(load)
        spent: list[Counter[str]] = [Counter() for _ in range(ROUNDS)]
        for number in range(ROUNDS * TURNS):
            for name, group in groups.items():
                seconds = await _turn(server, group, number, together=together)
                spent[number // TURNS][name] += round(1e6 * seconds)
        results[load] = {f"{name}_us": round(median(each[name] for each in spent) / TURNS) for name in groups} | {
            f"page_over_{name}": round(median(each["page"] / each[name] for each in spent), 2)
            for name in ("grade", "grade_and_next")
        }
    for group in groups.values():
        for each in group:
            each.close()
    return results


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--learners", type=positive, default=100, help="in each group")
    options = arguments.parse_args()
    emails = [f"learner{n}@example.org" for n in range(3 * options.learners)]
    with tempfile.TemporaryDirectory() as folder:
        server = Server(folder, AUTH_RATE_LIMIT=0)
        server.environment["BASE_URL"] = server.url.removesuffix("/mcp")
        server.run("token", *emails)  # makes the accounts
        asyncio.run(_prepare(server.path, emails))
        tokens = server.run("token", *emails[options.learners :]).split()
        with server:
            results = asyncio.run(_measure(server, tokens, emails[: options.learners]))
    report(results, options.json)


if __name__ == "__main__":
    main()
