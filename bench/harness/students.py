"""Simulated learners who are right 75% of the time, and the loops that they study in."""

import asyncio
import random
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, field

from bench.harness.client import LEGACY, Client, Failed, Json

RIGHT = 0.75


def make_graph(size: int) -> Json:
    """Five roots; each later concept requires one to three of the twenty before it."""
    dice, names = random.Random(size), [f"concept number {n}" for n in range(size)]
    edges = {names[n]: dice.sample(names[max(0, n - 20) : n], dice.randint(1, 3)) for n in range(5, size)}
    return {"concepts": names, "prerequisites": edges}


def make_units(size: int) -> Json:
    """Units of 20 concepts, each of which requires two of the unit before. Many of its edges must cross."""
    dice, names = random.Random(size), [f"concept number {n}" for n in range(size)]
    edges = {names[n]: dice.sample(names[n - n % 20 - 20 : n - n % 20], 2) for n in range(20, size)}
    return {"concepts": names, "prerequisites": edges}


@dataclass
class Tally:
    exercises: int = 0
    latencies: list[float] = field(default_factory=list)  # of the calls that succeeded
    failures: Counter[str] = field(default_factory=Counter)

    def milliseconds(self, quantile: float) -> float:
        self.latencies.sort()
        return round(1_000 * self.latencies[int(quantile * (len(self.latencies) - 1))], 2) if self.latencies else 0.0


class Student:
    def __init__(self, url: str, token: str, seed: int, era: str = LEGACY) -> None:
        self.client, self.dice, self.tally = Client(url, token, era), random.Random(seed), Tally()
        self.due: float | None = None  # in an open loop, when the next call should have been sent
        self.issued: Json | None = None
        self.domain_id, self._questions = "", 0

    async def call(self, tool: str, **arguments: object) -> Json:
        began, self.due = self.due or time.perf_counter(), None
        result = await self.client.call(tool, arguments)
        self.tally.latencies.append(time.perf_counter() - began)
        return result

    async def enrol(self, graph: Json) -> None:
        self.domain_id = (await self.call("init_domain", name="Load test", **graph))["domain_id"]

    async def enrol_guided(self, graph: Json) -> None:
        self.domain_id = (await self.call("start", topic="Load test"))["topic_id"]
        await self.client.set_goal(2_000)
        needs = graph["prerequisites"]
        await self.call(
            "decompose", elements=[{"name": name, "requires": needs.get(name, [])} for name in graph["concepts"]]
        )

    def answer(self, issued: Json) -> Json:
        concept = issued["activity"]["concept"]
        return {"concept": concept, "success": self.dice.random() < RIGHT, "attempt_id": issued["attempt_id"]}

    async def two_calls(self) -> None:
        issued = await self.call("get_next_activity")
        if issued["activity"]["type"] == "CLOSE_SESSION":
            await self.call("record_session_close")
            issued = await self.call("get_next_activity")
        await self.call("record_interaction", **self.answer(issued))

    async def one_call(self) -> None:
        issued, self.issued = self.issued or await self.call("get_next_activity"), None
        if issued["activity"]["type"] == "CLOSE_SESSION":
            return await self.two_calls()
        self.issued = (await self.call("record_interaction", **self.answer(issued), want_next=True))["next_activity"]
        return None

    async def guided(self) -> None:
        step, self.issued = self.issued or await self.call("next_step"), None
        element = step["element"] or {"name": "concept number 0", "rung": "apply"}
        right, self._questions = self.dice.random() < RIGHT, self._questions + 1
        rubric, key = element["rung"] == "explain_back", self._questions + self.dice.randrange(10_000)
        question = f"What is {key - self._questions} + {self._questions}?"
        check = {"check": "rubric", "rubric": ["Is sound"]} if rubric else {"check": "number", "key": str(key)}
        drill = await self.call("drill", element=element["name"], question=question, **check)
        graded = await self.call(
            "grade", drill_id=drill["drill_id"], answer=str(key if right else key + 7), criteria_met=[right]
        )
        self.issued = graded["step"]

    async def echo(self) -> None:
        """Two calls of the same size as an exercise's."""
        for arguments in ({}, {"concept": "concept number 10", "success": True, "attempt_id": "x" * 26}):
            began = time.perf_counter()
            await self.client.post("echo", arguments)
            self.tally.latencies.append(time.perf_counter() - began)


Loop = Callable[[Student], Awaitable[None]]


def cohort(url: str, tokens: Iterable[str], era: str = LEGACY) -> list[Student]:
    return [Student(url, token, seed, era) for seed, token in enumerate(tokens)]


async def for_each(students: Iterable[Student], step: Loop, at_once: int = 200) -> None:
    pending = iter(students)

    async def work() -> None:
        for student in pending:
            await step(student)

    await asyncio.gather(*(work() for _ in range(at_once)))


async def _exercise(student: Student, loop: Loop, tally: Tally) -> bool:
    student.tally = tally
    try:
        await loop(student)
    except Failed as failure:
        tally.failures[str(failure)[:60]] += 1
        return False
    tally.exercises += 1
    return True


async def closed_loop(students: Sequence[Student], loop: Loop, seconds: float) -> Tally:
    """Each starts an exercise as soon as their last has ended."""
    tally, end = Tally(), time.perf_counter() + seconds

    async def study(student: Student) -> None:
        while time.perf_counter() < end:
            if not await _exercise(student, loop, tally):
                await asyncio.sleep(0.1)

    await asyncio.gather(*map(study, students))
    return tally


async def open_loop(students: Sequence[Student], loop: Loop, seconds: float, *, per_second: float) -> Tally:
    """Exercises fall due at random (Poisson) times, for each student in turn, however the server is doing.

    Latency counts from the due time, so it includes any wait for the student's previous exercise or for this client.
    """
    tally, dice, busy = Tally(), random.Random(0), {}
    due = began = time.perf_counter()

    async def exercise(student: Student, due: float, previous: asyncio.Task[None] | None) -> None:
        if previous:
            await previous
        student.due = due
        await _exercise(student, loop, tally)

    turn = 0
    while (due := due + dice.expovariate(per_second)) < began + seconds:
        while due > time.perf_counter():
            await asyncio.sleep(0.001)
        student, turn = students[turn % len(students)], turn + 1
        busy[student] = asyncio.create_task(exercise(student, due, busy.get(student)))
    await asyncio.gather(*busy.values())
    return tally


def dismiss(students: Iterable[Student]) -> None:
    for student in students:
        student.client.close()
