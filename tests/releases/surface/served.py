"""What a running server offers: prompts, routes and metrics."""

from contextlib import asynccontextmanager

from prometheus_client.parser import text_string_to_metric_families

from tests.releases.surface.tools import paths
from tests.support.clock import FakeClock
from tests.support.web import bearer, running_site

DISCOVERY = [
    f"/.well-known/oauth-{document}{suffix}"
    for document in ("protected-resource", "authorization-server")
    for suffix in ("", "/mcp", "/mcp/")
]
# A server does not list its routes, so add each new one here.
PATHS = [
    *("/mcp", "/mcp/", "/health", "/metrics", "/register", "/authorize", "/token", "/revoke", *DISCOVERY),
    *("/", "/signin", "/create", "/signout", "/settings", "/export.json", "/export.csv", "/style.css"),
    *("/courses/c", "/courses/c/concepts/1", "/static/pages.js", "/upload"),
    *("/study", "/study/step", "/manifest.webmanifest"),
    *("/join", "/classes", "/classes/c", "/classes/c/pupils", "/classes/c/pupils/p", "/classes/c/settings"),
    *("/classes/c/upload", "/classes/c/courses/k", "/classes/c/courses/k/grid", "/classes/c/courses/k/disputes"),
    *("/classes/c/courses/k/concepts/1", "/classes/c/courses/k/gradebook.csv"),
]


@asynccontextmanager
async def _site(scratch):
    async with running_site(scratch / "site.db", FakeClock(), metrics=True, auth_rate_limit=0) as site:
        yield site, await site.token()


async def prompts(scratch):
    async with _site(scratch) as (site, token):

        async def ask(method, **params):
            body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            headers = bearer(token) | {"Accept": "application/json, text/event-stream"}
            return (await site.post("/mcp", json=body, headers=headers)).json()["result"]

        found = {}
        for prompt in (await ask("prompts/list"))["prompts"]:
            assert (await ask("prompts/get", name=prompt["name"]))["messages"]
            required = [argument["name"] for argument in prompt.get("arguments") or () if argument.get("required")]
            found[prompt["name"]] = {"required": required}
        return found


async def routes(scratch):
    """The status that each gives to an empty request from someone who has not signed in, and a document's keys."""
    found = {}
    async with _site(scratch) as (site, _):
        for path in PATHS:
            for method in ("GET", "POST"):
                response = await site.http.request(method, path)
                if response.status_code not in (404, 405):
                    route = found[f"{method} {path}"] = {"status": response.status_code}
                    if response.is_success and "json" in response.headers["content-type"]:
                        route["keys"] = sorted(paths(response.json()))
    return found


async def metrics(scratch):
    """Only our own: those of the process depend on the system."""
    async with _site(scratch) as (site, token):
        await site.call(token)
        families = text_string_to_metric_families((await site.get("/metrics")).text)
    return {
        sample.name: {"type": family.type, "labels": sorted(sample.labels)}
        for family in families
        for sample in family.samples
        if family.name.startswith("tutor_")
    }
