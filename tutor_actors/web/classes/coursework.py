"""A class's course: uploading it, previewing it, assigning it and withdrawing it."""

import asyncio
from typing import Any

from starlette.responses import Response

from tutor_actors.classes import coursework, preview
from tutor_actors.classes.problems import ClassProblem
from tutor_actors.exchange.courses.reading import FaultyFile, Reading
from tutor_actors.messages import Problem
from tutor_actors.model.calendar import iso_day
from tutor_actors.storage.class_courses import ClassCourse
from tutor_actors.web.classes.teacher_access import Page, Visit
from tutor_actors.web.pages import Form
from tutor_actors.web.paging import Pager
from tutor_actors.web.uploads import FIELD, UploadProblem

CONCEPTS_A_PAGE = 50


async def _preview(visit: Visit, course: ClassCourse, reading: Reading | None = None, **values: Any) -> Response:
    before = await visit.school.content(course)
    content = await visit.school.content(course, draft=True) if course.draft_version else before
    shown = await asyncio.to_thread(preview.of, content, before)
    entered_only = course.entered_only if course.version else not shown.need_a_tutor
    typed = {"due": iso_day(course.due_day) if course.due_day else "", "entered_only": entered_only}
    return await visit.render(
        "course",
        course=course,
        content=content,
        preview=shown,
        reading=reading,
        pager=Pager(visit.request, len(shown.steps), CONCEPTS_A_PAGE),
        **{"typed": typed} | values,
    )


async def take_file(visit: Visit) -> Response:
    """With `?course=`, the file is that course's next version, whatever its name."""
    key = visit.request.query_params.get("course")
    old = await visit.course(key) if key else None
    form: Form = {}
    values: dict[str, Any] = {"faulty": None}
    if visit.request.method == "POST":
        try:
            async with visit.uploads.receive(visit.request, visit.teacher) as upload:
                form = upload.form
                reading = await upload.read(visit.uploads.language(visit.request), visit.school.engine, visit.teacher)
                course = await coursework.save_draft(visit.school, visit.group.id, reading.syllabus, old)
        except (UploadProblem, ClassProblem) as problem:
            values["problems"] = [problem]
        except FaultyFile as faulty:
            values = {"faulty": faulty, "status": 400}
        else:
            if reading.left_out or reading.remarks:
                return await _preview(visit, course, reading)
            return visit.redirect(f"/courses/{course.id}", "")
    return await visit.render("upload", old=old, typed=form, limits=FIELD, **values)


async def show(visit: Visit) -> Response:
    return await _preview(visit, await visit.course())


async def submit(visit: Visit) -> Response:
    course, form = await visit.course(), await visit.form()
    try:
        if form["action"] == "assign":
            if form["version"] != (course.draft_version or course.version):  # it is not what they previewed
                raise ClassProblem("changed", status=409)
            due_day = coursework.due_day(form["due"], today=visit.today, was=course.due_day)
            entered_only = int(bool(form["entered_only"]))
            await coursework.assign(visit.school, course._replace(due_day=due_day, entered_only=entered_only))
            return visit.redirect("", "assigned")
        if form["action"] == "discard":
            await coursework.discard_draft(visit.school, course)
            return visit.redirect("", "discarded")
        if form["action"] != "withdraw" or not form["sure"]:
            raise Problem("not_sure", field="sure")
    except Problem as problem:
        typed: dict[str, Any] = {"typed": form} if "due" in form else {}
        return await _preview(visit, course, problems=[problem], **typed)
    await coursework.withdraw(visit.school, course)
    return visit.redirect("", "withdrawn")


PAGES: list[Page] = [
    ("/upload", take_file, ["GET", "POST"]),
    ("/courses/{course}", show, ["GET"]),
    ("/courses/{course}", submit, ["POST"]),
]
