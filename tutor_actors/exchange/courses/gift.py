"""Reading Moodle's GIFT format."""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal

from msgspec import Struct

from tutor_actors.exchange.courses.html_text import seen
from tutor_actors.exchange.courses.sheet import Json, RawConcept, RawQuestion, Sheet, Unusable, excerpt
from tutor_actors.exchange.sentences import Sentence

MAX_QUESTION = 20_000  # characters, with all its markup
BLANK = "_____"
_CATEGORY = "$CATEGORY:"
_ESCAPE = re.compile(r"\\([\\~=#{}:n])")
_FORMAT = re.compile(r"\s*\[(html|moodle|plain|markdown)\]")
_WEIGHT = re.compile(r"\s*%(-?\d{1,3}(?:[.,]\d+)?)%")
_NUMBER = r"\s*([-+−]?(?:\d{1,30}(?:\.\d{1,30})?|\.\d{1,30})(?:[eE][-+]?\d{1,2})?)\s*"
_NUMERIC = re.compile(rf"{_NUMBER}(?:(:|\.\.){_NUMBER})?", re.ASCII)
_TRUTH = {"T": "True", "TRUE": "True", "F": "False", "FALSE": "False"}


class _Malformed(Exception):
    def __init__(self, key: str, /, **values: object) -> None:
        self.cause = Sentence(key, **values)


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
                raise _Malformed("open_title")
        self._markup = given[1] if (given := _FORMAT.match(block)) else "plain"
        self.partial_credit = False
        braces = re.findall("[{}]", _masked(block))
        if not braces:
            raise Unusable("no_braces")
        if braces != ["{", "}"]:
            raise _Malformed("braces")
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
            raise Unusable("needs_media")
        return shown.text

    def _answers(self, body: str) -> list[_Answer]:
        starts = [mark.start() for mark in re.finditer("[=~]", _masked(body))]
        if starts and starts[0]:
            raise _Malformed("unmarked_answer")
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
            raise Unusable("essay")
        truth = _TRUTH.get(_split(self._body, "#")[0].strip().upper())
        answers = self._true_or_false(truth) if truth else self._answers(body)
        right = [each.text for each in answers if each.weight >= 100]
        choice = not numeric and any(each.mark == "~" for each in answers)
        if not choice and len(answers) > 1 and all("->" in each.text for each in answers):
            raise Unusable("matching")
        if not any(each.weight > 0 for each in answers):
            raise _Malformed("none_right")
        if not right or (len(right) > 1 and (choice or numeric)):
            raise Unusable("several_right")
        if numeric:
            return _number(right[0]), answers
        if not all(each.text for each in answers):
            raise _Malformed("empty_answer")
        if choice:
            return {"check": "choice", "key": right[0], "options": [each.text for each in answers]}, answers
        if any(len(text) > 1 and "*" in (text[0], text[-1]) for text in right):
            raise Unusable("wildcard")
        return {"check": "text", "key": right[0], "also": right[1:]}, answers

    def fields(self) -> Json:
        terms, answers = self._terms()
        self.partial_credit = any(0 < each.weight < 100 for each in answers)
        asked, missing_word = self._plain(self._before), self._plain(self._after).strip(" .")
        if missing_word or (self._after.strip() == "." and not asked.endswith(("?", ".", ":"))):
            asked = self._plain(f"{self._before}{BLANK}{self._after}")
        if not asked:
            raise _Malformed("only_answers")
        said = {each.text: each.feedback for each in answers if each.feedback}
        if terms["check"] == "number":
            said = {text.removesuffix(":0"): feedback for text, feedback in said.items()}
        general = self._plain(self._general, essential=False)
        return {"question": asked, **terms, "explanation": general, "feedback": said}


def _number(text: str) -> Json:
    if not (found := _NUMERIC.fullmatch(text)):
        raise _Malformed("bad_number", text=excerpt(text))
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
            raise Unusable("question_too_long")
        question = _Question(block)
        yield RawQuestion(line, question.fields(), foreign=True)
        if question.partial_credit:
            sheet.remark(line, Sentence("partial_credit"))
    except Unusable as unusable:
        sheet.leave_out(line, unusable.reason, block)
    except _Malformed as fault:
        sheet.fault(line, Sentence("about_question", question=excerpt(block), cause=fault.cause))


def questions_in(sheet: Sheet, text: str, first_line: int) -> Iterator[RawQuestion]:
    """Of a block in a Markdown file, where the heading says what the concept is."""
    for line, block in _blocks(text.split("\n"), first_line):
        if block.upper().startswith(_CATEGORY):
            sheet.remark(line, Sentence("category_ignored"))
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
