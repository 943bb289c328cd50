"""The tools, with their arguments and the keys of their results."""

from collections import defaultdict
from functools import partial
from unittest import mock

from tests.releases.player import DEFAULTS, MAPS, Player
from tests.support.clock import FakeClock
from tutor_actors import Refusal, open_runtime
from tutor_actors.teaching.rules import Rules

NO_VALUE = [[None]]  # no argument accepts it, so a probe changes nothing


async def _is_known(tutor, tool, *names):
    try:
        await tutor.call("ana@example.org", tool, dict.fromkeys(names, NO_VALUE))
    except Refusal as refusal:
        return "Unknown argument" not in str(refusal)
    raise AssertionError(f"{tool} took nonsense for {names}")


async def _aliases(tutor, tool, listed, candidates):
    """No listing shows them. An alias is a name that is known alone, and unknown beside the one it stands for."""
    found = {}
    for name in sorted(candidates - set(listed)):
        if await _is_known(tutor, tool, name):
            found[name] = [other for other in listed if not await _is_known(tutor, tool, name, other)]
    return found


def _shape(schema):
    shape = {
        key: schema[key] for key in ("type", "enum", "minimum", "maximum", "minItems", "maxItems") if key in schema
    }
    shape |= {key: _shape(schema[key]) for key in ("items", "additionalProperties") if key in schema}
    if schema["type"] == "object":
        shape["required"] = schema.get("required", [])
        shape["properties"] = {name: _shape(value) for name, value in schema["properties"].items()}
    return shape


async def tools(scratch):
    async with open_runtime(scratch / "tools.db", clock=FakeClock(), **DEFAULTS) as tutor:
        schemas = {tool["name"]: tool["inputSchema"] for tool in tutor.list_tools()}
        names = {"domain_id", "topic_id", "concept", "goal"}.union(*(each["properties"] for each in schemas.values()))
        return {
            tool: {"arguments": _shape(schema), "aliases": await _aliases(tutor, tool, schema["properties"], names)}
            for tool, schema in schemas.items()
        }


async def toolsets(scratch):
    found = {}
    for toolset in ("all", "classic", "guided"):
        async with open_runtime(scratch / "tools.db", clock=FakeClock(), **DEFAULTS | {"toolset": toolset}) as tutor:
            found[toolset] = [tool["name"] for tool in tutor.list_tools()]
    return found


def paths(value, path=""):
    if isinstance(value, list):
        for item in value:
            yield from paths(item, f"{path}[]")
    elif isinstance(value, dict) and path.rpartition(".")[2] not in MAPS:
        for key, item in value.items():
            yield (inner := f"{path}.{key}".removeprefix("."))
            yield from paths(item, inner)


async def result_keys(scratch, steps):
    """No schema declares them, so they are those that a recorded run's calls bring out."""
    found = defaultdict(set)
    with mock.patch("tutor_actors.engine.Rules", partial(Rules, max_reviews_a_day=5)):  # so that the run reaches it
        async with Player(scratch / "results.db") as player:
            for step in steps:
                if "result" in (outcome := await player.play(step)):
                    found[step["tool"]].update(paths(outcome["result"]))
    return {tool: sorted(keys) for tool, keys in sorted(found.items())}
