"""The progress page. It is built from a replay of the journal, a slice at a time, and never enters the actor."""

import asyncio
import textwrap
from collections import defaultdict
from typing import Any

from msgspec.structs import asdict
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tutor_actors.engine import Engine
from tutor_actors.history import BESIDE_CALLS, replay
from tutor_actors.model.calendar import iso_day, iso_time, learner_day
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.learner import Learner
from tutor_actors.storage.accounts import new_id
from tutor_actors.teaching.context import Context, context_at
from tutor_actors.teaching.reflection import metacognition, sessions
from tutor_actors.teaching.reports import edits, outlook, reviews, standing, troubles
from tutor_actors.web.graph_map import lay_out
from tutor_actors.web.pages import Pages
from tutor_actors.web.sessions import Sessions

TOPICS_A_PAGE = 10
FORECAST_DAYS = 30
STATES = ("stuck", "due", "learning", "new", "mastered", "locked")

Values = dict[str, Any]
Series = dict[int, int]  # day: concepts mastered at its end


async def _history(engine: Engine, learner: Learner) -> dict[str, Series]:
    series: dict[str, Series] = defaultdict(dict)

    def close(day: int) -> None:
        for enrolment in learner.enrolments.values():
            series[enrolment.id][day] = sum([progress.mastered for progress in enrolment.progress.values()])

    current = 0
    async for event in replay(engine.library, learner, rest_seconds=BESIDE_CALLS):
        if (day := learner_day(event.at, learner.profile.timezone)) > current:
            close(current)
            current = day
    close(current)
    close(max(current, learner_day(engine.clock.now(), learner.profile.timezone)))
    return series


def _mastery_chart(series: Series) -> Values:
    """Steps, with both axes from 0 to 100."""
    first, last, most = min(series), max(series), max(series.values())
    days = last - first + 1
    steps = "".join(
        f"H{100 * (day - first) / days:.1f}V{100 - 100 * n / max(most, 1):.1f}" for day, n in series.items()
    )
    return {"path": f"M0 100{steps}H100", "first": iso_day(first), "last": iso_day(last), "most": most}


def _concept(each: standing.Standing, *, labelled: bool) -> Values:
    return {
        "id": each.concept.id,
        "name": each.concept.name,
        "lines": textwrap.wrap(each.concept.name, 15, max_lines=2, placeholder="…") if labelled else (),
        "state": each.state,
        "basis": standing.basis(each.progress),
    }


async def _topic(ctx: Context, enrolment: Enrolment, series: Series) -> Values:
    graph = enrolment.course.graph()
    layout = await asyncio.to_thread(lay_out, tuple(graph.items())) if graph else None
    labelled = bool(layout and layout.labelled)
    concepts = [_concept(each, labelled=labelled) for each in standing.of_concepts(ctx, enrolment)]
    return {
        "name": enrolment.name,
        "goal": enrolment.goal.text,
        "mastered": standing.overview(ctx, enrolment).mastered,
        "exam": (exam := outlook.for_exam(ctx, enrolment)) and asdict(exam) | {"date": iso_day(exam.day)},
        "concepts": concepts,
        "groups": [(state, [each for each in concepts if each["state"] == state]) for state in STATES],
        "layout": layout,
        "chart": _mastery_chart(series),
        "misconceptions": list(troubles.active(ctx, enrolment)),
        "edits": [{"at": iso_time(edit.at), "report": edit.sentence} for edit in edits.reported(enrolment)],
        "undone_failures": enrolment.changes.undone_failures,
        "overruled_marks": enrolment.changes.overruled_marks,
        "overrulings": edits.overrulings(enrolment),
    }


def _calibration(ctx: Context) -> Values:
    return {
        "deltas": [delta for *_, delta in ctx.learner.calibrations],
        "verdict": metacognition.calibration(ctx),
        "points": abs(metacognition.bias(ctx.learner)) * 4,
    }


class ProgressPages:
    def __init__(self, engine: Engine, sessions: Sessions, pages: Pages) -> None:
        self._engine, self._sessions, self._pages = engine, sessions, pages
        self._building = asyncio.Semaphore(2)  # however many readers, calls wait behind at most two slices

    def routes(self) -> list[Route]:
        return [Route("/", self.show)]

    async def show(self, request: Request) -> Response:
        account, engine = await self._sessions.account(request), self._engine
        asked = request.query_params.get("page", "")
        page = int(asked) if asked.isdecimal() and len(asked) < 4 else 0
        async with self._building:
            learner = Learner(account.id, account.created_at)
            history = await _history(engine, learner)
            ctx = context_at(engine.clock.now(), learner, engine.rules, new_id)
            active, first = [each for each in learner.last_used_first() if not each.archived], page * TOPICS_A_PAGE
            due = []
            for enrolment in active:
                await asyncio.sleep(0)
                due += [(each.retention, each.concept, enrolment.name) for each in reviews.due(ctx, [enrolment])]
            return await self._pages.render_in_slices(
                request,
                "progress.html",
                learner.profile.language,
                account=account,
                topics=[await _topic(ctx, each, history[each.id]) for each in active[first : first + TOPICS_A_PAGE]],
                next_page=page + 1 if len(active) > first + TOPICS_A_PAGE else None,
                due=sorted(due),
                forecast=[(iso_day(day), count) for day, count in reviews.forecast(ctx, days=FORECAST_DAYS).items()],
                calibration=_calibration(ctx),
                streak=sessions.streak_days(ctx),
                webhook_died=learner.outbox.webhook_died_at is not None,
                url=f"{engine.settings.origin}/mcp",
            )
