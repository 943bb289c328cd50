"""A question's formula as text for the algebra. Only notation with one usual meaning is let through."""

import re

from tutor_actors.marking import latex, units

_DIVIDED = "§"  # ÷ for a while, as it binds less tightly than the stroke of a fraction
_BOLD = re.compile(r"(?<![\w)])\*\*(?=\S)([^*]+(?:\*[^*]+)*)(?<=\S)\*\*(?![\w(])")
_CASES = re.compile(r"\\begin\{cases\}(.*)\\end\{cases\}", re.DOTALL)
_UNACCENTED = str.maketrans("éèêÉ", "eeeE")

_N = r"(-?\d+(?:[.,/]\d+)*|\(-\d+(?:[.,/]\d+)?\)|\\frac\{\d+\}\{\d+\})"
# Words have no order of operations, so each of these is a whole formula.
_IN_WORDS = [
    (re.compile(pattern, re.IGNORECASE), formula)
    for pattern, formula in (
        (rf"{_N} plus {_N}|(?:the sum of|la somme de) {_N} (?:and|et(?: de)?) {_N}", "({})+({})"),
        (rf"{_N} (?:minus|moins) {_N}", "({})-({})"),
        (rf"{_N} (?:times|fois|multiplied by|multiplie par) {_N}", "({})*({})"),
        (rf"(?:the product of|le produit de) {_N} (?:and|et(?: de)?|par) {_N}", "({})*({})"),
        (rf"{_N} (?:divided by|divise par|:) {_N}", "({})/({})"),
        (rf"{_N} ?(?:%|percent|per cent|pour cent) (?:of|de) {_N}", "({})/100*({})"),
        (rf"(?:les )?(\d+/\d+|\\frac\{{\d+\}}\{{\d+\}}) (?:of|de) {_N}", "({})*({})"),
        (rf"(?!-){_N} (?:squared|au carre)", "({})^2"),
        (rf"(?!-){_N} (?:cubed|au cube)", "({})^3"),
        (rf"(?!-){_N} (?:to the power(?: of)?|(?:à la )?puissance) {_N}", "({})^({})"),
    )
]
_FUNCTIONS = r"\\?(?:(?:arc)?(?:sin|cos|tan)|sec|csc|cot|ln|log ?_|exp|sqrt|abs|pi)|\\frac|\\binom|e(?= ?\^)"
_FUNCTION = re.compile(_FUNCTIONS)
_SIGNS = re.compile(r"[-+*/÷^(){}\[\]|!√π°,.\da-zF ]+")
_RELATION = re.compile(r"[<>]=|[=<>≤≥]")
_BETWEEN_EQUATIONS = re.compile(r",? (?:and|et) | ?; ?|, ")
# A function's name has become an F.
_UNCLEAR = re.compile(
    r"\*\*|//|--|\+\+|!!|\d[eE][-+]?\d"  # code
    r"|\.(?!\d)|(?<!\d),|,(?!\d)|(?<![\d.,])(?<!\d )0\d|\.\d+\."  # lists, dates and binary
    r"|^- |^\(?(?:[a-z]|\d+)\) |[^-+*/÷^ ] [(\[]\d+[)\]]$"  # a dash, a label, or the marks that it is worth
    r"|[-+*/÷].*\d ?!$"  # an exclamation, or a factorial
    r"|[fgh] ?\(|j|d ?[a-z/}]|[a-z]\d"  # a function, the engineer's i, a differential, x2
    r"|[\w)}] x [\w(]|\d [hmsgtl]\b.*\d [hmsgtl]\b"  # x for times, and units
    r"|\[[^(\]]*\](?! ?\{)|^\{"  # the whole part and the fractional part
    r"|√[\w.]+[-+/]|\^-?1/|[/÷] ?[\d.,]+ ?\* ?10 ?\^"  # brackets may have been left out
)
_UNBRACED = re.compile(r"(?:_|\\sqrt ?)\d\d")  # in LaTeX, \log_28 is the logarithm of 8
_TIMES = re.compile(r"(?<=[\d)}])(?:[xX](?=\d)| [xX] (?=[\d(]|\\frac))")  # 17 x 23, but not 2x(3+4)
_FRACTION = re.compile(r"(?<![\w^./√)}])(?:\d+ )?\d+/\d+(?![\w^./!(])")
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?![\d,])")
_DOTTED_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}\.\d{3}(?![\d.])")


def has_variables(formula: str) -> bool:
    return bool(re.search("[a-z]", _FUNCTION.sub("", formula)))


def plain(question: str) -> str:
    """On one line, without LaTeX's dress, bold type or the accents on e."""
    text = _CASES.sub(lambda cases: cases[1].replace("\\\\", ";").replace("&", ""), _BOLD.sub(r"\1", question))
    text = re.sub(r"(?<=[^\s:.?;])(?<![a-z]{4})[ \r]*\n\s*", "; ", text.strip())
    text = re.sub(r"\\div\b|\\div(?=\d)|[÷➗]", _DIVIDED, text.replace("{,}", ",")).replace("—", " ; ")
    return " ".join(latex.plain(text).split()).replace(_DIVIDED, "÷").translate(_UNACCENTED)


def _is_a_product(letters: str) -> bool:
    """As `xy` and `abc` are, and no word or unit is."""
    in_order = len(letters) < 4 and list(letters) == sorted(set(letters)) and letters not in ("an", "as", "at", "by")
    return in_order and set(letters).isdisjoint("eiou") and not units.read(letters)


def _expression(text: str) -> str | None:
    for pattern, formula in _IN_WORDS if re.search("[a-z]{2}|:", text) else ():
        if match := pattern.fullmatch(text):
            text = formula.format(*filter(None, match.groups()))
    bare = _FUNCTION.sub("F", text := text.strip())
    if _UNBRACED.search(text) or "F" in text or not _SIGNS.fullmatch(bare) or _UNCLEAR.search(bare):
        return None
    if not all(map(_is_a_product, re.findall("[a-z]{2,}", bare))):
        return None
    if "÷" in text or " / " in text:
        text = _FRACTION.sub(r"(\g<0>)", text)
    return text


def formulas(text: str, *, french: bool, relations: bool = False) -> tuple[str, ...]:
    """None, one, or two where a comma may mark thousands or decimals. Equations are parted by a semicolon."""
    if relations:
        parts = _BETWEEN_EQUATIONS.split(text)
        if not all(_RELATION.search(part) and all(map(_expression, _RELATION.split(part))) for part in parts):
            return ()
        found = None if "÷" in text and "/" in text else ";".join(parts)
    else:
        product = _TIMES.sub("*", text)
        found = _expression(text if has_variables(product) else product)
    if not found or not ("," in found or (french and "." in found)):
        return (found,) if found else ()
    grouped = (_DOTTED_THOUSANDS if "," not in found else _THOUSANDS).sub(lambda n: re.sub("[.,]", "", n[0]), found)
    readings = dict.fromkeys(each.replace(",", ".") for each in ((found, grouped) if french else (grouped, found)))
    return tuple(each for each in readings if not re.search(r"\.\d+\.", each))
