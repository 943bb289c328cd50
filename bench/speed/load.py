"""Concurrent learners in a closed loop, beside the floor: a bare ASGI echo on the same uvicorn, called twice.

With --url and --tokens it loads your own server instead. Use throwaway accounts: each gains a domain, "Load test".
"""

import argparse
import asyncio
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import uvloop

from bench.harness.client import LEGACY, MODERN, Failed, Json
from bench.harness.measuring import Contender, compare, latency, parser, positive, progress, report
from bench.harness.servers import Server, allow_many_connections, baseline
from bench.harness.students import Student, closed_loop, cohort, dismiss, for_each, make_graph, open_loop

LOOPS = {"two-calls": Student.two_calls, "one-call": Student.one_call, "guided": Student.guided}
RUNS = {  # each on a server of its own
    "exercise": ("two-calls", LEGACY),
    "exercise, 2026 era": ("two-calls", MODERN),
    "one-call exercise": ("one-call", LEGACY),
    "guided exercise": ("guided", LEGACY),
}


async def enrolled(url: str, tokens: list[str], loop: str, concepts: int, era: str = LEGACY) -> list[Student]:
    students, graph = cohort(url, tokens, era), make_graph(concepts)
    await for_each(students, lambda student: (student.enrol_guided if loop == "guided" else student.enrol)(graph))
    return students


async def beside_the_floor(options: argparse.Namespace) -> dict[str, Json]:
    with ExitStack() as stack:
        progress("Starting the servers")
        servers = {
            name: stack.enter_context(Server(stack.enter_context(tempfile.TemporaryDirectory()))) for name in RUNS
        }
        server = servers["exercise"]
        floor, sdk = stack.enter_context(baseline("floor")), stack.enter_context(baseline("sdk"))
        idle, count = server.megabytes(), options.learners
        padding = server.tokens(1, "padding") * count  # so that the echoes get requests of the same size
        contenders = {"floor": Contender([floor], cohort(floor.url, padding), Student.echo)}
        for name, (loop, era) in RUNS.items():
            students = await enrolled(servers[name].url, servers[name].tokens(count), loop, options.concepts, era)
            contenders[name] = Contender([servers[name]], students, LOOPS[loop])
        contenders["SDK echo, 2026 era"] = Contender([sdk], cohort(sdk.url, padding, MODERN), Student.echo)
        results = await compare(contenders, rounds=options.rounds, seconds=options.seconds / options.rounds)
        for name in ("floor", "exercise"):
            alone = await closed_loop(contenders[name].students[:1], contenders[name].loop, 2)
            results[f"{name}, alone"] = latency(alone)
        results["server"] = {
            "idle_mb": round(idle),
            "loaded_mb": round(server.megabytes()),
            "hand_overs": int(sum(each.metric("tutor_hand_overs_total") for each in servers.values())),
            "writes_a_commit": round(
                server.metric("tutor_commit_appends_total") / server.metric("tutor_commit_batches_total")
            ),
        }
        for contender in contenders.values():
            dismiss(contender.students)
        return results


async def own_server(options: argparse.Namespace) -> dict[str, Json]:
    tokens = options.tokens.read_text("utf-8-sig").split()[: options.learners]
    if not tokens or not all(token.isascii() and token.count(".") == 2 for token in tokens):
        sys.exit(f"{options.tokens} should hold one token a line, as `tutor-actors token` prints them.")
    progress(f"Enrolling {len(tokens)} learners")
    students = await enrolled(options.url, tokens, options.loop, options.concepts)
    began, loop = time.perf_counter(), LOOPS[options.loop]
    running = asyncio.create_task(
        open_loop(students, loop, options.seconds, per_second=len(students) / options.every)
        if options.every
        else closed_loop(students, loop, options.seconds)
    )
    while not (await asyncio.wait([running], timeout=2))[0]:
        progress(f"{time.perf_counter() - began:.0f} s: {students[0].tally.exercises:,} exercises")
    tally = running.result()
    dismiss(students)
    if "HTTP 429" in tally.failures:
        progress("429 is the server's MCP_RATE_LIMIT. Set it to 0 there, or pace the learners with --every.")
    rate = round(tally.exercises / (time.perf_counter() - began))
    return {options.loop: {"learners": len(students), "per_second": rate, **latency(tally)}}


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--learners", type=positive, default=200, help="at once")
    arguments.add_argument("--concepts", type=positive, default=50, help="for each")
    arguments.add_argument("--seconds", type=positive, default=10, help="for each loop")
    arguments.add_argument("--rounds", type=positive, default=10, help="that those seconds are split into")
    arguments.add_argument("--url", help="of your own server's /mcp")
    arguments.add_argument("--tokens", type=Path, help="a file with one token a line, for --url")
    arguments.add_argument("--loop", choices=LOOPS, default="two-calls", help="for --url")
    arguments.add_argument("--every", type=float, help="for --url: an open loop, with these seconds between exercises")
    options = arguments.parse_args()
    if bool(options.url) != bool(options.tokens):
        arguments.error("--url and --tokens go together")
    allow_many_connections()
    try:
        results = uvloop.run((own_server if options.url else beside_the_floor)(options))
    except (Failed, OSError, UnicodeError) as error:
        sys.exit(f"Could not set up the learners: {error}")
    report(results, options.json)
    sys.exit(any(figures.get("failures") for figures in results.values()))


if __name__ == "__main__":
    main()
