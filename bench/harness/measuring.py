"""Taking turns between the things compared, so that a noisy machine slows them alike, and reporting."""

import argparse
import json
import os
import platform
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from bench.harness.client import Json
from bench.harness.servers import Process
from bench.harness.students import Loop, Student, Tally, closed_loop


@dataclass
class Contender:
    servers: Sequence[Process]
    students: Sequence[Student]
    loop: Loop


def progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def latency(tally: Tally) -> Json:
    return {"p50_ms": tally.milliseconds(0.5), "p99_ms": tally.milliseconds(0.99), "failures": dict(tally.failures)}


async def compare(contenders: Mapping[str, Contender], *, rounds: int, seconds: float) -> dict[str, Json]:
    """Medians over the rounds. `ratio` is CPU against the first contender's in the same round."""
    costs: dict[str, list[float]] = {name: [] for name in contenders}
    rates: dict[str, list[float]] = {name: [] for name in contenders}
    totals = {name: Tally() for name in contenders}
    for contender in contenders.values():
        await closed_loop(contender.students, contender.loop, 0.3)  # connections and caches
    for number in range(rounds):
        for name, contender in contenders.items():
            began, before = time.perf_counter(), sum(server.cpu_seconds() for server in contender.servers)
            tally = await closed_loop(contender.students, contender.loop, seconds)
            spent = sum(server.cpu_seconds() for server in contender.servers) - before
            costs[name].append(1e6 * spent / max(1, tally.exercises))
            rates[name].append(tally.exercises / (time.perf_counter() - began))
            totals[name].latencies += tally.latencies
            totals[name].failures += tally.failures
            progress(f"round {number + 1}/{rounds}  {name}: {rates[name][-1]:,.0f}/s, {costs[name][-1]:.0f} µs")
    first = next(iter(costs.values()))
    return {
        name: {
            "per_second": round(median(rates[name])),
            "cpu_us": round(median(costs[name])),
            "ratio": round(median(ours / theirs for ours, theirs in zip(costs[name], first, strict=True)), 2),
            **latency(totals[name]),
        }
        for name in contenders
    }


def parser(description: str | None) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    made.add_argument("--json", type=Path, help="also write the results to this file")
    return made


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def report(results: Mapping[str, Json], path: Path | None) -> None:
    width = max(map(len, results))
    for name, figures in results.items():
        shown = {key: sum(value.values()) if key == "failures" else value for key, value in figures.items()}
        print(f"{name:<{width}}  " + "  ".join(f"{key}={value}" for key, value in shown.items()))
        for text, count in figures.get("failures", {}).items():
            print(f"{'':<{width}}    {count} × {text}")
    if path:
        machine = {"cores": os.cpu_count(), "machine": platform.machine(), "python": platform.python_version()}
        path.write_text(json.dumps({"machine": machine, "results": results}, indent=2))
