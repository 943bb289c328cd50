"""A node's CPU for an exercise: on SQLite, then on PostgreSQL with one node and with three, all behind HAProxy.

PostgreSQL's own CPU is not in these figures, and is reported beside them. This shows cost, not throughput.
"""

import tempfile
from contextlib import ExitStack

import psutil
import uvloop

from bench.harness.client import Json
from bench.harness.measuring import Contender, compare, parser, positive, report
from bench.harness.postgres import Postgres, node, router
from bench.harness.servers import Server, allow_many_connections
from bench.harness.students import Student, closed_loop
from bench.speed.load import enrolled


def _cpu_seconds(process: psutil.Process) -> float:
    return sum(sum(each.cpu_times()[:4]) for each in (process, *process.children()))


async def measure(learners: int) -> dict[str, Json]:
    with ExitStack() as stack:
        postgres = stack.enter_context(Postgres())
        one, three = await postgres.new_database(), await postgres.new_database()
        groups = {
            "SQLite": [Server(stack.enter_context(tempfile.TemporaryDirectory()))],
            "PostgreSQL, 1 node": [node(one)],
            "PostgreSQL, 3 nodes": [node(three) for _ in range(3)],
        }
        contenders = {}
        for name, nodes in groups.items():
            for each in nodes:
                stack.enter_context(each)
            url = stack.enter_context(router(nodes)).url
            students = await enrolled(url, nodes[0].tokens(learners * len(nodes)), "two-calls", 50)
            contenders[name] = Contender(nodes, students, Student.two_calls)
        results = await compare(contenders, rounds=7, seconds=1.5)
        before = _cpu_seconds(database := psutil.Process(postgres.pid))
        tally = await closed_loop(contenders["PostgreSQL, 1 node"].students, Student.two_calls, 3)
        return results | {
            "PostgreSQL itself": {"cpu_us": round(1e6 * (_cpu_seconds(database) - before) / tally.exercises)}
        }


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--learners", type=positive, default=200, help="for each node")
    options = arguments.parse_args()
    allow_many_connections()
    report(uvloop.run(measure(options.learners)), options.json)


if __name__ == "__main__":
    main()
