"""Who is in a class: its roster, its link, its name, and its end."""

import base64
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from starlette.datastructures import UploadFile
from starlette.responses import Response

from tutor_actors.classes import enrolling, register, roster
from tutor_actors.classes.enrolling import Enrolled
from tutor_actors.classes.problems import ClassProblem, display_name
from tutor_actors.exchange.exporting import BOM, csv_line
from tutor_actors.messages import Problem
from tutor_actors.storage.classes import new_code
from tutor_actors.web.classes.teacher_access import Page, Visit

_ROSTER_FORM_BYTES = 2 * roster.MAX_BYTES + 8_000


async def show_sign_ins(visit: Visit, done: Sequence[Enrolled]) -> Response:
    """The passwords are stored only as hashes, so their file is a part of this page."""
    made = [each for each in done if each.password]
    rows = [("name", "login", "password"), *((each.name, each.login, each.password) for each in made)]
    return await visit.render(
        "sign_ins",
        made=made,
        others=[each for each in done if not each.password],
        origin=visit.school.engine.settings.origin,
        download=base64.b64encode((BOM + "".join(map(csv_line, rows))).encode()).decode(),
    )


async def show(visit: Visit, **values: Any) -> Response:
    members = register.by_name(await visit.school.classes.members(visit.group.id))
    origin = visit.school.engine.settings.origin
    return await visit.render("pupils", members=members, origin=origin, **{"faults": ()} | values)


async def enrol(visit: Visit) -> Response:
    visit.request.scope["max_body_bytes"] = _ROSTER_FORM_BYTES
    async with visit.request.form(max_files=1, max_fields=5) as posted:
        form = defaultdict(str, {name: value for name, value in posted.items() if isinstance(value, str)})
        visit.pages.check(visit.request, form["csrf"], visit.teacher)
        saved = await file.read() if isinstance(file := posted.get("file"), UploadFile) else b""
    try:
        if saved and form["roster"].strip():
            raise ClassProblem("both", field="file")
        form["roster"] = roster.decoded(saved) if saved else form["roster"]
        return await show_sign_ins(visit, await enrolling.enrol(visit.school, visit.group, roster.read(form["roster"])))
    except ClassProblem as problem:
        return await show(visit, problems=[problem], typed=form)
    except roster.FaultyRoster as faulty:  # a file's text is shown too, so that it can be mended in place
        language = visit.pages.wording(visit.request).language
        return await show(visit, faults=[each.text(language) for each in faulty.faults], typed=form, status=400)


async def settings(visit: Visit) -> Response:
    group, classes = visit.group, visit.school.classes
    if visit.request.method != "POST":
        return await visit.render("settings", typed={"name": group.name})
    form = await visit.form()
    try:
        if form["action"] == "rename":
            await classes.change(group._replace(name=display_name(form["name"], "name")))
            return visit.redirect("/settings", "saved")
        if form["action"] in ("new_code", "close"):
            await classes.change(group._replace(code=new_code() if form["action"] == "new_code" else None))
            return visit.redirect("/pupils", "saved")
        if form["action"] != "disband" or not form["sure"]:
            raise Problem("not_sure", field="sure")
    except Problem as problem:
        return await visit.render("settings", problems=[problem], typed={"name": group.name, **form})
    await visit.school.disband(group.id)
    return visit.pages.redirect("/classes", "disbanded")


PAGES: list[Page] = [("/pupils", show, ["GET"]), ("/pupils", enrol, ["POST"]), ("/settings", settings, ["GET", "POST"])]
