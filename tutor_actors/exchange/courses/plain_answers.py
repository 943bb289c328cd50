"""How a question is marked when its author gave only an answer."""

import re

from tutor_actors.exchange.courses.sheet import Json
from tutor_actors.marking.keys import is_long
from tutor_actors.model.records import Kind

_NUMBER = re.compile(r"[-−]?(?:0|[1-9]\d*)(?:\.\d+|/[1-9]\d*)?", re.ASCII)
_FORMULA = re.compile(r"\$([^$]+)\$")


def with_check(fields: Json, kind: Kind, *, foreign: bool = False) -> Json:
    """Dollar signs mean mathematics only in a file that was written for this program."""
    key = fields.get("key", "")
    if "check" in fields or not isinstance(key, str | int | float):
        return {"check": "text"} | fields
    key = str(key).strip()
    if fields.get("options") or fields.get("rubric"):
        return fields | {"check": "choice" if fields.get("options") else "rubric"}
    if not foreign and (formula := _FORMULA.fullmatch(key)):
        return fields | {"check": "math", "key": formula[1]}
    if fields.get("variables"):
        return fields | {"check": "math"}
    if not is_long(key):
        return fields | {"check": "number" if kind == "skill" and _NUMBER.fullmatch(key) else "text"}
    return fields | {"check": "self" if kind == "fact" else "rubric"}
