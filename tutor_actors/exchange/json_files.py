"""JSON that people bring, and the lines on which its parts stand."""

import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn

from tutor_actors.errors import Refusal
from tutor_actors.exchange.sentences import Sentence

JsonPath = tuple[str | int, ...]

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{},\n]|[^\s\[\]{},:"]+')


class BadJson(Exception):
    """Line 0 is the whole file."""

    def __init__(self, line: int, key: str, /, **values: object) -> None:
        self.line, self._key, self._values = line, key, values

    def about(self, subject: Sentence | str) -> Sentence:
        return Sentence(self._key, subject=subject, **self._values)


def parts(text: str) -> Iterator[tuple[JsonPath, int, str]]:
    """The path, line and first token of each value. A member of an object is on the line of its key."""
    path: list[Any] = []  # None stands for a key that is yet to come
    line = key_line = 1
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token == "\n":
            line += 1
        elif token in "]}":
            del path[-1:]
        elif token == ",":
            path[-1] = path[-1] + 1 if type(path[-1]) is int else None
        elif path and path[-1] is None:
            path[-1], key_line = json.loads(token), line
        else:
            yield tuple(path), key_line if path and type(path[-1]) is str else line, token
            if token in "[{":
                path.append(0 if token == "[" else None)


def decoded(data: bytes) -> str:
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise BadJson(error.object.count(b"\n", 0, error.start) + 1, "not_utf8") from error


def parsed(text: str) -> Any:
    def not_a_number(word: str) -> NoReturn:
        line = next((line for _, line, token in parts(text) if token.startswith(word)), 0)
        raise BadJson(line, "json_number", word=word[:30])

    def finite(word: str) -> float:
        return number if math.isfinite(number := float(word)) else not_a_number(word)

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) == len(pairs):
            return found
        seen: set[JsonPath] = set()
        for path, line, _ in parts(text):
            if path in seen:
                raise BadJson(line, "json_key_twice", key=str(path[-1])[:60])
            seen.add(path)
        raise AssertionError

    try:
        return json.loads(text, object_pairs_hook=without_repeats, parse_constant=not_a_number, parse_float=finite)
    except json.JSONDecodeError as error:
        rest = error.doc[error.pos :].partition("\n")[0][:30]
        if not error.doc[error.pos :].strip() or error.msg.startswith("Unterminated"):
            raise BadJson(0, "json_cut_short") from error
        raise BadJson(error.lineno, "json_syntax", rest=rest) from error
    except (ValueError, RecursionError) as error:
        raise BadJson(0, "json_too_deep") from error


def read_json(path: Path) -> Any:
    try:
        return parsed(decoded(path.read_bytes()))
    except BadJson as bad:
        where = f"{path}, at line {bad.line}," if bad.line else str(path)
        raise Refusal(f"{bad.about(where).text('en')} Nothing was changed.") from bad
