"""What marking costs: the time of a call, at best and at worst, and the memory and delay of its first use."""

import asyncio
import gc
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median

import psutil

from bench.harness.client import Json
from bench.harness.measuring import parser, positive, progress, report
from bench.marking import fuzz
from bench.marking.pairs import pairs
from tutor_actors import open_runtime
from tutor_actors.marking import answers, keys
from tutor_actors.model.questions import Question
from tutor_actors.refusals import Refused


def _milliseconds(call: Callable[[], object]) -> float:
    """Of CPU. A slow call is tried again, since a collection of garbage is no part of it."""
    times: list[float] = []
    while not times or (min(times) > 5 and len(times) < 3):
        began = time.thread_time()
        with suppress(Refused):
            call()
        times.append(1_000 * (time.thread_time() - began))
    return min(times)


def timings(cases: Iterable[tuple[Question, str]]) -> Json:
    """Setting a drill and marking an answer are a call each."""
    found = []
    for draft, answer in cases:
        found.append((_milliseconds(partial(keys.checked, draft)), f"setting {draft.key[:80]!r}"))
        with suppress(Refused):
            mark = partial(answers.mark, keys.checked(draft), answer)
            found.append((_milliseconds(mark), f"{draft.check} {draft.key[:80]!r} {answer[:80]!r}"))
    found.sort()
    for milliseconds, what in found[-5:]:
        progress(f"{milliseconds:.1f} ms: {what}")
    figures = {"p50_ms": found[len(found) // 2], "p99_ms": found[len(found) * 99 // 100], "max_ms": found[-1]}
    return {"calls": len(found)} | {name: round(milliseconds, 2) for name, (milliseconds, _) in figures.items()}


async def first_use(path: Path) -> Json:
    """One learner sets the first `math` drill of the process, while another keeps asking for their next step."""
    async with open_runtime(path) as tutor:
        for learner in ("ana@example.org", "ben@example.org"):
            await tutor.call(learner, "start", {"topic": "Maths"})
            await tutor.call(learner, "decompose", {"elements": [{"name": "sums"}]})

        async def other_call() -> float:
            began = time.perf_counter()
            await asyncio.sleep(0.001)
            await tutor.call("ben@example.org", "next_step", {})
            return 1_000 * (time.perf_counter() - began)

        gc.freeze()  # as `serve` does once it has started
        usual = [await other_call() for _ in range(100)]
        before, began, waits = psutil.Process().memory_info().rss, time.perf_counter(), []
        drill = {"element": "sums", "question": "?", "check": "math", "key": "2x"}
        first = asyncio.ensure_future(tutor.call("ana@example.org", "drill", drill))
        while not first.done():
            waits.append(await other_call())
        await first
        return {
            "own_ms": round(1_000 * (time.perf_counter() - began)),
            "others_usual_ms": round(median(usual), 1),
            "others_p50_ms": round(median(waits), 1),
            "others_max_ms": round(max(waits), 1),
            "others_max_to_own": round(max(waits) / sum(waits), 2),
            "added_mb": round((psutil.Process().memory_info().rss - before) / 1e6, 1),
        }


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--cases", type=positive, default=10_000)
    options.add_argument("--seed", type=int, default=1)
    args = options.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        results = {"first use": asyncio.run(first_use(Path(folder, "tutor.db")))}
    usual = ((Question("?", "math", 0, each.key_text), each.answer_text) for each in pairs(args.seed, 2_000))
    results["formulas"], results["fuzz"] = timings(usual), timings(fuzz.cases(args.seed, args.cases))
    results["fuzz"]["max_to_usual"] = round(results["fuzz"]["max_ms"] / results["formulas"]["p50_ms"])
    report(results, args.json)


if __name__ == "__main__":
    main()
