"""What slow work does to other learners' calls: sign-ins, pages, uploads, and a wave of nudges due at once.

200 learners do 500 exercises a second throughout, in an open loop.
"""

import argparse
import asyncio
import gc
import re
import socket
import tempfile
import time
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Iterable
from datetime import UTC, datetime
from functools import partial
from operator import itemgetter
from pathlib import Path

import httpx2
import uvloop
from starlette.responses import JSONResponse
from starlette.types import Receive, Scope, Send

from bench.harness import seeding
from bench.harness.browser import PASSWORD, browser_at, sign_in, submit
from bench.harness.client import Json
from bench.harness.measuring import latency, parser, positive, progress, report
from bench.harness.servers import Server, allow_many_connections
from bench.harness.students import Student, Tally, cohort, for_each, make_units, open_loop
from bench.speed.decks import write_deck
from bench.speed.load import enrolled
from tutor_actors.server.http import HttpServer

RATE, PUPILS, SECONDS = 500, 30, 3


class Discord:
    """Like the real one, it takes 50 requests a second."""

    def __init__(self) -> None:
        self.posts: Counter[str] = Counter()
        self.refused, self._latest = 0, deque([0.0], maxlen=50)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        while (await receive()).get("more_body"):
            pass
        wait = self._latest[0] + 1 - time.monotonic()
        if wait > 0:
            self.refused += 1
            response = JSONResponse({"global": True, "retry_after": wait}, 429)
        else:
            self._latest.append(time.monotonic())
            self.posts[scope["path"]] += 1
            response = JSONResponse({})
        await response(scope, receive, send)


async def meanwhile(students: list[Student], work: Awaitable[Json]) -> Json:
    began, task, total = time.perf_counter(), asyncio.ensure_future(work), Tally()
    while not task.done():
        tally = await open_loop(students, Student.two_calls, 1, per_second=RATE)
        total.latencies += tally.latencies
        total.failures += tally.failures
    return {"seconds": round(time.perf_counter() - began), **task.result(), **latency(total)}


async def beside(students: list[Student], works: Iterable[Callable[[], Awaitable[Json]]]) -> Json:
    """Each round of work follows a quiet one. Gives the round with the median ratio, and every round's failures."""
    rounds = []
    for work in works:
        quiet = (await meanwhile(students, asyncio.sleep(SECONDS, {})))["p99_ms"]
        busy = await meanwhile(students, work())
        rounds.append({"ratio": round(busy["p99_ms"] / quiet, 1), "quiet_p99_ms": quiet, **busy})
        progress(str(rounds[-1]))
    rounds.sort(key=itemgetter("ratio"))
    failures = sum((Counter(each["failures"]) for each in rounds), Counter())
    return rounds[len(rounds) // 2] | {"worst": rounds[-1]["ratio"], "failures": dict(failures)}


async def pages(browser: httpx2.AsyncClient) -> Json:
    """The home page and a course's page in turn, with no pause."""
    course = re.findall(r'href="(/courses/[^"/?#]+)"', (await browser.get("/")).text)[0]
    end, count = time.perf_counter() + SECONDS, 0
    while time.perf_counter() < end:
        (await browser.get(course if (count := count + 1) % 2 else "/")).raise_for_status()
    return {"pages": count}


async def upload(browser: httpx2.AsyncClient, deck: Path) -> Json:
    await submit(browser, "/upload", (deck.name, deck.read_bytes()), history="")
    await submit(browser, "/upload/preview", do="add")
    return {}


async def queue_nudges(server: Server, count: int) -> float:
    """Returns when they are due. It is about five in the morning for these learners, so nothing else is."""
    students = cohort(server.url, server.tokens(count, "nudged"))
    timezone = f"Etc/GMT{(datetime.now(UTC).hour - 5 + 12) % 24 - 12:+d}"
    due = time.time() + 5 + SECONDS + count / 100

    async def queue(student: Student) -> None:
        webhook = f"https://discord.com/api/webhooks/{id(student)}/token"
        await student.call("update_learner_profile", timezone=timezone, webhook_url=webhook)
        when = datetime.fromtimestamp(due, UTC).isoformat()
        await student.call("queue_webhook_message", kind="reminder", scheduled_for=when, content="Time to study")
        student.client.close()

    await for_each(students, queue)
    if time.time() > due:
        raise RuntimeError("The nudges fell due before all were queued")
    return due


async def measure(server: Server, discord: Discord, options: argparse.Namespace) -> dict[str, Json]:
    deck = write_deck(server.path.with_name("deck.apkg"), options.cards)
    students = await enrolled(server.url, server.tokens(200), "two-calls", 50)
    *browsers, veteran = [browser_at(server.url) for _ in range(PUPILS + 1)]
    await sign_in(veteran, seeding.MODEL)
    (owner,) = cohort(server.url, server.tokens(1, "pupil"))
    await owner.enrol(make_units(2_000))
    gc.freeze()  # this client's pauses would count as the server's

    async def sign_ins() -> Json:
        for browser in browsers:
            browser.cookies.clear()
        await asyncio.gather(*(sign_in(browser, f"pupil{n}@example.org") for n, browser in enumerate(browsers)))
        return {}

    async def deliveries() -> Json:
        while len(discord.posts) < options.nudges and time.time() < due + 300 + options.nudges / 20:
            await asyncio.sleep(0.1)
        await asyncio.sleep(0.5)
        twice = discord.posts.total() - len(discord.posts)
        return {"delivered": len(discord.posts), "twice": twice, "refused": discord.refused}

    cases = {
        f"{PUPILS} sign-ins at once": [sign_ins] * options.rounds,
        "pages of 392 concepts, 10,000 answers": [partial(pages, veteran)] * options.rounds,
        "pages of 2,000 concepts in units": [partial(pages, browsers[0])] * options.rounds,
        f"an upload of {options.cards:,} cards": [partial(upload, each, deck) for each in browsers[: options.rounds]],
    }
    results = {name: await beside(students, works) for name, works in cases.items()}
    progress(f"Queueing {options.nudges} nudges")
    due = await queue_nudges(server, options.nudges)
    await asyncio.sleep(due - time.time() - SECONDS - 1)
    return results | {f"{options.nudges} nudges": await beside(students, [deliveries])}


async def run(folder: str, options: argparse.Namespace) -> dict[str, Json]:
    discord, listener = Discord(), socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    server = Server(folder, DISCORD_API_URL=f"http://127.0.0.1:{listener.getsockname()[1]}")
    progress("Making accounts, and a learner with 10,000 answers")
    await seeding.study(server.path, concepts=392, answers=10_000, a_day=50)
    server.run("user", "password", seeding.MODEL, "--password-stdin", stdin=PASSWORD)
    for number in range(PUPILS):
        server.run("user", "add", f"pupil{number}@example.org", "--password-stdin", stdin=PASSWORD)
    with server:
        async with HttpServer().running(discord, listener):
            return await measure(server, discord, options)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--nudges", type=positive, default=1_000, help="how many")
    arguments.add_argument("--cards", type=positive, default=50_000, help="in the uploaded deck")
    arguments.add_argument("--rounds", type=positive, default=5, help="of each kind of work but the nudges")
    options = arguments.parse_args()
    allow_many_connections()
    with tempfile.TemporaryDirectory() as folder:
        report(uvloop.run(run(folder, options)), options.json)


if __name__ == "__main__":
    main()
