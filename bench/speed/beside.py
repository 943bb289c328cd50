"""What an answer costs the server on each face, in this checkout and at another git revision, side by side.

Each server makes its own database, and has a group of learners for each face. In every round, each group answers on
one server and then on the other: all at the same time, and then one after another. `ratio` is the median over the
rounds of this checkout's CPU against the revision's, and `low` and `high` are its quartiles.

The stocked faces review an Anki deck, with one answer in ten wrong. Both servers use the packages installed here.
It runs on Linux only.
"""

import asyncio
import re
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from statistics import median, quantiles

import bcrypt
import httpx2
import orjson

from bench.harness import seeding
from bench.harness.browser import PASSWORD, sign_in
from bench.harness.client import Client, Failed, Json
from bench.harness.measuring import parser, positive, progress, report
from bench.harness.servers import Server
from bench.harness.students import Loop, Student, make_graph
from bench.speed.decks import write_deck

ROOT = Path(__file__).parents[2]
CARDS, CONCEPTS = 300, 100
ANSWERS = 5  # by a learner in a turn
ROUNDS, COUNTED_ROUNDS = 9, 3
CALLGRIND = ["valgrind", "--quiet", "--tool=callgrind", "--instr-atstart=no", "--callgrind-out-file=/dev/null"]
_APP = "tutor-actors/app"
_HIDDEN = re.compile(r'type="hidden" name="(\w+)" value="(.*?)"')
_CARD = re.compile(r"word number (\d+) mean")

Turn = Callable[[], Awaitable[None]]  # one learner's next ANSWERS answers


class Reviewer(Client):
    """Knows the deck."""

    _answers = 0

    def reply(self, question: str) -> str:
        if not (card := _CARD.search(question)):
            raise Failed(f"No card is asked: {question[:300]}")
        self._answers += 1
        return f"meaning {card[1]}" if self._answers % 10 else "something else"

    def to(self, drill: Json) -> Json:
        return {"drill_id": drill["drill_id"], "answer": self.reply(drill["question"])}

    async def fill_in(self, screen: str, send: Callable[[Json], Awaitable[Json]]) -> Turn:
        async def turn() -> None:
            nonlocal screen
            for _ in range(ANSWERS):
                screen = (await send(dict(_HIDDEN.findall(screen)) | {"answer": self.reply(screen)}))["following"]

        return turn


async def _exercises(
    loop: Loop, enrol: Callable[[Student, Json], Awaitable[None]], url: str, token: str, number: int
) -> Turn:
    student = Student(url, token, number)
    await enrol(student, make_graph(CONCEPTS))

    async def turn() -> None:
        for _ in range(ANSWERS):
            await loop(student)

    return turn


async def _stocked(url: str, token: str, number: int) -> Turn:
    client = Reviewer(url, token)
    drill = await client.call("drill", {})

    async def turn() -> None:
        nonlocal drill
        for _ in range(ANSWERS):
            drill = (await client.call("grade", client.to(drill) | {"next_count": 1}))["step"]["open_drill"]

    return turn


async def _round(url: str, token: str, number: int) -> Turn:
    client = Reviewer(url, token)
    drills = (await client.call("drill", {"count": ANSWERS}))["round"]

    async def turn() -> None:
        nonlocal drills
        assert len(drills) == ANSWERS
        graded = await client.call("grade", {"answers": list(map(client.to, drills)), "next_count": ANSWERS})
        drills = graded["step"]["round"]

    return turn


async def _page(url: str, token: str, number: int) -> Turn:
    """Sends what the page's script sends."""
    client, origin = Reviewer(url, token), url.removesuffix("/mcp")
    async with httpx2.AsyncClient(base_url=origin, verify=False, trust_env=False, timeout=600) as browser:
        await sign_in(browser, f"page{number}@example.org")
        page = await browser.get("/study")
    head = (
        f"POST /study/step HTTP/1.1\r\nHost: {page.url.netloc.decode()}\r\nOrigin: {origin}\r\n"
        f"Cookie: {page.request.headers['cookie']}\r\nX-CSRF: {dict(_HIDDEN.findall(page.text))['csrf']}\r\n"
        "Accept-Language: en-GB,en;q=0.9\r\n"
    ).encode()

    async def send(fields: Json) -> Json:
        return orjson.loads(await client.send(head, orjson.dumps(fields)))

    return await client.fill_in(page.text, send)


async def _app(url: str, token: str, number: int) -> Turn:
    client = Reviewer(url, token)
    given = orjson.loads(await client.post("practice", {}))["result"]["_meta"][_APP]

    async def send(fields: Json) -> Json:
        nonlocal given
        reply = await client.post("practice_step", {"token": given["token"], "fields": fields | {"locale": "en"}})
        given = orjson.loads(reply)["result"]["_meta"][_APP]
        return given["shown"]

    return await client.fill_in((await send({}))["screen"], send)


WRITTEN = {
    "classic": partial(_exercises, Student.two_calls, Student.enrol),
    "want_next": partial(_exercises, Student.one_call, Student.enrol),
    "drill_grade": partial(_exercises, Student.guided, Student.enrol_guided),
}
FACES = WRITTEN | {"stocked": _stocked, "round": _round, "page": _page, "app": _app}


class Side(Server):
    """A server that runs the package in `source`."""

    def __init__(self, folder: Path, source: Path, *, counted: bool) -> None:
        folder.mkdir()
        super().__init__(folder, AUTH_RATE_LIMIT=0, METRICS="off", PYTHONPATH=source, PYTHONHASHSEED=0)
        self.environment["BASE_URL"] = self.url.removesuffix("/mcp")
        self._counted = counted
        if counted:
            self._command = [*CALLGRIND, *self._command]

    def seed(self, deck: Path, faces: Sequence[str], learners: int) -> None:
        self.run("token", seeding.MODEL)
        self.run("assign", deck, seeding.MODEL, "--guided", "--with-history")
        for face in (each for each in faces if each not in WRITTEN):
            seeding.copy(self.path, learners, face)
        emails = [f"{face}{number}@example.org" for face in faces for number in range(learners)]
        self._tokens = dict(zip(emails, self.run("token", *emails).split(), strict=True))
        with closing(sqlite3.connect(self.path)) as db, db:
            hashed = bcrypt.hashpw(PASSWORD.encode(), bcrypt.gensalt(4)).decode()
            db.execute("UPDATE learners SET password_hash = ?", (hashed,))

    async def group(self, face: str, learners: int) -> list[Turn]:
        for number in range(learners):
            with closing(Client(self.url, self._tokens[f"{face}{number}@example.org"])) as client:
                await client.set_goal(ANSWERS * (2 * ROUNDS + 2))
        turns = [await FACES[face](self.url, self._tokens[f"{face}{n}@example.org"], n) for n in range(learners)]
        await asyncio.gather(*(turn() for turn in turns))  # connections and caches
        return turns

    def _ask_callgrind(self, *words: str) -> str:
        command = ["vgdb", f"--pid={self.child.pid}", *words]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    def begin_counting(self) -> None:
        if self._counted:
            self._ask_callgrind("instrumentation", "on")

    def spent(self) -> float:
        """Microseconds by the process's own clock, which is finer than its ticks, or thousands of instructions."""
        if self._counted:
            return (
                sum(map(int, re.findall(r"^events-\d+: (\d+)", self._ask_callgrind("status", "internal"), re.M))) / 1e3
            )
        return 1e6 * time.clock_gettime(~self.child.pid << 3 | 2)

    async def cost(self, turns: Sequence[Turn], *, together: bool) -> float:
        turns, before = turns if together else turns[::2], self.spent()
        for batch in [turns] if together else ([each] for each in turns):
            await asyncio.gather(*(turn() for turn in batch))
        return (self.spent() - before) / (ANSWERS * len(turns))


async def _measure(sides: Sequence[Side], faces: Sequence[str], learners: int, *, counted: bool) -> dict[str, Json]:
    groups = {(side, face): await side.group(face, learners) for side in sides for face in faces}
    for side in sides:
        side.begin_counting()
    results, unit = {}, "k_instructions" if counted else "us"
    for load, together in {"all at once": True, "one at a time": False}.items():
        progress(load)
        costs: dict[tuple[Side, str], list[float]] = {key: [] for key in groups}
        for number in range(COUNTED_ROUNDS if counted else ROUNDS):
            for face in faces:
                for side in sides[:: -1 if number % 2 else 1]:
                    costs[side, face].append(await side.cost(groups[side, face], together=together))
        for face in faces:
            then, now = (costs[side, face] for side in sides)
            ratios = quantiles([ours / theirs for theirs, ours in zip(then, now, strict=True)], method="inclusive")
            figures = {f"then_{unit}": round(median(then)), f"now_{unit}": round(median(now))}
            spread = dict(zip(("low", "ratio", "high"), (round(each, 2) for each in ratios), strict=True))
            results[f"{face}, {load}"] = figures | spread
    return results


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("revision", help="such as a release's commit")
    arguments.add_argument("--faces", nargs="+", choices=FACES, default=list(FACES))
    arguments.add_argument("--learners", type=positive, default=40, help="on each face")
    arguments.add_argument(
        "--instructions", action="store_true", help="count instructions with Valgrind, which other work cannot disturb"
    )
    options = arguments.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as running:
        folder = Path(scratch)
        archive = subprocess.check_output(["git", "archive", options.revision, "tutor_actors"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        deck = write_deck(folder / "deck.apkg", CARDS)
        sources = {"then": folder, "now": ROOT}
        sides = [Side(folder / name, source, counted=options.instructions) for name, source in sources.items()]
        for side in sides:
            side.seed(deck, options.faces, options.learners)
            running.enter_context(side)
        results = asyncio.run(_measure(sides, options.faces, options.learners, counted=options.instructions))
    report(results, options.json)


if __name__ == "__main__":
    main()
