"""How costs grow with the graph, the history and the number of learners. Each figure stands beside its baseline."""

import sqlite3
import tempfile
import time
from contextlib import ExitStack, closing
from statistics import median

import uvloop

from bench.harness import seeding
from bench.harness.client import Json
from bench.harness.measuring import Contender, compare, parser, progress, report
from bench.harness.servers import Server, allow_many_connections
from bench.harness.students import Student, cohort, dismiss, for_each
from bench.speed.load import enrolled

HISTORIES = (1_000, 100_000)
VETERANS = 10  # each has a journal of 70 MB


async def graph_size(folder: str) -> dict[str, Json]:
    with Server(folder, HOT_MEMORY_MB=1_000) as server:
        contenders = {}
        for size in (100, 1_000):
            students = await enrolled(server.url, server.tokens(200, f"g{size}-"), "two-calls", size)
            contenders[f"{size} concepts"] = Contender([server], students, Student.two_calls)
        return await compare(contenders, rounds=7, seconds=1)


async def history(folder: str) -> dict[str, Json]:
    server = Server(folder)
    for answers in HISTORIES:
        progress(f"Studying for {answers} answers")
        await seeding.study(server.path, f"{answers}@example.org", concepts=50, answers=answers)
        seeding.copy(server.path, VETERANS, f"h{answers}-", of=f"{answers}@example.org")
    classes = {f"{n} answers": cohort(server.url, server.tokens(VETERANS + 1, f"h{n}-")) for n in HISTORIES}
    with server:
        contenders = {name: Contender([server], each[:VETERANS], Student.two_calls) for name, each in classes.items()}
        results = await compare(contenders, rounds=7, seconds=1)
        server.kill()  # so that waking must also replay what followed each snapshot
    waking: dict[str, list[float]] = {name: [] for name in classes}
    for _ in range(3):
        with server:
            for number in range(VETERANS):
                for name, students in classes.items():
                    await students[VETERANS].call("get_next_activity")  # a learner with no past warms the code
                    await students[number].client.connect()
                    began = time.perf_counter()
                    await students[number].call("get_next_activity")
                    waking[name].append(time.perf_counter() - began)
            server.kill()
        for students in classes.values():
            dismiss(students)
    return {name: results[name] | {"wake_ms": round(1_000 * median(waking[name]), 1)} for name in classes}


async def memory(folder: str) -> dict[str, Json]:
    results, count, warming = {}, 2_000, 800
    for answers, a_day in ((100, 25), (300, 300), (1_000, 25)):
        server = Server(tempfile.mkdtemp(dir=folder), HOT_MEMORY_MB=1_000)
        await seeding.study(server.path, concepts=50, answers=answers, a_day=a_day)
        seeding.copy(server.path, count)
        students = cohort(server.url, server.tokens(count))

        async def visit(student: Student) -> None:
            await student.two_calls()
            student.client.close()

        with server:
            await for_each(students[:warming], visit, 20)  # SQLite's caches fill, and the code is loaded
            before, estimated = server.megabytes(), server.metric("tutor_hot_bytes")
            await for_each(students[warming:], visit, 20)
            results[f"a hot learner after {answers} answers, {a_day} a day"] = {
                "kb": round(1_000 * (server.megabytes() - before) / (count - warming)),
                "counted_by_the_cap_kb": round(
                    (server.metric("tutor_hot_bytes") - estimated) / (count - warming) / 1_000
                ),
            }
    return results


async def start_up(folder: str) -> dict[str, Json]:
    servers = {name: Server(tempfile.mkdtemp(dir=folder)) for name in ("empty", "100,000 registered")}
    full = servers["100,000 registered"].path
    await seeding.study(full, concepts=50, answers=1)
    seeding.copy(full, 100_000)
    with closing(sqlite3.connect(full)) as db, db:
        db.execute("UPDATE learners SET alarm = ? + rowid", (time.time() + 3_600,))
    seconds: dict[str, list[float]] = {name: [] for name in servers}
    sizes = {}
    for _ in range(5):
        for name, server in servers.items():
            with ExitStack() as stack:
                seconds[name].append(server.start())
                stack.push(server)
                sizes[name] = round(server.megabytes())
    return {
        f"start-up, {name}": {
            "seconds": round(median(taken), 2),
            "ratio": round(median(taken) / median(seconds["empty"]), 2),
            "mb": sizes[name],
        }
        for name, taken in seconds.items()
    }


def main() -> None:
    parts = {part.__name__: part for part in (graph_size, history, memory, start_up)}
    arguments = parser(__doc__)
    arguments.add_argument("--only", choices=parts, nargs="+", default=list(parts), help="which parts")
    options, results = arguments.parse_args(), {}
    allow_many_connections()
    for name in options.only:
        with tempfile.TemporaryDirectory() as folder:
            results |= uvloop.run(parts[name](folder))
    report(results, options.json)


if __name__ == "__main__":
    main()
