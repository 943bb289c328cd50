"""Reading Moodle's GIFT format."""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal

from msgspec import Struct

from tutor_actors.exchange.courses.html_text import seen
from tutor_actors.exchange.courses.sheet import Json, RawConcept, RawQuestion, Sheet, excerpt

MAX_QUESTION = 20_000  # characters, with all its markup
BLANK = "_____"
_CATEGORY = "$CATEGORY:"
_ESCAPE = re.compile(r"\\([\\~=#{}:n])")
_FORMAT = re.compile(r"\s*\[(html|moodle|plain|markdown)\]")
_WEIGHT = re.compile(r"\s*%(-?\d{1,3}(?:[.,]\d+)?)%")
_NUMBER = r"\s*([-+−]?(?:\d{1,30}(?:\.\d{1,30})?|\.\d{1,30})(?:[eE][-+]?\d{1,2})?)\s*"
_NUMERIC = re.compile(rf"{_NUMBER}(?:(:|\.\.){_NUMBER})?", re.ASCII)
_TRUTH = {"T": "True", "TRUE": "True", "F": "False", "FALSE": "False"}


class _Unusable(Exception):
    """Good GIFT that cannot be asked here."""


class _Malformed(Exception):
    pass


class _Answer(Struct):
    mark: str
    weight: float
    text: str
    feedback: str


def _masked(text: str) -> str:
    """As long as the text, with nothing in it that was escaped."""
    return _ESCAPE.sub("__", text)


def _split(text: str, separator: str) -> tuple[str, str]:
    at = _masked(text).find(separator)
    return (text, "") if at < 0 else (text[:at], text[at + len(separator) :])


class _Question:
    def __init__(self, block: str) -> None:
        if block.startswith("::"):
            _, block = _split(block[2:], "::")
            if not block.strip():
                raise _Malformed('Its title has no closing "::", or no question after it.')
        self._markup = given[1] if (given := _FORMAT.match(block)) else "plain"
        self.partial_credit = False
        braces = re.findall("[{}]", _masked(block))
        if not braces:
            raise _Unusable("It has no answers in braces.")
        if braces != ["{", "}"]:
            raise _Malformed(
                "It should have one { and then one }. Leave an empty line between questions, and write \\{ or \\} "
                "for a brace in the text."
            )
        self._before, rest = _split(block, "{")
        inside, self._after = _split(rest, "}")
        body, self._general = _split(inside, "####")
        self._body = body.strip()

    def _plain(self, text: str, *, essential: bool = True) -> str:
        given = _FORMAT.match(text)
        text = re.sub(r"\n[ \t]*", "\n" if self._markup == "markdown" else " ", text[given.end() if given else 0 :])
        text = _ESCAPE.sub(lambda escape: "\n" if escape[1] == "n" else escape[1], text)
        if (given[1] if given else self._markup) not in ("html", "moodle"):
            return text.strip()
        shown = seen(text)
        if essential and (shown.picture or shown.sound):
            raise _Unusable("It needs a picture or a sound.")
        return shown.text

    def _answers(self, body: str) -> list[_Answer]:
        starts = [mark.start() for mark in re.finditer("[=~]", _masked(body))]
        if starts and starts[0]:
            raise _Malformed('Each answer should start with "=" or "~". Write \\= or \\~ for these signs in the text.')
        pieces = [body[start:end] for start, end in zip(starts, [*starts[1:], None], strict=False)] or [f"={body}"]
        found = []
        for piece in pieces:
            weight = _WEIGHT.match(piece, 1)
            text, feedback = _split(piece[weight.end() if weight else 1 :], "#")
            share = float(weight[1].replace(",", ".")) if weight else 100 * (piece[0] == "=")
            found.append(_Answer(piece[0], share, self._plain(text), self._plain(feedback, essential=False)))
        return found

    def _true_or_false(self, key: str) -> list[_Answer]:
        if_wrong, if_right = (self._plain(each, essential=False) for each in _split(_split(self._body, "#")[1], "#"))
        right, wrong = ("=", 100), ("~", 0)
        return [
            _Answer(*right, word, if_right) if word == key else _Answer(*wrong, word, if_wrong)
            for word in ("True", "False")
        ]

    def _terms(self) -> tuple[Json, list[_Answer]]:
        body, numeric = self._body.removeprefix("#").strip(), self._body.startswith("#")
        if not self._body:
            raise _Unusable("It is an essay question.")
        truth = _TRUTH.get(_split(self._body, "#")[0].strip().upper())
        answers = self._true_or_false(truth) if truth else self._answers(body)
        right = [each.text for each in answers if each.weight >= 100]
        choice = not numeric and any(each.mark == "~" for each in answers)
        if not choice and len(answers) > 1 and all("->" in each.text for each in answers):
            raise _Unusable("It is a matching question.")
        if not any(each.weight > 0 for each in answers):
            raise _Malformed('It has no right answer. Mark one with "=".')
        if not right or (len(right) > 1 and (choice or numeric)):
            raise _Unusable("It has several right answers to choose, or none with full credit.")
        if numeric:
            return _number(right[0]), answers
        if not all(each.text for each in answers):
            raise _Malformed("One of its answers is empty. Write \\=, \\~ or \\# for these signs in the text.")
        if choice:
            return {"check": "choice", "key": right[0], "options": [each.text for each in answers]}, answers
        if any(len(text) > 1 and "*" in (text[0], text[-1]) for text in right):
            raise _Unusable("Its answer has a wildcard.")
        return {"check": "text", "key": right[0], "also": right[1:]}, answers

    def fields(self) -> Json:
        terms, answers = self._terms()
        self.partial_credit = any(0 < each.weight < 100 for each in answers)
        asked, missing_word = self._plain(self._before), self._plain(self._after).strip(" .")
        if missing_word or (self._after.strip() == "." and not asked.endswith(("?", ".", ":"))):
            asked = self._plain(f"{self._before}{BLANK}{self._after}")
        if not asked:
            raise _Malformed("It has answers but no question. Leave no empty line before the {.")
        said = {each.text: each.feedback for each in answers if each.feedback}
        if terms["check"] == "number":
            said = {text.removesuffix(":0"): feedback for text, feedback in said.items()}
        general = self._plain(self._general, essential=False)
        return {"question": asked, **terms, "explanation": general, "feedback": said}


def _number(text: str) -> Json:
    if not (found := _NUMERIC.fullmatch(text)):
        raise _Malformed(f'"{excerpt(text)}" is not a number such as 3.14, 3.14:0.01 or 3.1..3.2.')
    value, other = (Decimal(each.replace("−", "-")) for each in (found[1], found[3] or "0"))
    if found[2] == "..":
        value, other = (value + other) / 2, (other - value) / 2
    return {"check": "number", "key": f"{value:f}", "tolerance": float(abs(other))}


def _blocks(lines: list[str], first_line: int) -> Iterator[tuple[int, str]]:
    """Questions and categories. An empty line ends a question, unless it is between its braces."""
    start, block, inside, gap = 0, list[str](), False, False
    for number, line in enumerate(lines, first_line):
        bare, braces = line.strip(), re.findall("[{}]", _masked(line))
        if bare.startswith("//") or not bare:
            gap = gap or not bare
            continue
        category = bare.upper().startswith(_CATEGORY)
        if block and (category or (gap and (not inside or braces[:1] == ["{"] or bare.startswith("::")))):
            yield start, "\n".join(block).strip()
            block, inside = [], False
        start, gap = start if block else number, category
        block.append(line.rstrip())
        inside = not category and (braces[-1] == "{" if braces else inside)
    if block:
        yield start, "\n".join(block).strip()


def _read_question(sheet: Sheet, line: int, block: str) -> Iterator[RawQuestion]:
    try:
        if len(block) > MAX_QUESTION:
            raise _Unusable("It is too long, or holds a picture.")
        question = _Question(block)
        yield RawQuestion(line, question.fields(), foreign=True)
        if question.partial_credit:
            sheet.remark(line, "An answer with partial credit counts as wrong here.")
    except _Unusable as reason:
        sheet.leave_out(line, str(reason), block)
    except _Malformed as fault:
        sheet.fault(line, f'The question "{excerpt(block)}": {fault}')


def questions_in(sheet: Sheet, text: str, first_line: int) -> Iterator[RawQuestion]:
    """Of a block in a Markdown file, where the heading says what the concept is."""
    for line, block in _blocks(text.split("\n"), first_line):
        if block.upper().startswith(_CATEGORY):
            sheet.remark(line, "The category was ignored, as these questions belong to the heading above them.")
        else:
            yield from _read_question(sheet, line, block)


def _path(category: str) -> tuple[str, ...]:
    """Moodle doubles a slash that is part of a name, and starts a path with where it was exported from."""
    steps = [step.replace("//", "/").strip() for step in re.split(r"(?<!/)/(?!/)", category)]
    steps = [step for step in steps if step and not re.fullmatch(r"\$\w+\$", step)]
    with suppress(ValueError):
        steps.remove("top")
    return tuple(steps)


def read(sheet: Sheet, text: str, name: str) -> None:
    concepts: dict[tuple[str, ...], RawConcept] = {}
    taken: set[str] = set()
    path: tuple[str, ...] = (name,)
    for line, block in _blocks(text.split("\n"), 1):
        if block.upper().startswith(_CATEGORY):
            path = _path(block[len(_CATEGORY) :]) or (name,)
            continue
        if path not in concepts:
            fields = {"name": " / ".join(path) if path[-1] in taken else path[-1], "heading": " / ".join(path[:-1])}
            concepts[path] = RawConcept(line, fields, needs_a_question=True)
            taken.add(path[-1])
        concepts[path].questions += _read_question(sheet, line, block)
    sheet.concepts += concepts.values()
