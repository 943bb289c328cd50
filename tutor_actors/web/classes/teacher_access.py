"""The one way into a teacher's pages. To anyone else, a class and all that is in it do not exist."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tutor_actors.auth.tokens import Tokens
from tutor_actors.classes import register
from tutor_actors.classes.problems import ClassProblem
from tutor_actors.classes.register import Register
from tutor_actors.classes.school import School
from tutor_actors.storage.accounts import Account
from tutor_actors.storage.class_courses import ClassCourse
from tutor_actors.storage.classes import Class, Member
from tutor_actors.web.pages import Form, Pages
from tutor_actors.web.sessions import Sessions
from tutor_actors.web.uploads import Uploads


class Visit(Struct, frozen=True):
    """A teacher's request about one of their own classes."""

    request: Request
    teacher: Account
    group: Class
    today: int
    school: School
    pages: Pages
    tokens: Tokens
    uploads: Uploads

    @property
    def address(self) -> str:
        return f"/classes/{self.group.id}"

    async def form(self) -> Form:
        return await self.pages.form(self.request, self.teacher)

    async def course(self, key: str | None = None) -> ClassCourse:
        """The one in the address, or else that of `key`."""
        for each in await self.school.courses.of_class(self.group.id):
            if each.id == self.request.path_params.get("course", key):
                return each
        raise ClassProblem("no_course", status=404)

    async def register(self) -> Register:
        for each in await register.read(self.school, self.group.id, course=self.request.path_params["course"]):
            return each
        raise ClassProblem("no_course", status=404)

    async def member(self) -> Member:
        for each in await self.school.classes.members(self.group.id):
            if each.id == self.request.path_params["learner"]:
                return each
        raise ClassProblem("no_member", status=404)

    async def render(self, template: str, **values: Any) -> Response:
        values |= {"group": self.group, "here": self.address}
        return await self.pages.render_long(self.request, f"classes/{template}.html", **values)

    def redirect(self, within: str, notice: str) -> Response:
        return self.pages.redirect(self.address + within, notice)


Show = Callable[[Visit], Awaitable[Response]]
Page = tuple[str, Show, list[str]]  # its address within the class's, what shows it, and its methods


def teacher_routes(
    served: list[Page], school: School, sessions: Sessions, pages: Pages, tokens: Tokens, uploads: Uploads
) -> list[Route]:
    async def enter(show: Show, request: Request) -> Response:
        teacher, today = await sessions.account(request), await sessions.ask(request, lambda ctx: ctx.day)
        for group in await school.classes.taught_by(teacher.id):
            if group.id == request.path_params["group"]:
                return await show(Visit(request, teacher, group, today, school, pages, tokens, uploads))
        raise ClassProblem("no_class", status=404)

    return [Route("/classes/{group}" + path, partial(enter, show), methods=methods) for path, show, methods in served]
