"""What one learner at the limit of 200 topics, of 2,000 concepts each, costs themselves and the others."""

import asyncio
import tempfile
import time
from pathlib import Path
from statistics import median

from bench.harness.client import Json
from bench.harness.measuring import parser, positive, progress, report
from bench.speed.decks import OTHER, hold_up
from tutor_actors import Runtime, open_runtime

HEAVY = "heavy@example.org"
READS = ("get_learner_context", "get_pending_alerts", "get_dashboard_state", "review", "start")


def _topic(number: int, size: int) -> Json:
    """In units of 20, each concept requiring one of the unit before."""
    names = [f"Concept {number}.{n}" for n in range(size)]
    needs = {name: [names[n - 20]] for n, name in enumerate(names) if n >= 20}
    return {"name": f"Topic {number}", "concepts": names, "prerequisites": needs}


async def _exercise_cpu(runtime: Runtime, learner: str) -> float:
    before = time.process_time()
    concept = (await runtime.call(learner, "get_next_activity"))["activity"]["concept"]
    await runtime.call(learner, "record_interaction", {"concept": concept, "success": True})
    return time.process_time() - before


async def measure(database: Path, topics: int) -> Json:
    async with open_runtime(database) as runtime:
        await runtime.call(OTHER, "init_domain", _topic(-1, 2_000))
        for number in range(topics):
            await runtime.call(HEAVY, "init_domain", _topic(number, 2_000))
    async with open_runtime(database) as runtime:
        await _exercise_cpu(runtime, OTHER)
        found: Json = {"wake_hold_up_ms": await hold_up(runtime, runtime.call(HEAVY, "get_next_activity"))}
        turns = [[await _exercise_cpu(runtime, learner) for learner in (HEAVY, OTHER)] for _ in range(20)]
        found["exercise_over_other"] = round(median(each[0] for each in turns) / median(each[1] for each in turns), 2)
        for tool in READS:
            found[f"{tool}_hold_up_ms"] = await hold_up(runtime, runtime.call(HEAVY, tool))
    return found


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--topics", type=positive, default=200)
    options = arguments.parse_args()
    progress(f"{options.topics} topics")
    with tempfile.TemporaryDirectory() as folder:
        report({"heavy": asyncio.run(measure(Path(folder, "tutor.db"), options.topics))}, options.json)


if __name__ == "__main__":
    main()
