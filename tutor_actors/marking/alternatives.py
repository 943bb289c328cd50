"""The answers that one key offers: `to speak; to talk`, `car / automobile`, `(the) house`.

A key is split only where its parts can be nothing but alternatives. One that is left whole costs its learner a key
press, and one that is split wrongly would pass half an answer.
"""

import re
import unicodedata
from itertools import product

from tutor_actors.marking import units
from tutor_actors.marking.cues import Cues

MAX_ALTERNATIVES, MAX_ASIDES = 12, 3
_OUTSIDE_BRACKETS = r"(?![^()\[\]]*[)\]])"
_SEMICOLON, _SPACED_STROKE, _COMMA, _STROKE = (
    re.compile(each + _OUTSIDE_BRACKETS) for each in ("[;؛]", " / ", "[,、،]", "/")
)
_SOUNDS = re.compile(r" (?:/[^/]*[ˈˌəɪʊɔɛʃʒθðŋː][^/]*/|\[[^\[\]]+\])(?= |$)")
_ASIDE = re.compile(
    r"(?<!\S)\(([^()]+)\)(?![^\s.,;!?])|(?<=[^\W\d]{3})\(-?([a-zè]{1,5})\)|^\(([a-z]+'|[a-z]{1,2})\)(?=\w)"
)
_NEEDED_ASIDE = re.compile(r"^(?:[IVX]+|[A-Za-z]|not?|non|pas|ne)$|[=+*^<>\\]|^(?!\d{4}$)\S*\d\S*$")
_ENDING = re.compile(r"e?s|e|x|u|[nlst]e|ère|e?n|trice|euse|ive|i?enne|elle|ve")
_UMLAUTS = str.maketrans("äöüè", "aoue")
_A_CLAUSE = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]{7}")  # in a script with no spaces to count words by
_FUNCTION = re.compile(r"\b(?:sin|cos|tan|log|exp|abs|max|min|len|int|str|sum|sqrt|print|list|type|range|\w+[._]\w+)\(")
_NO_WORDS = re.compile(r"[\d=+*^<>\\$_{}|]|^\W*$")
_GENDERED = re.compile(r"(?:l[aeo]|une?|un[ao]|der|die|das|el|il|s[ei]|sich) |[ls]'")
_EAST_ASIAN = dict.fromkeys(("HIRAGANA", "KATAKANA"), "CJK")
_GOES_ON = re.compile(r"(?:and|or|but|then|which|who|et|ou|mais|puis|qui|und|oder|etc)\b.*|-.*", re.IGNORECASE)
_SAID_TO_SOMEONE = re.compile(
    r"yes|no|please|thanks|thank you|sir|madam|hello|hi|sorry|oui|non|merci|monsieur|madame|bonjour|salut|pardon|"
    r"s'il \w+ pla[iî]t|ja|nein|danke|bitte|sí|gracias|por favor|señora?|hola",
    re.IGNORECASE,
)
_PAST_FORMS = re.compile(
    "was|were|been|became|began|begun|bent|bitten|blew|broke|brought|built|bought|caught|chose|came|dealt|did|drew|"
    "drank|drove|ate|fell|fed|felt|fought|found|flew|forgot|forgave|froze|got|gave|went|grew|hung|had|heard|hid|held|"
    "kept|knew|laid|led|lent|lain|lost|made|meant|met|paid|rode|rang|risen|ran|said|seen|sought|sold|sent|shook|shone|"
    r"shot|shown|sang|sank|sat|slept|spoke|spent|stood|stole|stuck|swam|took|taught|tore|told|threw|understood|woke|"
    r"wore|won|wrote|(?:hat|ist) \w+|[mfn]\.?"
)
_MEASURE = re.compile(
    r"\b(?:distance|time|mass|volume|force|area|speed|velocity|work|energy|power|charge|voltage|current|moles|change|"
    r"opposite|adjacent|hypotenuse|rise|total|number|temps|durée|masse|surface|vitesse|énergie|tension|intensité|"
    r"opposé|hypoténuse|nombre|input|output|client|server|serveur|read|write|entrée|sortie|true|false|vrai|faux)\b",
    re.IGNORECASE,
)


def _is_one_thing(items: list[str]) -> bool:
    """A ratio, a unit, a pair of terms or a name in capitals."""
    is_measured = all(_MEASURE.search(each) or units.read(each) for each in items)
    return is_measured or any(each.isupper() and each.isascii() for each in items)


def _are_names(items: list[str]) -> bool:
    """A town and its country, say, which go together."""
    return any(each[:1].isupper() and each != "I" for each in items[1:])


def _names_a_set(cues: Cues, count: int) -> bool:
    """As "Noble gases", "RGB" and "Benelux" do."""
    if cues.translates:
        return False
    is_title, is_plural = cues.bare[:1].isupper(), re.search(r"[^\Wsu]{2}[sx]\b|ases\b", cues.bare)
    is_short_for = cues.bare.isupper() and len(cues.bare) > 1
    return is_short_for or bool(is_plural and (is_title or cues.words > 1 or count > 2)) or (is_title and count > 2)


def _script(text: str) -> str:
    return next((unicodedata.name(each, "").partition(" ")[0] for each in text if each.isalpha()), "")


def _is_a_translation(items: list[str], cues: Cues) -> bool:
    """Or else they may be what a thing is made of, as "onion, carrot, celery" is after "mirepoix"."""
    scripts = {_EAST_ASIAN.get(each, each) for each in map(_script, (cues.bare, items[0]))}
    if cues.translates or len(scripts - {""}) > 1 or any(each.startswith("to ") for each in (cues.bare, items[0])):
        return True
    return len(items) == 2 and any(_GENDERED.match(each) for each in (cues.bare, items[0]))


def _are_synonyms(items: list[str], cues: Cues) -> bool:
    """Of what a comma or a bare stroke parts, which much else is written with."""
    plain = [_ASIDE.sub("", each).strip() for each in items]
    if not cues.is_term or (cues.words > 2 and not cues.translates) or _names_a_set(cues, len(items)):
        return False
    if any(len(each.split()) > 4 or _A_CLAUSE.search(each) for each in plain) or plain[-1].endswith(
        (".", "?", "!", "。")
    ):
        return False
    if _are_names(plain) and not (cues.bare[:1].islower() or cues.translates):  # or they are German nouns
        return False
    return cues.words < 2 or not any(map(_SAID_TO_SOMEONE.fullmatch, plain))


def _offers(separator: re.Pattern[str], items: list[str], cues: Cues) -> bool:
    plain = [_ASIDE.sub("", each).strip() for each in items]
    if cues.wants_several or cues.about_form or len(separator.split(cues.bare)) == len(items):
        return False
    if any(map(_NO_WORDS.search, plain)) or any(map(_GOES_ON.fullmatch, filter(lambda each: " " in each, plain[1:]))):
        return False
    if len(set(items)) < len(items) or any(map(_PAST_FORMS.fullmatch, plain[1:] if len(items) > 2 else plain)):
        return False
    is_a_plain_pair = len(items) == 2 and separator in (_SEMICOLON, _SPACED_STROKE)
    if not is_a_plain_pair and not _is_a_translation(plain, cues):
        return False
    if separator is _SEMICOLON:
        return cues.is_term and not _names_a_set(cues, 2)
    if separator is _SPACED_STROKE:
        is_a_list = _names_a_set(cues, 2) if cues.is_term else _are_names(plain) or cues.bare.count("___") > 1
        return not is_a_list and not _is_one_thing(plain)
    if separator is _STROKE:
        lengths = {" " in each.removeprefix("to ") for each in plain}
        if len(lengths) > 1 or _is_one_thing(plain) or any(len(each) < 3 and each.isascii() for each in plain):
            return False
    return _are_synonyms(items, cues)


def _is_a_form_of(first: str, other: str) -> bool:
    """As a plural or a feminine is. It is there to be learnt with the first, and is no answer by itself."""
    stem, word = (each.split()[-1].lower().translate(_UMLAUTS) for each in (first, other))
    return (
        other[0] == "-" or bool(_ENDING.fullmatch(other)) or (len(stem) > 2 and word != stem and word.startswith(stem))
    )


def split(key: str, cues: Cues) -> list[str]:
    """Its alternatives, or else only itself."""
    for separator in (_SEMICOLON, _SPACED_STROKE, _COMMA, _STROKE):
        items = [each.strip() for each in separator.split(key) if each.strip()]
        if len(items) > 1:
            if len(items) > MAX_ALTERNATIVES or not _offers(separator, items, cues):
                break
            kept = [items[0], *(each for each in items[1:] if not _is_a_form_of(items[0], each))]
            return [found for each in kept for found in dict.fromkeys((each, *split(each, cues)))]
    return [key]


def _is_optional(aside: re.Match[str]) -> bool:
    if aside[2]:
        return bool(_ENDING.fullmatch(aside[2])) and (aside[2] != "x" or aside.string[aside.start() - 1] == "u")
    return not aside[1] or aside[1] in ("m", "f", "n", "v", "a") or not _NEEDED_ASIDE.search(aside[1])


def with_and_without(key: str) -> list[str]:
    """Each way to take or leave what it has in brackets."""
    asides = [] if _FUNCTION.search(key) else list(filter(_is_optional, _ASIDE.finditer(key)))
    if not asides or len(asides) > MAX_ASIDES:
        return [key]
    found = [key]
    for taken in product((False, True), repeat=len(asides)):
        text = key
        for aside, is_taken in reversed(list(zip(asides, taken, strict=True))):
            text = text[: aside.start()] + is_taken * aside[aside.lastindex or 0] + text[aside.end() :]
        found.append(" ".join(text.split()))
    return [each for each in found if len(each) > 1 or not each.isascii() or each in (key, "I", "a")]


def of(key: str, cues: Cues) -> list[str]:
    key = _SOUNDS.sub("", key) if not key.isascii() else key
    found = (each for item in dict.fromkeys((key, *split(key, cues))) for each in with_and_without(item))
    return list(dict.fromkeys(found))[: 2 * MAX_ALTERNATIVES]
