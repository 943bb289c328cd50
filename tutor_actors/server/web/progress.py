"""The progress page. It is built from a replay of the journal, a slice at a time, and never enters the actor."""

import asyncio
import textwrap
from collections import Counter, defaultdict

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tutor_actors.model.calendar import iso_day, learner_day
from tutor_actors.model.domain import Domain
from tutor_actors.model.learner import Learner
from tutor_actors.pedagogy import metacognition, misconceptions, sessions, standing
from tutor_actors.pedagogy.frontier import Frontier, Node, frontier
from tutor_actors.pedagogy.turn import Json, Turn
from tutor_actors.server.engine import Engine
from tutor_actors.server.history import BESIDE_CALLS, replay
from tutor_actors.server.web.graph_map import lay_out
from tutor_actors.server.web.pages import Pages
from tutor_actors.server.web.sessions import Sessions
from tutor_actors.storage.accounts import new_id

TOPICS_A_PAGE = 10
FORECAST_DAYS = 30
STATES = ("available", "fading", "mastered", "locked")

Series = dict[int, int]  # day: concepts mastered at its end


async def _history(engine: Engine, learner: Learner) -> dict[str, Series]:
    series: dict[str, Series] = defaultdict(dict)

    def close(day: int) -> None:
        for domain in learner.domains.values():
            series[domain.id][day] = sum([concept.progress.mastered for concept in domain.concepts.values()])

    current = 0
    async for event in replay(engine.supervisor.journal, learner, rest_seconds=BESIDE_CALLS):
        if (day := learner_day(event.at, learner.profile.timezone)) > current:
            close(current)
            current = day
    close(current)
    close(max(current, learner_day(engine.clock.now(), learner.profile.timezone)))
    return series


def _mastery_chart(series: Series) -> Json:
    """Steps, with both axes from 0 to 100."""
    first, last, most = min(series), max(series), max(series.values())
    days = last - first + 1
    steps = "".join(
        f"H{100 * (day - first) / days:.1f}V{100 - 100 * n / max(most, 1):.1f}" for day, n in series.items()
    )
    return {"path": f"M0 100{steps}H100", "first": iso_day(first), "last": iso_day(last), "most": most}


def _forecast(turn: Turn, views: list[Frontier]) -> list[tuple[str, int]]:
    timezone = turn.learner.profile.timezone
    counts = Counter(learner_day(node.due, timezone) for view in views for node in view.scheduled)
    counts[turn.day] += sum(len(view.due) for view in views)
    return [(iso_day(day), counts[day]) for day in range(turn.day, turn.day + FORECAST_DAYS)]


def _concept(node: Node, *, labelled: bool) -> Json:
    return {
        "id": node.concept.id,
        "name": node.name,
        "lines": textwrap.wrap(node.name, 15, max_lines=2, placeholder="…") if labelled else (),
        "state": standing.state(node),
        "basis": standing.basis(node.concept.progress),
    }


async def _topic(domain: Domain, view: Frontier, series: Series) -> Json:
    layout = await asyncio.to_thread(lay_out, tuple(domain.graph().items())) if domain.concepts else None
    concepts = [_concept(node, labelled=bool(layout and layout.labelled)) for node in view.nodes.values()]
    return {
        "name": domain.name,
        "goal": domain.goal,
        "mastered": view.mastered,
        "concepts": concepts,
        "groups": [(state, [each for each in concepts if each["state"] == state]) for state in STATES],
        "layout": layout,
        "chart": _mastery_chart(series),
        "misconceptions": [
            misconceptions.describe(node.concept, known)
            for node in view.misconceived.values()
            for known in misconceptions.active(node.concept)
        ],
        **standing.on_trust(domain),
    }


def _calibration(learner: Learner) -> Json:
    bias = metacognition.bias(learner)
    verdict = "sound" if abs(bias) <= metacognition.BIAS_DRIFT / 2 else "over" if bias > 0 else "under"
    return {"deltas": [delta for *_, delta in learner.calibrations], "verdict": verdict, "points": abs(bias) * 4}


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
            history, now = await _history(engine, learner), engine.clock.now()
            turn = Turn(learner, now, learner_day(now, learner.profile.timezone), engine.rules, new_id)
            domains = [domain for domain in reversed(learner.domains.values()) if not domain.archived]
            views = []
            for domain in domains:
                await asyncio.sleep(0)
                views.append(frontier(turn, domain))
            pairs, first = list(zip(domains, views, strict=True)), page * TOPICS_A_PAGE
            due = sorted((node.retention, node.name, domain.name) for domain, view in pairs for node in view.due)
            return await self._pages.render_in_slices(
                request, "progress.html", learner.profile.language, account=account,
                topics=[await _topic(d, view, history[d.id]) for d, view in pairs[first : first + TOPICS_A_PAGE]],
                next_page=page + 1 if len(domains) > first + TOPICS_A_PAGE else None, due=due,
                forecast=_forecast(turn, views), calibration=_calibration(learner), streak=sessions.streak_days(turn),
                webhook_died=learner.mail.webhook_died_at is not None, url=f"{engine.settings.origin}/mcp",
            )  # fmt: skip
