"""An article or "to" that only one of a key and an answer has. Two different ones are never the same."""

import re
from typing import Literal

from tutor_actors.marking.cues import Cues

Verdict = Literal["right", "article_missing", "article_extra", "wrong"]

_FRENCH = "le|la|les|l'|un|une"
_GENDERED = f"{_FRENCH}|der|die|das|ein|eine|el|los|las|una|uno|il|lo|gli|het"
_LEADING = re.compile(rf"(?:(the|an?|to|{_GENDERED})(?:(?<=')|\s)\s*)(\S.*)", re.IGNORECASE)
_HAS_GENDER = re.compile(rf"(?:{_GENDERED})(?:(?<=')|\s)", re.IGNORECASE)
_CHANGED_BY_IT = re.compile(
    r"(?:few|little|lot|bit|while|number|most|least|same|other|who|major|minor|flat|sharp|priori|posteriori|level|\w)\b",
    re.IGNORECASE,
)
_CLAUSE = re.compile(r"\b(?:is|are|was|were|has|have|will|can|does|did)\b|\w .*[.!?]$")
_NO_VERB = re.compile(
    r"(?:the|an?|my|your|his|her|our|their|me|you|him|us|them|it|this|that|whom?|which|where)\b|[A-Z\d]"
)
_INFINITIVE = re.compile(r"(?:se |s'|sich )?[^\W\dA-Z]+(?:[aei]r|dre|[tî]tre|[aie]re|en|[aei]rse)|être|vivre|suivre")
_PREPOSITION = re.compile(r"(?:à|aux?|vers|chez|zu[mr]?|nach|al?|para) ", re.IGNORECASE)
_TWO_GENDERS = re.compile(
    "tour|livre|mode|poste|manche|voile|somme|moule|vase|mémoire|physique|critique|page|poêle|greffe|pendule|mousse",
    re.IGNORECASE,
)


def parted(text: str) -> tuple[str, str]:
    """Its article, if it begins with one, and the rest."""
    found = _LEADING.fullmatch(text)
    return (found[1].lower(), found[2]) if found else ("", text)


def _is_idle_to(rest: str, cues: Cues, *, is_verb: bool) -> bool:
    is_verb = is_verb or bool(_INFINITIVE.fullmatch(cues.bare))
    return is_verb and not (cues.has_gap or _NO_VERB.match(rest) or _PREPOSITION.match(cues.bare))


def _is_idle_in_english(article: str, rest: str, cues: Cues) -> bool:
    if _CHANGED_BY_IT.match(rest):
        return False
    if cues.has_gap:  # "She plays ___" may be about the article, and a name or a term of two words is not
        return article == "the" and (" " in rest or rest[0].isupper() or "the ___" in cues.bare.lower())
    if cues.asks_a_fact and cues.language == "en":
        return True
    # "a" is also a word of French, Spanish and Italian, so the question must show that the key is in none of them.
    is_english = rest.isascii() and (bool(_HAS_GENDER.match(cues.bare)) or cues.bare[:1] > "\u036f")
    return (article == "the" or is_english) and len(rest.split()) <= 4 and not _CLAUSE.search(rest)


def judge(ours: str, theirs: str, rest: str, cues: Cues, *, is_verb: bool) -> Verdict:
    """For a key and an answer that are the same but for these. `rest` is the key's."""
    if ours == theirs:
        return "right"
    if (ours and theirs) or cues.about_form:
        return "wrong"
    article = ours or theirs
    if article == "to":
        return "right" if _is_idle_to(rest, cues, is_verb=is_verb) else "wrong"
    if article in ("the", "a", "an"):
        return "right" if _is_idle_in_english(article, rest, cues) else "wrong"
    is_french = cues.language == "fr" and article in _FRENCH.split("|") and not _TWO_GENDERS.fullmatch(rest)
    if is_french and (cues.asks_a_fact or (cues.has_gap and (" " in rest or rest[0].isupper()))):
        return "right"
    if cues.has_gap:
        return "wrong"
    return (
        "article_missing" if ours else "article_extra"
    )  # a noun's gender is learnt with it, and only a key can say it
