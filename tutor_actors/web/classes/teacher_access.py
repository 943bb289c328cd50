"""The one way into a teacher's pages. To anyone else, a class and all that is in it do not exist."""

from typing import Any

from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response

from tutor_actors.classes import register
from tutor_actors.classes.problems import ClassProblem
from tutor_actors.classes.register import Register
from tutor_actors.classes.school import School
from tutor_actors.storage.accounts import Account
from tutor_actors.storage.class_courses import ClassCourse
from tutor_actors.storage.classes import Class, Member
from tutor_actors.web.pages import Form, Pages
from tutor_actors.web.sessions import Sessions


class Visit(Struct, frozen=True):
    """A teacher's request about one of their own classes."""

    request: Request
    teacher: Account
    group: Class
    today: int
    school: School
    pages: Pages

    @property
    def address(self) -> str:
        return f"/classes/{self.group.id}"

    async def form(self) -> Form:
        return await self.pages.form(self.request, self.teacher)

    async def course(self, key: str) -> ClassCourse:
        for each in await self.school.courses.of_class(self.group.id):
            if each.id == key:
                return each
        raise ClassProblem("no_course", status=404)

    async def register(self, course: str) -> Register:
        for each in await register.read(self.school, self.group.id, course=course) if course else ():
            return each
        raise ClassProblem("no_course", status=404)

    async def member(self, key: str) -> Member:
        for each in await self.school.classes.members(self.group.id):
            if each.id == key:
                return each
        raise ClassProblem("no_member", status=404)

    async def render(self, template: str, **values: Any) -> Response:
        values |= {"group": self.group, "here": self.address}
        return await self.pages.render_long(self.request, f"classes/{template}.html", **values)

    def redirect(self, within: str, notice: str) -> Response:
        return self.pages.redirect(self.address + within, notice)


class TeacherAccess:
    def __init__(self, school: School, sessions: Sessions, pages: Pages) -> None:
        self._school, self._sessions, self._pages = school, sessions, pages

    async def enter(self, request: Request) -> Visit:
        teacher, today = await self._sessions.account(request), await self._sessions.ask(request, lambda ctx: ctx.day)
        for group in await self._school.classes.taught_by(teacher.id):
            if group.id == request.path_params["group"]:
                return Visit(request, teacher, group, today, self._school, self._pages)
        raise ClassProblem("no_class", status=404)
