"""SIGKILL under load, again and again. Every acknowledged answer must be there afterwards, and only once."""

import argparse
import asyncio
import random
import sys
import tempfile
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager

import uvloop

from bench.harness.client import Failed, Json
from bench.harness.measuring import parser, positive, progress, report
from bench.harness.postgres import Postgres, node
from bench.harness.servers import Server
from bench.harness.students import Student, dismiss, make_graph
from bench.speed.crash_class import Classroom

FAULTS = ("lost", "doubled", "stale_reads", "out_of_date")


class Stubborn(Student):
    """Sends a call again until it is answered, and keeps its own count of what was."""

    def __init__(self, url: str, token: str, seed: int) -> None:
        super().__init__(url, token, seed)
        self.acknowledged: Counter[str] = Counter()
        self.stale = self.settled_by_retry = 0

    async def insist(self, tool: str, **arguments: object) -> tuple[Json, bool]:
        """The result, and whether it took more than one try."""
        retried = False
        while True:
            try:
                async with asyncio.timeout(15):
                    return await self.call(tool, **arguments), retried
            except (Failed, TimeoutError) as failure:
                self.tally.failures[str(failure) or "no answer"] += 1
                retried = True
                await asyncio.sleep(0.1)

    async def enrol(self, graph: Json) -> None:
        made, _ = await self.insist("init_domain", name="Load test", **graph)
        self.domain_id = made["domain_id"]

    async def exercise(self) -> None:
        issued, _ = await self.insist("get_next_activity")
        if issued["activity"]["type"] == "CLOSE_SESSION":
            await self.insist("record_session_close")
            return
        self.stale += int(issued["attempt_id"].rpartition(".")[2]) != self.acknowledged.total()
        answer = self.answer(issued)
        result, retried = await self.insist("record_interaction", **answer)
        self.settled_by_retry += retried and "duplicate" in result
        self.acknowledged[answer["concept"]] += 1

    async def stored(self) -> Counter[str]:
        dashboard, _ = await self.insist("get_dashboard_state")
        return Counter({row["concept"]: row["attempts"] for row in dashboard["domains"][0]["concepts"]})


async def stubborn_class(url: str, tokens: list[str]) -> list[Stubborn]:
    students = [Stubborn(url, token, seed) for seed, token in enumerate(tokens)]
    await asyncio.gather(*(student.enrol(make_graph(50)) for student in students))
    return students


@asynccontextmanager
async def studying(students: list[Stubborn]) -> AsyncIterator[None]:
    """They study until the block ends, and then finish the exercise in hand."""
    going = True

    async def study(student: Stubborn) -> None:
        while going:
            await student.exercise()

    async with asyncio.TaskGroup() as group:
        for student in students:
            group.create_task(study(student))
        yield
        going = False


async def everyone_advances(students: list[Stubborn], answers: int = 2) -> None:
    goals = [student.acknowledged.total() + answers for student in students]
    async with asyncio.timeout(90):
        while any(student.acknowledged.total() < goal for student, goal in zip(students, goals, strict=True)):
            await asyncio.sleep(0.01)


async def reckoning(students: list[Stubborn]) -> Json:
    pairs = [(student.acknowledged, await student.stored()) for student in students]
    dismiss(students)
    return {
        "acknowledged": sum(ours.total() for ours, _ in pairs),
        "lost": sum((ours - theirs).total() for ours, theirs in pairs),
        "doubled": sum((theirs - ours).total() for ours, theirs in pairs),
        "stale_reads": sum(student.stale for student in students),
        "settled_by_retry": sum(student.settled_by_retry for student in students),
    }


async def kill_under_load(server: Server, kills: int, learners: int, pupils: int) -> dict[str, Json]:
    dice, classroom = random.Random(0), Classroom(server, pupils)
    with server:
        students = await stubborn_class(server.url, server.tokens(learners))
        await classroom.open()
        async with studying(students), classroom.working():
            for number in range(kills):
                await everyone_advances(students)
                if number % 2:  # the other kills come early, and so cut an update short
                    await classroom.advances()
                await asyncio.sleep(dice.random() * 0.3)
                server.kill()
                progress(f"kill {number + 1}/{kills}")
                await asyncio.to_thread(server.start)
        calls, pages = await reckoning(students), await classroom.reckoning()
        await classroom.aclose()
        return {"calls": {"kills": kills, **calls, "check": server.run("check").strip()}, "class": pages}


async def measure(options: argparse.Namespace) -> dict[str, Json]:
    with ExitStack() as stack:
        if options.postgres:
            server = node(await stack.enter_context(Postgres()).new_database())
        else:
            server = Server(stack.enter_context(tempfile.TemporaryDirectory()))
        return await kill_under_load(server, options.kills, options.learners, options.pupils)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--kills", type=positive, default=100, help="how many")
    arguments.add_argument("--learners", type=positive, default=100, help="who answer through a model")
    arguments.add_argument("--pupils", type=positive, default=10, help="who answer on the study page")
    arguments.add_argument("--postgres", action="store_true", help="in place of SQLite")
    options = arguments.parse_args()
    results = uvloop.run(measure(options))
    report(results, options.json)
    sys.exit(any(each.get(fault) for each in results.values() for fault in FAULTS))


if __name__ == "__main__":
    main()
