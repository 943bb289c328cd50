"""Tool arguments: their shared types, the schema that clients see, and errors that say how to fix a call."""

from contextlib import suppress
from difflib import get_close_matches
from typing import Annotated, Any, TypeVar

import orjson
from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from tutor_actors.errors import Refusal
from tutor_actors.pedagogy.turn import Json

NOT_BLANK = r"[^\s\x1c-\x1f]"
Name = Annotated[str, Field(max_length=200, pattern=NOT_BLANK)]
Short = Annotated[str, Field(max_length=200)]
Paragraph = Annotated[str, Field(max_length=2_000)]
Long = Annotated[str, Field(max_length=4_096)]
Share = Annotated[float, Field(ge=0, le=1)]
Offset = Annotated[int, Field(ge=0, le=10**9, description="A result's next_offset")]

_SHOWN_IN_SCHEMA = ("type", "description", "enum", "minimum", "maximum", "minItems", "maxItems", "required")
_ERRORS_SHOWN = 5
_NESTED = {dict, list}
MAX_FIELDS, MAX_ENTRIES = 50, 2_000


class Strict(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Arguments(Strict):
    domain_id: Short = Field("", validation_alias=AliasChoices("domain_id", "topic_id"))


class TopicArguments(Arguments):
    """The guided flow's word for a domain is a topic. Every tool takes either."""

    domain_id: Short = Field("", validation_alias=AliasChoices("topic_id", "domain_id"))


A = TypeVar("A", bound=Strict)


def schema_of(model: type[Strict]) -> Json:
    """Inlined and singly typed, which is all that some clients accept."""
    full = model.model_json_schema()

    def simplify(node: Json) -> Json:
        if "anyOf" in node:
            node = node["anyOf"][0] | node
        if "$ref" in node:
            node = full["$defs"][node["$ref"].rpartition("/")[2]] | node
        simple = {key: node[key] for key in _SHOWN_IN_SCHEMA if key in node}
        if node["type"] == "array":
            simple["items"] = simplify(node["items"])
        elif node["type"] == "object":
            simple["properties"] = {key: simplify(value) for key, value in node.get("properties", {}).items()}
            values = node.get("additionalProperties") or next(iter(node.get("patternProperties", {}).values()), None)
            if values:
                simple["additionalProperties"] = simplify(values)
        return simple

    full.pop("description", None)
    return simplify(full)


def _mend(value: Any, schema: Json) -> Any:
    """Undo what clients do to well-meant arguments: JSON inside strings, nulls for omissions, 3.0 for 3."""
    kind = schema.get("type", "string")
    if isinstance(value, str) and kind != "string":
        with suppress(orjson.JSONDecodeError):
            value = orjson.loads(value)
    if isinstance(value, str) and "enum" in schema:
        return next((word for word in schema["enum"] if word.lower() == value.strip().lower()), value)
    if isinstance(value, float) and kind == "integer" and value.is_integer():
        return int(value)
    if isinstance(value, list) and kind == "array" and len(value) <= schema.get("maxItems", len(value)):
        return [_mend(item, schema["items"]) for item in value]
    if isinstance(value, dict) and kind == "object":
        known, others = schema["properties"], schema.get("additionalProperties")
        return {
            key: _mend(item, known.get(key) or others or {})
            for key, item in value.items()
            if (item is not None and item != "")
            or key in schema.get("required", ())
            or not (key in known or (others and item is None))
        }
    return value


def _explain(error: ErrorDetails, schema: Json) -> str:
    path = [part for part in error["loc"] if part != "[key]"]
    where = ".".join(str(part)[:60] for part in path) or "arguments"
    parent = schema
    for part in path[:-1]:
        parent = parent.get("items") or parent["properties"].get(part) or parent.get("additionalProperties", parent)
    match error["type"]:
        case "extra_forbidden":
            known = list(parent["properties"])
            sent = str(path[-1])[:60].lower()
            close = [name for name in known if sent in name.split("_")] or get_close_matches(sent, known, 1, 0.5)
            guess = f' Did you mean "{close[0]}"?' if close else ""
            return f'Unknown argument "{where}".{guess} Known: {", ".join(known)}.'
        case "missing":
            return f"{where}: required."
        case "string_pattern_mismatch":
            return f"{where}: must not be empty."
        case "model_type" | "dict_type":
            keys = ", ".join(parent.get("items", {}).get("properties", ()))
            return f"{where}: should be an object{keys and f' with {keys}'}."
    return f"{where}: {error['msg'].removeprefix('Input ').removeprefix('Value error, ')}."


def _oversized(value: Any, depth: int = 3) -> bool:
    """pydantic reads a whole mapping, and explains every entry, before it looks at its length."""
    if type(value) is dict:
        limit = MAX_ENTRIES if depth == 2 else MAX_FIELDS
        return len(value) > limit or (depth > 1 and any(_oversized(item, depth - 1) for item in value.values()))
    return type(value) is list and depth > 1 and any(_oversized(item, depth - 1) for item in value[:MAX_ENTRIES])


def parse(model: type[A], schema: Json, arguments: Any) -> A:
    if (len(arguments) > MAX_FIELDS or not _NESTED.isdisjoint(map(type, arguments.values()))) and _oversized(arguments):
        raise Refusal(f"Too many keys: at most {MAX_ENTRIES} in a map of concepts, and only the known ones elsewhere.")
    validate = model.__pydantic_validator__.validate_python
    try:
        parsed: A = validate(arguments)
    except ValidationError:
        try:
            parsed = validate(_mend(arguments, schema))
        except ValidationError as error:
            found = error.errors(include_url=False, include_input=False, include_context=False)
            problems = " ".join(_explain(problem, schema) for problem in found[:_ERRORS_SHOWN])
            raise Refusal(f"{problems} Nothing was changed. Fix that and call again.") from None
    return parsed
