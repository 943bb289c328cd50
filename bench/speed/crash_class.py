"""A class for the kills to interrupt: pupils answer on the study page while their teacher keeps updating the course."""

import asyncio
import csv
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import TypeVar

import httpx2

from bench.harness.browser import PASSWORD, browser_at, hidden, sign_in, submit
from bench.harness.client import Json
from bench.harness.servers import Server

TEACHER, CARDS = "teacher@example.org", 3_000
T = TypeVar("T")


async def insist(attempt: Callable[[], Awaitable[T]]) -> T:
    while True:
        try:
            return await attempt()
        except httpx2.TransportError:
            pass
        except httpx2.HTTPStatusError as error:
            if error.response.status_code not in (429, 503):
                raise
        await asyncio.sleep(0.1)


class Pupil:
    def __init__(self, url: str, name: str) -> None:
        self.browser, self.name, self.acknowledged = browser_at(url), name, 0

    async def _question(self) -> str:
        return (await self.browser.get("/study")).raise_for_status().text

    async def answer(self) -> None:
        """One in four is wrong. The same form is sent until it is answered."""
        page = await insist(self._question)
        number = re.findall(r"word (\d+)", page)[0]
        fields = hidden(page) | {"answer": f"meaning {number}" if self.acknowledged % 4 else "something else"}

        async def send() -> str:
            sent = await self.browser.post("/study/step", json=fields, headers={"x-csrf": fields["csrf"]})
            return sent.raise_for_status().json()["screen"]

        self.acknowledged += 'class="verdict' in await insist(send)
        await asyncio.sleep(0.2)


class Classroom:
    def __init__(self, server: Server, size: int) -> None:
        self._server, self._teacher = server, browser_at(server.url)
        self._pupils = [Pupil(server.url, f"pupil{number}") for number in range(size)]
        self._group, self._course, self._cards, self._updates = "", "", CARDS, 0

    async def open(self) -> None:
        for email in (TEACHER, *(f"{each.name}@example.org" for each in self._pupils)):
            self._server.run("user", "add", email, "--password-stdin", stdin=PASSWORD)
        self._server.run("user", "teacher", TEACHER)
        await sign_in(self._teacher, TEACHER)
        self._group = (await submit(self._teacher, "/classes", action="create", name="Kills")).headers["location"]
        link = re.findall(r"/join\?code=[\w-]+", (await self._teacher.get(f"{self._group}/pupils")).text)[0]
        for each in self._pupils:
            await sign_in(each.browser, f"{each.name}@example.org")
            await submit(each.browser, link, name=each.name)
            await submit(each.browser, "/plan", amount="600", unit="minutes")
        await self._assign()

    async def aclose(self) -> None:
        for browser in (self._teacher, *(each.browser for each in self._pupils)):
            await browser.aclose()

    async def _assign(self) -> None:
        deck = ("Words.csv", "".join(f"word {n},meaning {n}\n" for n in range(self._cards)).encode())
        known = f"?course={self._course.rpartition('/')[2]}" if self._course else ""
        sent = await submit(self._teacher, f"{self._group}/upload{known}", deck)
        self._course = re.findall(r"/classes/[\w-]+/courses/[\w-]+", sent.headers.get("location", sent.text))[0]
        await submit(self._teacher, self._course, action="assign", entered_only="on")

    async def _update(self) -> None:
        self._cards += 1
        await insist(self._assign)
        self._updates += 1

    @asynccontextmanager
    async def working(self) -> AsyncIterator[None]:
        """Until the block ends. Then each finishes what they have in hand."""
        going = True

        async def repeat(work: Callable[[], Awaitable[None]]) -> None:
            while going:
                await work()

        async with asyncio.TaskGroup() as group:
            for work in (self._update, *(each.answer for each in self._pupils)):
                group.create_task(repeat(work))
            yield
            going = False

    async def advances(self) -> None:
        """Until an update has reached the pupils, as it takes longer than the time between two kills."""
        goal = self._updates + 1
        async with asyncio.timeout(90):
            while self._updates < goal:
                await asyncio.sleep(0.01)

    async def reckoning(self) -> Json:
        """By the teacher's gradebook, and by each pupil's own page."""
        gradebook = (await self._teacher.get(f"{self._course}/gradebook.csv")).raise_for_status().text
        counted = {row["name"]: int(row["answers"]) for row in csv.DictReader(gradebook.lstrip("\ufeff").splitlines())}
        homes = [(await each.browser.get("/")).text for each in self._pupils]
        return {
            "acknowledged": sum(each.acknowledged for each in self._pupils),
            "lost": sum(max(0, each.acknowledged - counted[each.name]) for each in self._pupils),
            "doubled": sum(max(0, counted[each.name] - each.acknowledged) for each in self._pupils),
            "updates": self._updates,
            "out_of_date": sum(f"of {self._cards:,}" not in home for home in homes),
        }
