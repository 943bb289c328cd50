"""How a question is marked when its author gave only an answer."""

import re

from tutor_actors.content.markup import files_in, rich
from tutor_actors.exchange.courses.sheet import Json
from tutor_actors.marking.keys import is_long
from tutor_actors.model.records import Kind

_NUMBER = re.compile(r"[-−]?(?:0|[1-9]\d*)(?:\.\d+|/[1-9]\d*)?", re.ASCII)
_CODE = re.compile(r"`([^`]{1,500})`")
_STRESSES = ({"strong"}, {"em"}, {"strong", "em"})
_FORMULA = re.compile(r"\$([^$]+)\$")


def _unstressed(key: str) -> str:
    """Nobody types the stars of its emphasis."""
    return shown.striptags() if set(re.findall(r"<(\w+)", shown := rich(key))) in _STRESSES else key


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
    if code := _CODE.fullmatch(key):
        return fields | {"check": "code", "key": code[1]}
    if not is_long(key) and ("[html]" in key or files_in(key)):  # it can be shown, but not typed
        return fields | ({"check": "self"} if kind == "fact" else {"check": "rubric", "key": "", "rubric": [key]})
    if not is_long(key):
        fields = fields | {"key": _unstressed(key)} if "*" in key else fields
        return fields | {"check": "number" if kind == "skill" and _NUMBER.fullmatch(key) else "text"}
    return fields | {"check": "self" if kind == "fact" else "rubric"}
