"""The questions that plainly set a task, in English and French.

A shape must match the whole question, so one with any further word or condition sets no task.
"""

import re
from functools import cache
from typing import Literal

from msgspec import Struct

from tutor_actors.marking.solving import notation

MAX_CHARACTERS = 400
Kind = Literal["value", "simplify", "expand", "factorise", "differentiate", "solve", "find"]


class Task(Struct, frozen=True, gc=False):
    """`find` is `solve` where one solution may be all that is wanted."""

    kind: Kind
    formulas: tuple[str, ...]  # the ways in which its numbers can be read, likeliest first
    unknown: str = ""  # if the question names it
    at: str = ""  # the value that the unknown is given
    whole: bool = False  # a whole number is asked for or shown as a sample, which may mean rounding


# Patterns are written without the accents on e, as `notation.plain` leaves the text.
_ENDING = "(?:e|er|ez)"
_CUE = re.compile(
    r"what|how much|calcul|comput|evalu|évalu|work out|find|determin|détermin|give|expand|multipl|factor|simplif"
    r"|differenti|d[eé]riv|solve|combien|que vaut|quel|effectu|trouv|donn|d[eé]velopp|r[eé]du|r[eé]so[ul]|add|subtract"
    r"|divide|collect|combine|write|for wh|= ?\?"
)
_WORD = re.compile(r"(?<![\\a-z])(?!sqrt|plus|minus|times|fois|moins|squared|cubed)[a-z]{4}")
_NO_CALCULATOR = (
    r"without (?:using )?a calculator|no calculators?|(?:do not|don't) use a calculator|in your head|mentally|by hand"
    r"|sans (?:la )?calculatrice|de tete|mentalement"
)
_OPENING = (
    r"(?:(?:(?:question|q|exercise|exercice|problem) ?\d{0,3}|quick (?:check|one|question)|warm-up|practice|review"
    rf"|try this(?: one)?|your turn|next(?: one)?|à toi|à vous|calcul mental|{_NO_CALCULATOR}) ?[:.,!)] "
    r"|(?:let's try|here's|here is|try) (?:another|one more|this)(?: one)?[:.!] "
    r"|\d{1,2}[.)] (?=[a-z]{4})|(?:now|please|maintenant),? |can you |peux-tu )*"
)
_FORM = (
    r"(?:(?:a |an |one )?(?:single |simplified |reduced |exact |plain |improper |mixed |whole |decimal )*"
    r"(?:fraction|decimal|number|integer|expression|polynomial|value)(?: or (?:a )?(?:fraction|decimal))?"
    r"|(?:its |their |the )?(?:simplest|lowest|simplified|expanded|factored|factori[sz]ed|exact|standard|decimal)"
    r" (?:form|terms)|scientific notation|interval notation"
    r"|(?:une? |le |la |l')?(?:seule? )?(?:fraction|nombre|entier|valeur|expression|intervalle)"
    r"(?: irreductible| simplifiee| decimal| entier| exacte)?"
    r"|(?:forme|ecriture) (?:decimale|fractionnaire|scientifique|developpee(?: et reduite)?|factorisee|simplifiee))"
)
_AS = r"(?:as|in|with|sous(?: la)? forme d(?:e|'une?)|sous(?: la)?|en|par|avec)"
_REPLY = (
    r"(?:(?:please|just) )?(?:give|write|express|leave|enter|type|answer|reply|respond|donne[rz]?|ecri(?:s|re|vez)"
    r"|exprime[rz]?|repond(?:s|re|ez))(?: (?:just|only|seulement|uniquement))?"
    r"(?: it| (?:your|the) (?:final )?(?:answer|result)| (?:ta|votre|la) reponse| le resultat)?"
)
_SAMPLE = r"[\"'`«]? ?(?:[-+*/^=(){}<>≤≥±√;,.\d _?]|\\?frac|\\?sqrt|\b(?:or|ou)\b|[a-z](?![a-z])){1,40}?[\"'`»]?"
_METHOD = (
    r"(?:algebraically|analytically|by (?:factori[sz]ing|factoring|completing the square|elimination|substitution)"
    r"|using the quadratic formula|par (?:substitution|combinaison))"
)
_HARMLESS = (
    rf"(?:{_REPLY} (?:{_AS} )?|{_AS} )(?:just |only )?(?:the )?{_FORM}(?: {_AS} {_FORM})?(?: only)?"
    r"|(?:just the|only the) (?:number|answer)|numbers? only"
    rf"|(?:{_REPLY},? )?(?:e\.? ?g\.?|for example|example|like|such as|in the form|par exemple|par ex\.|ex\.?|exemple"
    rf"|comme|sous la forme) ?[,:]? {_SAMPLE}"
    rf"|{_METHOD}|(?:with|using)(?: only)? positive (?:exponents|indices)"
    rf"|{_NO_CALCULATOR}|show (?:all )?(?:your |the )?(?:work(?:ing)?|steps)|step by step|please"
    r"|(?:and )?simplify(?: (?:your|the) (?:answer|result)| it)?(?: fully| if possible| as far as possible)?"
    r"|fully|completely|exactly|as (?:far|much) as possible|if possible|completement|au maximum|si possible"
    rf"|(?:et |puis )?simplifi{_ENDING}(?: le resultat| (?:ta|votre) reponse)?|detaill{_ENDING} (?:les|tes|vos) calculs"
    r"|(?:use|utilise[rz]?) \^ (?:for|pour les) (?:powers|exponents|puissances|exposants)"
    r"|(?:give|list|find) (?:all|both)(?: the| real)? (?:solutions|roots)|donne[rz]? toutes les solutions"
    r"|separated? (?:them |solutions |answers )?(?:by|with) (?:a comma|commas)|\d{1,2} (?:marks?|points?|pts?)"
)
_ONE_NUMBER = re.compile(r"number|integer|fraction|decimal|value|nombre|entier|valeur", re.IGNORECASE)
_WHOLE = re.compile(r"whole|integer|entier|[a-z.,:] -?\d++(?![/,]|\.\d| ?[-+*^a-z])", re.IGNORECASE)
_FRENCH = re.compile(r"\b(?:combien|que|quel|calcule|effectu|trouv|donn|developp|redui|reso|soit|simplifie|derive)")

_THIS = (
    r"(?: (?:the|this)(?: following)?(?: (?:algebraic |quadratic |rational )?"
    r"(?:expression|fraction|sum|product|quotient|polynomial|quadratic|trinomial|brackets|function))?"
    r"| (?:l'|cette |la |le )(?:expression|fraction|somme|produit|calcul|polynome|fonction)(?: suivante?)?)?"
)
_FULLY = r"(?: fully| completely| exactly| completement| au maximum| mentalement| de tete)?"
_THEN = r"(?: ?[:.] ?| )"
_X = r"(?P<unknown>(?-i:[a-z]))"
_F = r"(?P<formula>.+?)"
_NAMED = rf"(?:(?-i:[A-Z]|[A-Zfgh]\([a-z]\)) ?= ?)?{_F}"
_FUNCTION = rf"(?:y ?= ?|[a-z]\({_X}\) ?= ?)?{_F}"
_BLANK = r"(?: ?= ?(?:\?|_+|\.{3})?)?"
_AT = r"(?P<at>-?\d{1,9}(?:\.\d{1,9}|/\d{1,9})?)"
_WHAT = r"(?:what is|what's|how much is|combien (?:font|fait|vaut|valent)|que (?:vaut|font)|quel(?:le)? est)"
_FIND = (
    r"(?:calculate|compute|evaluate|work out|find|determine|give"
    rf"|(?:calcul|evalu|effectu|trouv|determin|donn){_ENDING})"
)
_ASK = rf"(?:{_WHAT}|{_FIND})"
_VALUE_OF = r"(?: the (?:exact )?(?:value|result) of| (?:la valeur(?: exacte)?|le resultat) de)?"
_SIMPLIFY = rf"(?:simplify|reduce|simplifi{_ENDING}|redui(?:s|re|sez)|(?:collect|combine) like terms(?: in)?)"
_AND_SIMPLIFY = rf"(?:,? (?:and|et|puis) (?:{_SIMPLIFY}|ordonn{_ENDING})){{0,2}}"
_EQUATION = (
    r"(?: (?:the|this)(?: following)?(?: given)?"
    r"(?: linear| quadratic| simultaneous| rational| radical| exponential| absolute value)?"
    r"(?: equations?| inequality| proportion| system(?: of equations)?)?"
    r"| (?:l'|cette )(?:in)?equation(?: suivante)?| le systeme(?: suivant)?)?"
)
_REALS = r"(?:,? (?:dans|in|over) (?:R|the reals|the real numbers),?)?"
_GIVEN = r"(?:(?:if|let|given(?: that)?|for|suppose|si|soit|on pose|on donne|sachant que|pour) )?"
_DEFINED = r"(?:(?:soit|on considere) (?:f la fonction|la fonction f) definie (?:sur R )?par )?"
_SO = r" ?[,.;:] ?(?:then |alors )?"
_DERIVATIVE = r"(?:the (?:first )?derivative|la (?:fonction )?derivee)"
_RESPECT = r"(?:,? (?:with respect to|w\.?r\.?t\.?|par rapport à) (?P<respect>[a-z]))?"
_BY_X = r"(?:d ?/ ?d|\\frac ?\{ ?d ?\} ?\{ ?d ?)"
_BRACKETED = r"[(\[](?:[^()\[\]]|\((?:[^()]|\([^()]*+\))*+\))++[)\]]"
_DY_DX = r"(?:y'|dy ?/ ?d(?P<respect>[a-z])|\\frac ?\{ ?d ?y ?\} ?\{ ?d ?(?P<respect2>[a-z]) ?\})"
_F_OF_X = rf"(?P<name>[a-z])\({_X}\) ?= ?{_F}"
_PRIMED = rf"(?:{_DERIVATIVE} )?(?P=name) ?'\((?:(?P=unknown)|{_AT})\)"
_IF = r"(?:,? (?:if|when|for|at|given(?: that)?|where|si|pour|quand|lorsque|avec|sachant que|tel que|such that|in) )"
_SHAPES: tuple[tuple[Kind, str], ...] = (
    ("value", rf"(?:{_ASK}{_FULLY}{_AND_SIMPLIFY}{_VALUE_OF}{_THIS}{_THEN}){_NAMED}{_BLANK}"),
    ("value", rf"(?:what does|what do|à quoi est egal) {_F}(?: equal| make)?"),
    ("value", rf"(?:solve|add|subtract|multiply|divide) ?: ?{_F}{_BLANK}"),
    ("value", rf"{_ASK}{_VALUE_OF}{_THIS}{_THEN}{_NAMED}{_IF}{_X} ?= ?{_AT}"),
    ("value", rf"{_GIVEN}{_X} ?= ?{_AT}{_SO}{_ASK}{_VALUE_OF} {_F}"),
    ("value", rf"{_DEFINED}{_GIVEN}{_F_OF_X}{_SO}{_ASK} (?P=name)\({_AT}\)"),
    ("simplify", rf"(?:fully )?{_SIMPLIFY}{_FULLY}{_THIS}{_FULLY}{_THEN}{_NAMED}{_BLANK}"),
    (
        "expand",
        rf"(?:expand|multiply(?: out)?|developp{_ENDING}){_FULLY}{_AND_SIMPLIFY}{_THIS}{_AND_SIMPLIFY}{_THEN}{_NAMED}",
    ),
    ("expand", rf"{_ASK} (?:the expan(?:sion|ded form) of|la forme developpee de) {_NAMED}"),
    ("expand", rf"write {_F} (?:without (?:brackets|parentheses)|in expanded form)"),
    ("factorise", rf"write {_F} (?:as a product(?: of(?: its)?(?: prime)? factors)?|in factor(?:i[sz])?ed form)"),
    ("factorise", rf"(?:fully |completely )?factor(?:i[sz]{_ENDING})?{_FULLY}{_THIS}{_FULLY}{_THEN}{_NAMED}"),
    ("factorise", rf"{_ASK} (?:the factor(?:i[sz]ation|(?:i[sz])?ed form) of|la forme factorisee de) {_NAMED}"),
    ("differentiate", rf"(?:differentiate|deriv(?:er|ez)){_THIS}{_THEN}{_FUNCTION}{_RESPECT}"),
    ("differentiate", rf"(?:{_ASK} {_DERIVATIVE}|derivative|derivee) (?:of|de){_THIS}{_THEN}{_FUNCTION}{_RESPECT}"),
    ("differentiate", rf"(?:{_ASK}{_THEN})?{_BY_X}{_X}(?: ?\}})? ?(?P<formula>{_BRACKETED}){_BLANK}"),
    ("differentiate", rf"{_DEFINED}{_GIVEN}{_F_OF_X}{_SO}{_ASK} {_PRIMED}"),
    ("differentiate", rf"{_ASK} (?P<name>[a-z])'\({_X}\){_IF}(?P=name)\((?P=unknown)\) ?= ?{_F}"),
    ("differentiate", rf"{_GIVEN}y ?= ?{_F}{_SO}{_ASK} {_DY_DX}"),
    ("differentiate", rf"{_ASK} {_DY_DX}{_IF}y ?= ?{_F}"),
    (
        "solve",
        rf"(?:solve|reso(?:us|udre|lvez)){_REALS}{_EQUATION}{_REALS}(?: {_METHOD})?"
        rf"(?: for {_X}(?: and [a-z])?,?)?{_THEN}{_F}"
        rf"{_REALS}(?: for (?P<respect>[a-z])(?: and [a-z])?)?",
    ),
    (
        "solve",
        rf"(?:{_FIND}|what are|quelles sont) (?:(?:all|all the|the)(?: real)? (?:solutions|roots) (?:of|to)"
        rf"|(?:toutes )?les solutions de){_EQUATION}{_THEN}{_F}",
    ),
    ("find", rf"{_ASK} (?:the solution (?:of|to)|la solution de){_EQUATION}{_THEN}{_F}"),
    ("find", rf"{_ASK}{_VALUE_OF} {_X}(?:{_IF}| ?: ?){_F}"),
    ("find", rf"for wh(?:at|ich)(?: values? of)? {_X} (?:does|is) {_F}(?: hold| true)?"),
    ("find", rf"{_GIVEN}{_F}{_SO}{_ASK}{_VALUE_OF} {_X}"),
)
# In English, "derive" asks where a formula comes from.
_DERIVE = re.compile(r"\b([Dd])érive\b")
_BARE = re.compile(rf"(?P<formula>[^=?]+?){_BLANK}")
_IS_A_SUM = re.compile(r"[+*÷^=√]|[\d)}] [-/x] |[a-z]{3}")  # 1914-1918, 9/11 and 4x4 are not


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str], list[tuple[Kind, re.Pattern[str]]]]:
    closing = re.compile(rf"(?:[.?,;:] |(?<=[^(]) | ?[(\[])(?:{_HARMLESS})[.!]?[)\]]?$", re.IGNORECASE)
    shapes = [(kind, re.compile(shape, re.IGNORECASE)) for kind, shape in _SHAPES]
    return re.compile(_OPENING, re.IGNORECASE), closing, shapes


def is_ready() -> bool:
    """Compiling the shapes takes too long for a caller that must not wait."""
    return bool(_patterns.cache_info().currsize)


def prepare() -> None:
    _patterns()


def may_set_one(question: str) -> bool:
    """A quick test that most other questions fail."""
    if len(question) > MAX_CHARACTERS:
        return False
    return bool(_CUE.search(lower := question.lower()) or not _WORD.search(lower))


def _shaped(text: str, closing: str) -> Task | None:
    french, whole = bool(_FRENCH.search(text.lower())), bool(_WHOLE.search(closing))
    for kind, shape in _patterns()[2]:
        if not (match := shape.fullmatch(text)):
            continue
        parts = match.groupdict()
        named = {parts.get(name) or "" for name in ("unknown", "respect", "respect2")} - {""}
        formulas = notation.formulas(match["formula"], french=french, relations=kind in ("solve", "find"))
        if formulas and len(named) < 2:
            wanted: Kind = "find" if kind == "solve" and _ONE_NUMBER.search(closing) else kind
            return Task(wanted, formulas, min(named, default=""), parts.get("at") or "", whole)
    bare = _BARE.fullmatch(text)
    formulas = notation.formulas(bare["formula"], french=french) if bare and _IS_A_SUM.search(text) else ()
    return Task("value", formulas, whole=whole) if formulas and not notation.has_variables(formulas[0]) else None


def task_of(question: str) -> Task | None:
    opening, harmless, _ = _patterns()
    text, closing = notation.plain(_DERIVE.sub(r"\1ériver", question)), ""
    text = opening.sub("", text, count=1)
    for _ in range(5):
        text = re.sub(r"(?<!\.)\.$", "", text.rstrip(" ?,;:")).rstrip()
        if task := _shaped(text, closing):
            return task
        if not (last := harmless.search(text)):
            break
        text, closing = text[: last.start()], last[0] + closing
    return None
