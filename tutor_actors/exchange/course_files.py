"""Course files, and what is wrong with one, in words for the person who wrote it."""

from pathlib import Path

from pydantic import AliasChoices, Field

from tutor_actors.actions.courses import NewCourse
from tutor_actors.errors import Refusal
from tutor_actors.exchange.json_files import read_json
from tutor_actors.inputs.parsing import parse
from tutor_actors.inputs.shapes import CourseFields, Short
from tutor_actors.limits import MAX_BODY_BYTES
from tutor_actors.teaching.names import quoted
from tutor_actors.teaching.refusals import Code, Refused

_TEXTS: dict[Code, str] = {
    "invalid": "{problems}",
    "too_many_keys": "It has too many keys: at most {limit} in a map of concepts, and only the known ones elsewhere.",
    "unknown_concept": '{field}: unknown concept "{name}".',
    "ambiguous_concept": '{field}: "{name}" could be {matches}. Write one of them exactly.',
    "too_many_courses": "The learner already has {limit} topics, which is the limit.",
    "too_many_concepts": "A topic has at most {limit} concepts. Split it into several.",
    "too_many_prerequisites": '"{name}" has {count} prerequisites, and the limit is {limit}. Keep its direct ones.',
    "concept_repeated": 'The concept "{name}" is listed twice.',
    "cycle": "The prerequisites form a cycle, each requiring the next: {path}. Drop one of them.",
}


class _CourseFile(CourseFields):
    ignored_id: Short = Field("", validation_alias=AliasChoices("domain_id", "topic_id"))


def explain(refused: Refused) -> str:
    """For any refusal that making a course can give."""
    facts = refused.facts
    lists = {"matches": quoted(facts.get("matches", ())), "path": " -> ".join(facts.get("path", ()))}
    hint = f" Nearest: {quoted(facts['nearest'])}." if facts.get("nearest") else ""
    return _TEXTS[refused.code].format_map(facts | lists) + hint


def read_course(path: Path, *, name: str | None, guided: bool) -> NewCourse:
    """Its name is `name`, or else the one in the file, or else the file's own."""
    if path.stat().st_size > MAX_BODY_BYTES:
        raise Refusal(f"{path} is over the limit of 2 MiB.")
    fields = read_json(path)
    if not isinstance(fields, dict):
        raise Refusal(f'{path} should hold {{"concepts": [names], "prerequisites": {{name: [names]}}}}.')
    try:
        return parse(_CourseFile, {"name": path.stem, **fields} | ({"name": name} if name else {})).course(
            guided=guided
        )
    except Refused as refused:
        raise Refusal(f"{path}: {explain(refused)} Nothing was changed.") from refused
