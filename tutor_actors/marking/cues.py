"""What kind of question a text answer replies to. It decides how freely a key may be read.

"red, blue" is two synonyms on the back of a word, and one list after "Which colours make purple?".
"""

import re
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from tutor_actors.marking import characters
from tutor_actors.model.questions import GAP

READ = 300  # characters, from the end
_LANGUAGE = (
    "english|french|german|spanish|italian|portuguese|dutch|latin|russian|japanese|chinese|arabic|anglais|français|"
    "allemand|espagnol|italien|portugais|russe|japonais|chinois|arabe"
)
_TRANSLATES = re.compile(
    rf"\b(?:translat\w+|tradu\w+|do you say|dit-on|mean(?:s|ing)?\W*$|meaning of|signifie|veut dire|synonyme?\b"
    rf"|(?:in|into|en) (?:{_LANGUAGE})\b|(?:{_LANGUAGE}) (?:word )?for\b)"
)
_ABOUT_FORM = re.compile(
    r"\b(?:articles?|gender|genre|conjug\w+|infiniti\w+|tenses?|plur[ai]e?l|participle|participe|spell\w*|"
    r"orthograph\w+|contract\w+|short form|in words|en lettres|grammar|grammaire|déterminant)\b"
)
_ENGLISH = re.compile(
    r"\b(?:what|which|who|whom|whose|where|when|why|how|name the|is|are|was|were|of the|does|did|this|these)\b"
)
_FRENCH = re.compile(
    r"\b(?:quel(?:le)?s?|quoi|combien|pourquoi|où|est|sont|était|citez?|nommez?|donnez?|de la|du|dans)\b"
    r"|^(?:qui|que|comment|quand) |\b(?:qu|de l|d)'\w"
)
_SEVERAL = re.compile(
    r"\b(?:two|three|four|five|six|seven|both|all the|list|order|respectively|and|deux|trois|quatre|cinq|sept|"
    r"tou(?:te)?s les|liste|ordre|respectivement|et|what (?:are|were)|quel(?:le)?s|formul[ae]|[eé]quation|"
    r"calcul\w+|ratio|rapport|units?|unités?|stand for|parts|forms|formes)\b|\b[2-9] [a-zé]+[sx]\b"
)
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|/[^/ ]*[ˈˌəɪʊ][^/ ]*/")
_SMALL_WORDS = re.compile(
    r"\b(?:to|the|an?|le|la|les|une?|des?|se|der|die|das|sich|el|il|up|out|off|on|in|à)\b|\b[ls]'"
)


class Cues(Struct, frozen=True, gc=False):
    bare: str  # the question without what is in brackets
    words: int  # of its longest phrase, but for articles and the like
    language: Literal["en", "fr", ""]
    translates: bool
    has_gap: bool
    is_sentence: bool
    about_form: bool  # of a word, so that no other form will do
    wants_several: bool

    @property
    def is_term(self) -> bool:
        """A word or phrase, whose meaning or translation is wanted."""
        return not self.has_gap and not self.about_form and (self.translates or not self.is_sentence)

    @property
    def asks_a_fact(self) -> bool:
        """So that the answer's wording is not what is being learnt."""
        return self.is_sentence and bool(self.language) and not (self.translates or self.about_form or self.has_gap)


@lru_cache(maxsize=256)
def of(question: str) -> Cues:
    text = characters.folded(question[-READ:])
    bare = _ASIDE.sub(" ", GAP.sub("___", text)).strip()
    lower = bare.lower()
    english, french = len(_ENGLISH.findall(lower)), len(_FRENCH.findall(lower))
    phrases = re.split(r"[,;/\n]", _SMALL_WORDS.sub(" ", lower))
    words = max(len(re.findall(r"[^\W\d]\S*", each)) for each in phrases)
    return Cues(
        bare=bare,
        words=words,
        language="fr" if french > english else "en" if english else "",
        translates=bool(_TRANSLATES.search(lower)),
        has_gap="___" in bare,
        is_sentence=words > 4 or (words > 0 and bool(re.search(r"[?？؟]|[.!:]$", bare))),
        about_form=bool(_ABOUT_FORM.search(text.lower())) and len(text.split()) > 1,
        wants_several=bool(_SEVERAL.search(lower)) and words > 1,
    )
