"""`/upload`: a learner brings a course or a deck of their own."""

import asyncio
from contextlib import AbstractAsyncContextManager
from functools import partial
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tutor_actors.actions import lookup, uploading
from tutor_actors.actors.library import REST_SECONDS, gently
from tutor_actors.exchange.courses.reading import FaultyFile, Notice
from tutor_actors.exchange.courses.words import explain
from tutor_actors.refusals import Refused
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.graph.syllabus import Syllabus
from tutor_actors.web.pages import Form, Pages
from tutor_actors.web.sessions import Sessions
from tutor_actors.web.uploads import FIELD, Upload, UploadProblem, Uploads

LOGS_AT_ONCE = 100
_ABOUT_THE_NAME = ("name_in_use", "name_assigned", "too_many_courses")


def _counts(enrolment_id: str, ctx: Context) -> dict[str, int]:
    course = lookup.require(ctx, enrolment_id, archived=True).course
    return {"concepts": len(course.concepts), "questions": sum(map(len, course.questions.values()))}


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
        return self._form(request, {"history": "on"})

    async def _install(self, request: Request, syllabus: Syllabus, *, replace: bool, answer: Form) -> str:
        basis = await self._sessions.ask(request, partial(uploading.basis, name=syllabus.name))
        keep = "seen" in answer and answer["removed"] != "remove"
        prepared = (await gently(uploading.preparing(syllabus, basis, keep=keep)))[-1]
        install = partial(uploading.install, prepared=prepared, replace=replace, seen=answer.get("seen", ""))
        return await self._sessions.ask(request, install)

    async def _bring_history(self, request: Request, course: str, syllabus: Syllabus) -> int:
        logged, count = [each for each in syllabus.entries if each.reviews], 0
        for at in range(0, len(logged), LOGS_AT_ONCE):
            bring = partial(uploading.bring_history, enrolment_id=course, entries=logged[at : at + LOGS_AT_ONCE])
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
        language = self._uploads.language(request)
        try:
            async with receiving as upload:
                form = upload.form
                reading = await upload.read(language)
                try:
                    course = await self._install(
                        request, reading.syllabus, replace=bool(form["replace"]), answer=answer
                    )
                except Refused as refused:
                    if refused.code in _ABOUT_THE_NAME:
                        raise UploadProblem(refused.code, field="name", status=409, **refused.facts) from None
                    if refused.code != "would_remove":
                        raise FaultyFile([Notice(0, explain(refused, language))], [], {}) from None
                    held = self._uploads.hold(await self._sessions.account(request), upload)
                    values = {"held": held, "again": bool(answer), "reading": reading, **refused.facts}
                    return await self._pages.render_long(request, "removals.html", **values)
                with_history = await self._bring_history(request, course, reading.syllabus)
                count = await self._sessions.ask(request, partial(_counts, course))
        except UploadProblem as problem:
            return self._form(request, form, problems=[problem])
        except FaultyFile as faulty:
            return self._form(request, form, faulty=faulty, status=400)
        return self._pages.render(
            request, "uploaded.html", course={"id": course}, reading=reading, count=count, with_history=with_history
        )
