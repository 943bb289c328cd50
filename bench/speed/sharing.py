"""What a learner costs when a class shares one course, beside a class in which each has a course of their own.

Each learner gives five answers. Memory is the growth of the process, and storage the size of the file once all have
been snapshotted. Waking is a learner's first call in a new process.
"""

import asyncio
import json
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median

import psutil

from bench.harness.client import Json
from bench.harness.measuring import parser, positive, progress, report
from bench.harness.students import make_graph
from tutor_actors import Runtime, open_runtime

ANSWERS = 5


async def _study(runtime: Runtime, email: str, graph: Json) -> None:
    await runtime.call(email, "init_domain", {"name": "Course", **graph})
    for number in range(ANSWERS):
        concept = (await runtime.call(email, "get_next_activity"))["activity"]["concept"]
        await runtime.call(email, "record_interaction", {"concept": concept, "success": number % 4 > 0})


async def _fill(path: Path, graph: Json, learners: int, shared: bool) -> Json:
    async with open_runtime(path, hot_memory_mb=2_000) as runtime:
        await _study(runtime, "first@example.org", graph)  # so that the code is loaded
        before = psutil.Process().memory_info().rss
        for number in range(learners):
            own = graph if shared else graph | {"concepts": [*graph["concepts"], f"own {number}"]}
            await _study(runtime, f"learner{number}@example.org", own)
        hot = psutil.Process().memory_info().rss - before
    return {"hot_kb": round(hot / learners / 1_000, 1), "stored_kb": round(path.stat().st_size / learners / 1_000, 1)}


async def _wake(path: Path, learners: int) -> Json:
    async with open_runtime(path, hot_memory_mb=2_000) as runtime:

        async def call(number: int) -> float:
            began = time.perf_counter()
            await runtime.call(f"learner{number}@example.org", "get_next_activity")
            return time.perf_counter() - began

        cold, hot = [median([await call(number) for number in range(learners)]) for _ in range(2)]
    return {"wake_ms": round(1_000 * cold, 2), "wake_over_hot_call": round(cold / hot, 1)}


def _run(phase: str, *arguments: object) -> Json:
    return asyncio.run({"fill": _fill, "wake": _wake}[phase](*arguments))


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--learners", type=positive, default=1_000, help="in each class")
    arguments.add_argument("--graph", type=Path, help="a course file; by default, a generated graph of 392 concepts")
    options, results = arguments.parse_args(), {}
    stored = json.loads(options.graph.read_bytes()) if options.graph else make_graph(392)
    graph = {key: stored[key] for key in ("concepts", "prerequisites")}
    for name, shared in (("one course", True), ("a course each", False)):
        progress(name)
        fresh_processes = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
        with tempfile.TemporaryDirectory() as folder, fresh_processes as pool:
            path = Path(folder, "tutor.db")
            results[name] = pool.submit(_run, "fill", path, graph, options.learners, shared).result()
            results[name] |= pool.submit(_run, "wake", path, options.learners).result()
    ours, theirs = results.values()
    results["ratio"] = {key: round(ours[key] / theirs[key], 2) for key in ("hot_kb", "stored_kb", "wake_ms")}
    report(results, options.json)


if __name__ == "__main__":
    main()
