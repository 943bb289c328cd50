"""Cloze deletions, such as `{{c1::Rome::city}}`. They can be nested, shared by cards, or masks on a picture."""

import html
import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

MAX_DEPTH = 10
OCCLUSION = "image-occlusion:"
_OPENER = r"\{\{c([0-9]{1,4}(?:,[0-9]{1,4})*+)::"
_PLAIN, _WITH_BRACES = re.compile(_OPENER + r"|\}\}"), re.compile(_OPENER + r"|\\[{}]|[{}]")
_PROPERTY = re.compile(r":(\w{1,20})=((?:[^:\\]|\\.)*+)")
_PROPERTY_NAMES = {"oi": "occludeInactive", "fs": "font-size"}


class Deletion(Struct):
    numbers: tuple[int, ...]
    parts: "list[str | Deletion]" = []
    hint: str = ""

    def close(self) -> None:
        last = self.parts[-1]
        if isinstance(last, str) and not last.startswith(OCCLUSION):
            self.parts[-1], _, self.hint = last.partition("::")


def _parsed(text: str, *, braces: bool) -> Deletion | None:
    """With `braces`, a deletion ends only once its own are closed, and the result is `None` if they do not pair."""
    nest, depths, done = [Deletion(())], [0], 0
    for part in (_WITH_BRACES if braces else _PLAIN).finditer(text):
        if part.start() < done:
            continue
        if part[1] and len(nest) <= MAX_DEPTH:
            nest[-1].parts.append(text[done : part.start()])
            nest.append(Deletion(tuple(map(int, part[1].split(",")))))
            depths.append(0)
            done = part.end()
        elif len(nest) == 1 or part[0][0] == "\\":
            continue
        elif part[0][0] == "{" or depths[-1]:
            depths[-1] += braces * (1 if part[0][0] == "{" else -1)
        elif text.startswith("}}", part.start()):
            nest[-1].parts.append(text[done : part.start()])
            (closed := nest.pop()).close()
            nest[-1].parts.append(closed)
            depths.pop()
            done = part.start() + 2
        else:
            return None
    if braces and len(nest) > 1:
        return None
    nest[0].parts += [*(part for unclosed in nest[1:] for part in unclosed.parts), text[done:]]
    return nest[0]


@lru_cache(maxsize=16)
def _tree(text: str) -> Deletion:
    """Anki ends a deletion at the first `}}`, which cuts a formula in two. That is followed only as a last resort."""
    return _parsed(text, braces=True) or _parsed(text, braces=False) or Deletion(())


def _all(within: Deletion) -> Iterator[Deletion]:
    for part in within.parts:
        if isinstance(part, Deletion):
            yield part
            yield from _all(part)


def _content(deletion: Deletion) -> str:
    return "".join(part if isinstance(part, str) else _content(part) for part in deletion.parts)


def numbers(text: str) -> list[int]:
    return sorted({number for each in _all(_tree(text)) for number in each.numbers} - {0})


def deleted(text: str, number: int) -> list[str]:
    return [_content(each) for each in _all(_tree(text)) if number in each.numbers]


def only(text: str, number: int, *, back: bool) -> str:
    asked = (each for each in _all(_tree(text)) if number in each.numbers)
    return ", ".join(_content(each) if back else each.hint or "..." for each in asked)


def _mask(shape: str) -> str:
    """Its kind and its place, as the attributes that Anki's templates expect."""
    kind, colon, rest = shape.removeprefix(OCCLUSION).partition(":")
    found = {_PROPERTY_NAMES.get(name, name): value for name, value in _PROPERTY.findall(colon + rest)}
    values = ((name, html.unescape(value.replace("\\:", ":"))) for name, value in ({"shape": kind} | found).items())
    return "".join(f' data-{name}="{html.escape(value)}"' for name, value in values)


def _written(part: str | Deletion, number: int, back: bool) -> str:
    if isinstance(part, str):
        return part
    is_asked, ordinal = number in part.numbers, f'data-ordinal="{",".join(map(str, part.numbers))}"'
    kind = "cloze" if is_asked or part.numbers == (0,) else "cloze-inactive"
    if isinstance(first := part.parts[0], str) and first.startswith(OCCLUSION):
        return f'<div class="{"cloze-highlight" if is_asked and back else kind}" {ordinal}{_mask(first)}></div>'
    if is_asked and not back:
        return f'<span class="cloze" {ordinal}>[{part.hint or "..."}]</span>'
    return f'<span class="{kind}" {ordinal}>{"".join(_written(each, number, back) for each in part.parts)}</span>'


def shown(text: str, number: int, *, back: bool) -> str:
    """Empty unless it has that deletion. Unlike Anki's, the front holds the answer in no attribute."""
    tree = _tree(text)
    if not any(number in each.numbers for each in _all(tree)):
        return ""
    return "".join(_written(each, number, back) for each in tree.parts)
