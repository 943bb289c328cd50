"""JSON files that people bring."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from tutor_actors.errors import Refusal


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise ValueError(f'"{Counter(key for key, _ in pairs).most_common(1)[0][0]}" is given twice')
    return found


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes(), object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        rest = error.doc[error.pos :].partition("\n")[0][:30]
        if not rest or error.msg.startswith("Unterminated"):
            raise Refusal(f"{path} is empty or cut short. Nothing was changed.") from error
        raise Refusal(
            f"{path} is not JSON at line {error.lineno}, before {rest!r}. JSON has no comments, no ``` fences and no "
            "comma after a last item. Nothing was changed."
        ) from error
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{path} cannot be read as JSON in UTF-8: {error}. Nothing was changed.") from error
