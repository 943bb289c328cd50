"""The sections of `surface.json`, and what counts as a loss from one."""

from tests.releases.files import read_steps
from tests.releases.surface import programs, python, served, tools

_SURVEYS = {
    survey.__name__: survey
    for survey in (
        *(tools.tools, tools.toolsets, served.prompts, served.routes, served.metrics),
        *(programs.commands, programs.settings, programs.benchmarks, python.python),
    )
}
SECTIONS = [*_SURVEYS, "result_keys"]
_LOWER, _UPPER = ("minimum", "minItems"), ("maximum", "maxItems")


async def survey(section, release, scratch):
    """What the present code offers."""
    if section == "result_keys":
        return await tools.result_keys(scratch, read_steps(release / "run.jsonl.gz"))
    return await _SURVEYS[section](scratch)


def losses(then, now, path):
    """Anything may be added but a requirement, and a bound may only be loosened."""
    key = path.rpartition(" > ")[2]
    if isinstance(then, dict) and isinstance(now, dict):
        for name, value in then.items():
            if name in now:
                yield from losses(value, now[name], f"{path} > {name}")
            elif name not in _LOWER + _UPPER:
                yield f"{path}: {name} is gone"
    elif key == "required" and isinstance(then, list):
        yield from (f"{path}: {name} is new" for name in now if name not in then)
    elif isinstance(then, list) and isinstance(now, list):
        yield from (f"{path}: {name} is gone" for name in then if name not in now)
    elif now > then if key in _LOWER else now < then if key in _UPPER else now != then:
        yield f"{path}: was {then!r}, and is {now!r}"
