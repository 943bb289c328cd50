"""More learners than fit in memory as they are: CPU an exercise on default settings, over that with all of them hot.

Each has a connection of their own, and they take turns, which is the worst order for a cache.
"""

import argparse
import gc
import tempfile
from contextlib import ExitStack
from itertools import cycle
from statistics import median

import uvloop

from bench.harness import seeding
from bench.harness.client import Json
from bench.harness.measuring import parser, positive, progress, report
from bench.harness.servers import Server, allow_many_connections
from bench.harness.students import Student, cohort, dismiss, for_each
from bench.speed.capacity import flat_out


async def crowded(stack: ExitStack, options: argparse.Namespace, **settings: str) -> tuple[Server, list[Student]]:
    server = Server(stack.enter_context(tempfile.TemporaryDirectory()))
    await seeding.study(server.path, concepts=50, answers=options.answers)
    seeding.copy(server.path, options.learners)
    tokens = server.tokens(options.learners)
    server.environment |= settings
    stack.enter_context(server)
    students = cohort(server.url, tokens)
    stack.callback(dismiss, students)
    await for_each(students, Student.two_calls)
    return server, students


async def measure(options: argparse.Namespace) -> dict[str, Json]:
    with ExitStack() as stack:
        progress(f"Making {options.learners} learners with {options.answers} answers each, twice")
        setups = {
            "all hot": await crowded(stack, options, HOT_MEMORY_MB=str(options.learners // 10 + 1)),
            "default settings": await crowded(stack, options),
        }
        gc.freeze()
        turns = {name: cycle(students) for name, (_, students) in setups.items()}
        costs, peaks = {name: list[float]() for name in setups}, dict.fromkeys(setups, 0.0)
        for number in range(options.rounds):
            for name, (server, _) in setups.items():
                before = server.cpu_seconds()
                done = await flat_out(turns[name], options.seconds)
                costs[name].append(1e6 * (server.cpu_seconds() - before) / done)
                peaks[name] = max(peaks[name], server.megabytes())
                progress(f"round {number + 1}/{options.rounds}  {name}: {done}, {costs[name][-1]:.0f} µs")
    return {
        name: {
            "cpu_us": round(median(each)),
            "ratio": round(median(ours / hot for ours, hot in zip(each, costs["all hot"], strict=True)), 2),
            "peak_mb": round(peaks[name]),
        }
        for name, each in costs.items()
    }


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--learners", type=positive, default=10_000, help="how many")
    arguments.add_argument("--answers", type=positive, default=100, help="in each one's past")
    arguments.add_argument("--rounds", type=positive, default=10, help="of each setup in turn")
    arguments.add_argument("--seconds", type=positive, default=4, help="a round")
    options = arguments.parse_args()
    allow_many_connections()
    report(uvloop.run(measure(options)), options.json)


if __name__ == "__main__":
    main()
