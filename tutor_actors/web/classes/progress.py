"""How a class is doing: at a glance, as a grid, on one concept and as a gradebook. Disputes are settled here too."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tutor_actors.actors.library import gently
from tutor_actors.classes import coursework, gradebook, overview, register
from tutor_actors.classes.problems import ClassProblem
from tutor_actors.messages import Problem
from tutor_actors.web.classes.teacher_access import TeacherAccess
from tutor_actors.web.paging import Pager, whole_number

PUPILS_A_PAGE, CONCEPTS_A_PAGE = 50, 20


class ProgressPages:
    def __init__(self, access: TeacherAccess) -> None:
        self._enter = access.enter

    def routes(self) -> list[Route]:
        return [
            Route("/classes/{group}", self.overview),
            Route("/classes/{group}/courses/{course}/grid", self.grid),
            Route("/classes/{group}/courses/{course}/concepts/{concept}", self.concept),
            Route("/classes/{group}/courses/{course}/gradebook.csv", self.gradebook),
            Route("/classes/{group}/courses/{course}/disputes", self.settle, methods=["POST"]),
        ]

    async def overview(self, request: Request) -> Response:
        visit = await self._enter(request)
        school, group = visit.school, visit.group.id
        registers = await register.read(school, group)
        return await visit.render(
            "overview",
            has_members=bool(await school.classes.members(group)),
            drafts=[each for each in await school.courses.of_class(group) if each.draft_version],
            needs=overview.needs(registers),
            disputes=await overview.disputes(registers),
            summaries=[await overview.summary(each) for each in registers],
        )

    async def grid(self, request: Request) -> Response:
        visit = await self._enter(request)
        found, query = await visit.register(request.path_params["course"]), request.query_params
        rows = Pager(request, len(found.pupils), PUPILS_A_PAGE, columns=query.get("columns", ""))
        columns = Pager(request, len(found.content.concepts), CONCEPTS_A_PAGE, key="columns", page=str(rows.page))
        concepts, tallies = list(found.content.concepts.values()), await overview.difficulties(found)
        concepts = concepts[columns.start : columns.stop]
        return await visit.render(
            "grid",
            register=found,
            rows=rows,
            columns=columns,
            difficulties=[tallies[each.id] for each in concepts],
            cells=((each, overview.cells(each, concepts)) for each in found.pupils[rows.start : rows.stop]),
        )

    async def concept(self, request: Request) -> Response:
        visit = await self._enter(request)
        found = await visit.register(request.path_params["course"])
        if not (concept := found.content.concepts.get(whole_number(request.path_params["concept"]) or 0)):
            raise Problem("no_concept", status=404)
        wrong = await register.wrong_answers(visit.school, found, concept.id)
        return await visit.render(
            "concept",
            register=found,
            difficulty=(await overview.difficulties(found))[concept.id],
            answers=overview.common_answers(wrong),
            beliefs=overview.common_beliefs(wrong),
            cells=await gently((each, *overview.cells(each, [concept])) for each in found.pupils),
        )

    async def gradebook(self, request: Request) -> Response:
        visit = await self._enter(request)
        lines = await gently(gradebook.lines(await visit.register(request.path_params["course"])))
        return Response(
            "".join(lines), 200, {"Content-Disposition": 'attachment; filename="gradebook.csv"'}, "text/csv"
        )

    async def settle(self, request: Request) -> Response:
        visit = await self._enter(request)
        form, found = await visit.form(), await visit.register(request.path_params["course"])
        cases = (
            each for each in await overview.disputes([found]) for _, one in each.raised if one.drill_id == form["drill"]
        )
        if not (case := next(cases, None)):
            raise ClassProblem("settled", status=409)
        if form["action"] == "withdraw":
            await coursework.withdraw_question(visit.school, found.course, case.raised[0][1])
        elif form["action"] == "uphold":
            await coursework.uphold_key(visit.school, found.course, case.raised)
        else:
            raise Problem("expired")
        return visit.redirect("", "settled")
