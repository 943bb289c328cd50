"""Marking a text answer by what is plainly meant, once it is not simply the key."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from tutor_actors.marking import alternatives, amounts, articles, characters, code, cues, latex, replies, text
from tutor_actors.marking.cues import Cues
from tutor_actors.marking.verdicts import RIGHT, WRONG, Mark, ask_again, best
from tutor_actors.model.questions import Question

MAX_CHARACTERS = 150  # of a key or an answer that is read freely
MAX_READINGS = 40  # of all of a question's keys
_LISTED = re.compile(r"[,;/、]| (?:or|ou) ")
_CODE_SPAN = re.compile(r"`([^`]+)`")
_NUMBER_WORDS = {
    "en": "zero one two three four five six seven eight nine ten eleven twelve",
    "fr": "zéro un deux trois quatre cinq six sept huit neuf dix onze douze",
}
_SHORT_FORMS = [
    (re.compile(short, re.IGNORECASE), full)
    for short, full in (
        (r"\bcan(?:'t|not)\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"(?<=\w\w)n't\b", " not"),
        (r"\bI'm\b", "I am"),
        (r"(?<=\w)'re\b", " are"),
        (r"(?<=\w)'ve\b", " have"),
        (r"(?<=\w)'ll\b", " will"),
        (r"\b(it|he|she|that|what|where|there|how)'s\b(?! (?:got|been))", r"\1 is"),
    )
]
_SOMETHING = re.compile(r" (?:s\.?o|s\.?b|s\.?th|qn|qqn|qch|qqch|qc|etw|jdn|jdm)\b\.?|^~ ?| ?~$")
_AND = re.compile(r",? (?:and|et|&) ")
_HYPHEN = re.compile(r"(?<=[^\W\d]{3})-(?=[^\W\d]{2})|(?<=\b(?:de|en|du))-")


def _undressed(formula: str) -> str:
    """What someone would type for a key in LaTeX: NH3 for `\\ce{NH_3}`."""
    formula = re.sub(r"\\ce\{((?:[^{}]|\{[^{}]*\})*)\}", lambda found: found[1].replace("_", ""), formula)
    formula = re.sub(r"\\(?:(?:long)?rightarrow|to)\b", "->", formula)
    return re.sub(r"\\(?=(?:arc)?(?:sin|cos|tan|sec|csc|cot|ln|log|exp))", "", latex.plain(formula))


def _evened(wording: str, asked: Cues) -> str:
    """Without the differences that do not count after such a question."""
    wording = amounts.ungrouped(wording, asked)
    if not asked.about_form and not asked.has_gap and ("'" in wording or "cannot" in wording):
        for short, full in _SHORT_FORMS:
            wording = short.sub(full, wording)
    if asked.asks_a_fact:
        numbers = _NUMBER_WORDS[asked.language].split()
        is_counted = wording.lower() in numbers and not any(map(str.isdigit, asked.bare))
        return str(numbers.index(wording.lower())) if is_counted else _HYPHEN.sub(" ", _AND.sub(", ", wording))
    return _SOMETHING.sub("", wording) or wording if asked.is_term else wording


@lru_cache(maxsize=64)
def _readings(keys: tuple[str, ...], asked: Cues) -> tuple[str, ...]:
    def of(key: str) -> Sequence[str]:
        if "\\" in key or key.count("$") > 1:
            return [key, (typed := _undressed(key)), typed.replace(" ", "")]
        return alternatives.of(" ".join(key.translate(characters.QUOTES).split()), asked)

    short = (each for each in keys if len(each) <= MAX_CHARACTERS)
    return tuple(dict.fromkeys(_evened(each, asked) for key in short for each in of(key)))[:MAX_READINGS]


def _against(readings: Sequence[str], answer: str, asked: Cues) -> tuple[Mark, set[articles.Verdict]]:
    theirs, given = articles.parted(answer)
    has_verbs = any(each.lower().startswith("to ") for each in readings)
    marks, verdicts = [], set[articles.Verdict]()
    for reading in readings:
        ours, rest = articles.parted(reading)
        if (found := text.mark([rest], given)).correct:
            verdicts.add(verdict := articles.judge(ours, theirs, rest, asked, is_verb=has_verbs))
            found = RIGHT if verdict == "right" else Mark(False, "article" if "to" not in (ours, theirs) else None)
        elif ours and theirs and ours != theirs:
            found = WRONG
        if found.correct:
            return found, verdicts
        marks.append(found)
    return best(marks), verdicts


def _wordings(key: str, answer: str, asked: Cues) -> Iterator[str]:
    yield replies.undecorated(answer)
    if key.startswith(("\\(", "\\[", "$")) and not re.search(r"\d \d", answer):
        yield answer.replace(" ", "")
    if asked.asks_a_fact:
        yield replies.bare(answer)


def _mark_freely(question: Question, keys: tuple[str, ...], answer: str) -> Mark:
    asked = cues.of(question.text)
    answer = " ".join(characters.visible(answer).translate(characters.QUOTES).split())
    readings, marks, verdicts = _readings(keys, asked), [], set[articles.Verdict]()
    for wording in dict.fromkeys(_wordings(question.key, answer, asked)):
        found, said = _against(readings, _evened(wording, asked), asked)
        if found.correct or any(amounts.are_equal(question, each, wording, asked) for each in (*keys, *readings)):
            return RIGHT
        marks.append(found)
        verdicts |= said
    pieces = [each.strip() for each in _LISTED.split(answer) if each.strip()]
    is_list = 1 < len(pieces) <= min(len(readings), 6)
    if is_list and all(_against(readings, _evened(each, asked), asked)[0].correct for each in pieces):
        return RIGHT
    if any(amounts.mean_the_same(question, key, answer) for key in keys[:3]):
        return RIGHT
    if "wrong" not in verdicts and verdicts:
        raise ask_again("article_missing" if "article_missing" in verdicts else "article_extra")
    return best(marks)


def _keeps_case_of_code(keys: Sequence[str], answer: str) -> bool:
    return any(
        all(span.replace(" ", "") in answer.replace(" ", "") for span in _CODE_SPAN.findall(key)) for key in keys
    )


def mark(question: Question, answer: str) -> Mark:
    keys = (question.key, *question.also)
    if code.is_code(question.key):
        return code.mark(keys, answer, question.text)
    found = text.mark(keys, answer, exact=question.exact)
    if not (found.correct or question.exact or found.near_miss == "case" or len(answer) > MAX_CHARACTERS):
        found = best([found, _mark_freely(question, keys, answer)])
    return (
        Mark(False, "case")
        if found.correct and "`" in question.key and not _keeps_case_of_code(keys, answer)
        else found
    )
