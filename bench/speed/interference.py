"""What slow work does to other learners' calls: sign-ins, progress pages, and a wave of nudges due at once.

200 learners do 500 exercises a second throughout, in an open loop.
"""

import asyncio
import re
import socket
import tempfile
import time
from collections import Counter, deque
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime

import httpx2
import uvloop
from starlette.responses import JSONResponse
from starlette.types import Receive, Scope, Send

from bench.harness import seeding
from bench.harness.client import Json
from bench.harness.measuring import latency, parser, positive, progress, report
from bench.harness.servers import Server, allow_many_connections
from bench.harness.students import Student, Tally, cohort, for_each, make_units, open_loop
from bench.speed.load import enrolled
from tutor_actors.server.http import HttpServer

PASSWORD, RATE = "a bench password", 500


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


async def meanwhile(students: list[Student], work: Callable[[], Awaitable[Json]]) -> Json:
    began, task, total = time.perf_counter(), asyncio.ensure_future(work()), Tally()
    while not task.done():
        tally = await open_loop(students, Student.two_calls, 1, per_second=RATE)
        total.latencies += tally.latencies
        total.failures += tally.failures
    return {"seconds": round(time.perf_counter() - began), **task.result(), **latency(total)}


async def sign_in(browser: httpx2.AsyncClient, email: str) -> None:
    csrf = re.search(r'name="csrf" value="(\w+)"', (await browser.get("/signin")).text)
    assert csrf is not None
    response = await browser.post("/signin", data={"csrf": csrf[1], "email": email, "password": PASSWORD})
    if response.status_code != 303:
        raise RuntimeError(f"A sign-in was answered with {response.status_code}")


async def queue_nudges(server: Server, count: int) -> float:
    """Returns when they are due. It is about five in the morning for these learners, so nothing else is."""
    students = cohort(server.url, server.tokens(count, "nudged"))
    timezone = f"Etc/GMT{(datetime.now(UTC).hour - 5 + 12) % 24 - 12:+d}"
    due = time.time() + 5 + count / 100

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


async def measure(server: Server, discord: Discord, nudges: int) -> dict[str, Json]:
    students = await enrolled(server.url, server.tokens(200), "two-calls", 50)
    browsers = [
        httpx2.AsyncClient(base_url=server.url.removesuffix("/mcp"), timeout=60, verify=False) for _ in range(30)
    ]

    async def nothing() -> Json:
        await asyncio.sleep(10)
        return {}

    async def sign_ins() -> Json:
        await asyncio.gather(*(sign_in(browser, f"pupil{n}@example.org") for n, browser in enumerate(browsers)))
        return {}

    async def pages() -> Json:
        began = time.perf_counter()
        for _ in range(10):
            (await browsers[0].get("/")).raise_for_status()
        return {"ms_a_page": round(100 * (time.perf_counter() - began))}

    async def deliveries() -> Json:
        while len(discord.posts) < nudges and time.time() < due + 300 + nudges / 20:
            await asyncio.sleep(0.1)
        await asyncio.sleep(0.5)
        twice = discord.posts.total() - len(discord.posts)
        return {"delivered": len(discord.posts), "twice": twice, "refused": discord.refused}

    results = {
        "nothing else": await meanwhile(students, nothing),
        "30 sign-ins at once": await meanwhile(students, sign_ins),
    }
    await sign_in(browsers[0], seeding.MODEL)
    results["pages of 392 concepts, 10,000 answers"] = await meanwhile(students, pages)
    (owner,) = cohort(server.url, server.tokens(1, "pupil"))
    await owner.enrol(make_units(2_000))
    await sign_in(browsers[0], "pupil0@example.org")
    results["pages of 2,000 concepts in units"] = await meanwhile(students, pages)
    progress(f"Queueing {nudges} nudges")
    due = await queue_nudges(server, nudges)
    await asyncio.sleep(due - time.time())
    results[f"{nudges} nudges"] = await meanwhile(students, deliveries)
    return results


async def run(folder: str, nudges: int) -> dict[str, Json]:
    discord, listener = Discord(), socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    server = Server(folder, DISCORD_API_URL=f"http://127.0.0.1:{listener.getsockname()[1]}")
    progress("Making accounts, and a learner with 10,000 answers")
    await seeding.study(server.path, concepts=392, answers=10_000, a_day=50)
    server.run("user", "password", seeding.MODEL, "--password-stdin", stdin=PASSWORD)
    for number in range(30):
        server.run("user", "add", f"pupil{number}@example.org", "--password-stdin", stdin=PASSWORD)
    with server:
        async with HttpServer().running(discord, listener):
            return await measure(server, discord, nudges)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--nudges", type=positive, default=1_000, help="how many")
    options = arguments.parse_args()
    allow_many_connections()
    with tempfile.TemporaryDirectory() as folder:
        report(uvloop.run(run(folder, options.nudges)), options.json)


if __name__ == "__main__":
    main()
