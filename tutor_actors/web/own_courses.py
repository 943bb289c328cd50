"""`/upload`: a learner brings a course or a deck of their own."""

import asyncio
from contextlib import AbstractAsyncContextManager
from functools import partial
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tutor_actors.actions.courses import installing
from tutor_actors.actions.courses.installing import Installed, Order
from tutor_actors.actors.library import REST_SECONDS, gently
from tutor_actors.exchange.courses.reading import FaultyFile, Notice
from tutor_actors.exchange.courses.words import explain
from tutor_actors.refusals import Refused
from tutor_actors.teaching.graph.syllabus import Syllabus
from tutor_actors.teaching.graph.versions import building
from tutor_actors.teaching.reports.standing import short_of_questions
from tutor_actors.web.pages import Form, Pages
from tutor_actors.web.sessions import Sessions
from tutor_actors.web.uploads import FIELD, Upload, UploadProblem, Uploads

LOGS_AT_ONCE = 100
_ABOUT_THE_NAME = ("name_in_use", "name_assigned")


class OwnCoursePages:
    def __init__(self, uploads: Uploads, sessions: Sessions, pages: Pages) -> None:
        self._uploads, self._sessions, self._pages = uploads, sessions, pages

    def routes(self) -> list[Route]:
        return [
            Route("/upload", self.show),
            Route("/upload", self.take, methods=["POST"]),
            Route("/upload/removals", self.answer, methods=["POST"]),
        ]

    def _form(self, request: Request, typed: Form, **values: Any) -> Response:
        return self._pages.render(request, "upload.html", **{"faulty": None} | values, typed=typed, limits=FIELD)

    async def show(self, request: Request) -> Response:
        await self._sessions.ask(request, lambda ctx: None)
        name = request.query_params.get("update", "")[:200]
        return self._form(request, {"history": "on", "name": name, "replace": "on" if name else ""})

    async def _install(self, request: Request, syllabus: Syllabus, form: Form, answer: Form) -> Installed:
        keep = answer["removed"] != "remove" if answer else None
        order = Order(
            owner="learner", guided=True, update=bool(form["replace"]), keep=keep, seen=answer.get("seen", "")
        )
        ask = partial(self._sessions.ask, request)
        try:
            basis = await ask(partial(installing.basis, name=syllabus.name, order=order))
            built = (await gently(building(basis, syllabus, keep=bool(keep))))[-1]
            done: Installed = await ask(partial(installing.install, syllabus=syllabus, order=order, built=built))
        except Refused as refused:
            if refused.code == "too_many_courses":
                raise UploadProblem("too_many_courses", field="name", status=409, **refused.facts) from None
            raise FaultyFile([Notice(0, explain(refused, self._uploads.language(request)))], [], {}) from None
        if done.outcome in _ABOUT_THE_NAME:
            raise UploadProblem(done.outcome, field="name", status=409, name=done.enrolment.name)
        return done

    async def _bring_history(self, request: Request, done: Installed, syllabus: Syllabus) -> int:
        logged, count = [each for each in syllabus.entries if each.reviews], 0
        for at in range(0, len(logged), LOGS_AT_ONCE):
            bring = partial(installing.bring_history, installed=done, entries=logged[at : at + LOGS_AT_ONCE])
            count += await self._sessions.ask(request, bring)
            await asyncio.sleep(REST_SECONDS)
        return count

    async def take(self, request: Request) -> Response:
        return await self._take(request, self._uploads.receive(request, await self._sessions.account(request)), {})

    async def answer(self, request: Request) -> Response:
        """Whether to keep or to remove what the file lacks."""
        account = await self._sessions.account(request)
        answer = await self._pages.form(request, account)
        return await self._take(request, self._uploads.resume(account, answer["held"]), answer)

    async def _take(self, request: Request, receiving: AbstractAsyncContextManager[Upload], answer: Form) -> Response:
        await self._sessions.ask(request, lambda ctx: None)
        form: Form = {"history": "on", "replace": "on" if answer else ""}
        try:
            async with receiving as upload:
                form = upload.form
                reading = await upload.read(
                    self._uploads.language(request), self._uploads.engine, await self._sessions.account(request)
                )
                done = await self._install(request, reading.syllabus, form, answer)
                if done.outcome == "would_remove":
                    held = self._uploads.hold(await self._sessions.account(request), upload)
                    values = {"done": done, "held": held, "again": bool(answer), "reading": reading}
                    return await self._pages.render_long(request, "removals.html", **values)
                with_history = await self._bring_history(request, done, reading.syllabus)
        except UploadProblem as problem:
            return self._form(request, form, problems=[problem])
        except FaultyFile as faulty:
            return self._form(request, form, faulty=faulty, status=400)
        course = done.version.course
        count = {"concepts": len(course.concepts), "questions": sum(map(len, course.questions.values()))}
        short = await asyncio.to_thread(short_of_questions, course)
        return self._pages.render(
            request,
            "uploaded.html",
            short=short,
            course=done.enrolment,
            reading=reading,
            count=count,
            with_history=with_history,
        )
