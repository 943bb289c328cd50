"""Ordering a drill's options, and finding the one that an answer means."""

import random
import re
from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from tutor_actors.marking import characters, replies, text
from tutor_actors.marking.verdicts import ask_again
from tutor_actors.model.questions import Question

LETTERS = "abcdefghijklmnopqrstuvwxyz"
_LEAD = (
    r"(?:(?:the |la |die |my )?(?:option|answer|choice|letter|réponse|lettre|choix|opción|opção|respuesta|resposta|"
    r"letra|risposta|antwort|вариант|ответ|选项?|答案|答え)(?: is| est| es| ist|是|は)? ?:? ?)"
)
_LETTERED = re.compile(rf"{_LEAD}?[(\[*\"']*([a-z])(?:[)\]*\"'.,!。]*|(?:[)\].:,、]+| -| ) ?(.+))", re.IGNORECASE)
_LETTER_LAST = re.compile(r"(.+) \(([A-Za-z])\)")
_LABELLED = re.compile(r"\(?([A-Za-z])[).:] (.+)", re.DOTALL)
_ABOUT_THE_OTHERS = re.compile(
    r"\b(?:all|none|both|neither|any|either) (?:of )?(?:the )?(?:above|these|those|them|others?|options|answers)\b"
    r"|^(?:both|neither)(?: are \w+)?\W*$|\b(?:toutes?|tous|aucune?)\b.{,30}(?:ci-dessus|précédent|réponses|ces\b)"
    r"|\b(?:tod[ao]s|ningun[ao]|nenhuma?)\b.{,30}(?:anteriores|acima)|\b(?:tutte|nessuna)\b.{,30}precedenti"
    r"|\b(?:alle|keine)[srn]?\b.{,30}(?:genannten|oben|davon|antworten)|(?:все|ничего|ни один).{,30}(?:перечисл|выше)"
    r"|以上(?:都|皆|全|均)|上記の(?:すべて|全て|いずれ|どれ)|(?:كل|جميع) ما سبق|لا شيء مما سبق|उपरोक्त|इनमें से कोई",
    re.IGNORECASE,
)
_NAMES_LETTERS = re.compile(
    r"(?i:both |only |neither |options? )?\(?[A-H]\)?(?:(?:,| and| or| nor| &| et| y| und|, and) \(?[A-H]\)?)+"
    r"(?i: only| are \w+)?\.?"
)


def own_labels(options: Sequence[str]) -> list[str]:
    """The options without their letters, if their author lettered them."""
    found = [_LABELLED.fullmatch(option) for option in options]
    bare = [match[2] for match, letter in zip(found, LETTERS, strict=False) if match and match[1].lower() == letter]
    return bare if len(bare) == len(options) else []


def _place_of_letter(option: str) -> int:
    lettered = _LETTERED.fullmatch(characters.folded(option))
    return LETTERS.find(lettered[1].lower()) if lettered and not lettered[2] else -1


def ordered(options: Sequence[str], seed: str) -> tuple[str, ...]:
    """Shuffled, since models tend to put the right one first, as far as their meaning allows."""
    are_letters = any(_place_of_letter(option) >= 0 for option in options)
    if own_labels(options) or (not are_letters and any(map(_NAMES_LETTERS.fullmatch, options))):
        return tuple(options)
    last = [option for option in options if _ABOUT_THE_OTHERS.search(option)]
    order = [option for option in random.Random(seed).sample(options, len(options)) if option not in last]
    for option in tuple(order):  # the blood group B is option B, so that "B" can mean only one thing
        if 0 <= (place := _place_of_letter(option)) < len(order):
            order[order.index(option)], order[place] = order[place], option
    return (*order, *last)


def shuffled(question: Question, seed: str) -> Question:
    if not question.options and not question.parts:
        return question
    parts = tuple(shuffled(each, f"{seed} {place}") for place, each in enumerate(question.parts))
    return replace(question, options=ordered(question.options, seed) if question.options else (), parts=parts)


@lru_cache(maxsize=8)  # an answer in parts is held against them once for each
def _names(options: tuple[str, ...]) -> list[tuple[str, str, frozenset[str]]]:
    named = [*zip(options, options, strict=True), *zip(options, own_labels(options), strict=False)]
    return [(option, text.strict(name), text.spellings(name)) for option, name in named]


def matching(options: Sequence[str], answer: str) -> list[str]:
    """The options with that text, read as strictly as will find one."""
    if answer.strip() in options:
        return [answer.strip()]
    if len(answer) > 2 * max(map(len, options)) + 50:
        return []
    named, strict = _names(tuple(options)), text.strict(answer)
    exactly = [option for option, name, _ in named if name == strict]
    return exactly or [option for option, _, spellings in named if spellings & text.spellings(answer)]


def _by_letter(options: Sequence[str], answer: str) -> list[str]:
    answer = " ".join(characters.folded(answer).split())
    lettered = _LETTERED.fullmatch(f"{last[2]}) {last[1]}" if (last := _LETTER_LAST.fullmatch(answer)) else answer)
    if not lettered:
        return []
    place = LETTERS.find(lettered[1].lower())
    return [option for option in options[place : place + 1] if not lettered[2] or matching([option], lettered[2])]


def _named(options: Sequence[str], answer: str) -> str | None:
    by_text, by_letter = matching(options, answer), _by_letter(options, answer)
    if by_text and by_letter and by_letter[0] not in by_text:
        raise ask_again("letter_or_text")
    found = by_text if len(by_text) == 1 else by_letter
    return found[0] if found else None


def chosen(options: Sequence[str], answer: str) -> str | None:
    """As it was typed first, since an option may itself begin with "It's"."""
    readings = dict.fromkeys((characters.visible(answer), characters.ascii_digits(replies.bare(answer))))
    return next(filter(None, (_named(options, each) for each in readings)), None)
