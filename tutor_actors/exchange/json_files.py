"""JSON that people bring, and the lines on which its parts stand."""

import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn

from tutor_actors.errors import Refusal

JsonPath = tuple[str | int, ...]

NOT_UTF8 = 'is not in UTF-8. Save it again with the encoding UTF-8 (in Excel, as "CSV UTF-8").'
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{},\n]|[^\s\[\]{},:"]+')


class BadJson(Exception):
    """`text` follows the file's name, or "It". Line 0 is the whole file."""

    def __init__(self, line: int, text: str) -> None:
        self.line, self.text = line, text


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
        raise BadJson(error.object.count(b"\n", 0, error.start) + 1, NOT_UTF8) from error


def parsed(text: str) -> Any:
    def not_a_number(word: str) -> NoReturn:
        line = next((line for _, line, token in parts(text) if token.startswith(word)), 0)
        raise BadJson(line, f"holds {word[:30]}, which is not a number that JSON allows.")

    def finite(word: str) -> float:
        return number if math.isfinite(number := float(word)) else not_a_number(word)

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) == len(pairs):
            return found
        seen: set[JsonPath] = set()
        for path, line, _ in parts(text):
            if path in seen:
                raise BadJson(line, f'has a key, "{str(path[-1])[:60]}", that is given twice.')
            seen.add(path)
        raise AssertionError

    try:
        return json.loads(text, object_pairs_hook=without_repeats, parse_constant=not_a_number, parse_float=finite)
    except json.JSONDecodeError as error:
        rest = error.doc[error.pos :].partition("\n")[0][:30]
        if not error.doc[error.pos :].strip() or error.msg.startswith("Unterminated"):
            raise BadJson(0, "is empty or cut short.") from error
        raise BadJson(
            error.lineno,
            f"is not JSON before {rest!r}. JSON has straight double quotes, no comments, no ``` fences and no comma "
            "after a last item.",
        ) from error
    except (ValueError, RecursionError) as error:
        raise BadJson(0, "is nested too deeply, or holds a number of thousands of digits.") from error


def read_json(path: Path) -> Any:
    try:
        return parsed(decoded(path.read_bytes()))
    except BadJson as bad:
        where = f"{path}, at line {bad.line}," if bad.line else path
        raise Refusal(f"{where} {bad.text} Nothing was changed.") from bad
