"""A question whose numbers vary: its wording and its key for given values."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from random import Random

from msgspec.structs import replace

from tutor_actors.marking import loading, variables
from tutor_actors.model.questions import Question
from tutor_actors.refusals import Refused

_NAME = "[A-Za-z][A-Za-z0-9_]{0,19}"
_BLANK = re.compile(rf"\{{ ?({_NAME}) ?\}}")
_TAKES_BRACES = re.compile(r"(?:\\(?:[dt]?frac|sqrt|binom)|[\^_}\]])$")
_SIGN_BEFORE, _POWER_AFTER = re.compile(r"(?:[-+−*×·/÷^]|\\times|\\cdot|\\div) ?$|\w$"), re.compile(r" ?[\^²³!]")
_DIVIDES_BEFORE, _BINDS_AFTER = re.compile(r"(?:[/÷^]|\\div) ?$|\d$"), re.compile(r"[^\W\d]| ?/")


def worked_out(expression: str, values: Mapping[str, int | float | Fraction]) -> str:
    """A key for a `number` or `math` drill: `a/b` gives "3/4", and `ax + ab` gives "3x + 12".

    Nothing is rounded. A fraction is written as a decimal if it can be and a decimal went into it. This refuses with
    `bad_key` what a `math` drill would refuse as its key, and loads the same libraries: see `loading.require`.
    """
    loading.algebra()
    from tutor_actors.marking.algebra.substitution import substituted

    with loading.IN_USE:
        return substituted(expression, values)


def _needs_brackets(value: str, before: str, after: str) -> bool:
    """`{a}^2` must not show -3^2, whose value is not the key's."""
    if value[0] == "-" and (_SIGN_BEFORE.search(before) or _POWER_AFTER.match(after)):
        return True
    return "/" in value and bool(
        _DIVIDES_BEFORE.search(before) or _POWER_AFTER.match(after) or _BINDS_AFTER.match(after)
    )


def worded(text: str, template: Question, values: tuple[str, ...]) -> str:
    """The text with each value in its place. Braces that are also LaTeX's, as in `\\frac{a}{b}`, stay."""
    named = {name: value for (name, _), value in zip(template.variables, values, strict=True)}
    is_latex = "\\" in text or "$" in text

    def shown(blank: re.Match[str]) -> str:
        before, after = text[max(0, blank.start() - 8) : blank.start()], text[blank.end() : blank.end() + 2]
        if (value := named.get(blank[1])) is None:
            return blank[0]
        if is_latex and _TAKES_BRACES.search(before):
            return f"{{{value}}}"
        return f"({value})" if _needs_brackets(value, before, after) else value

    return _BLANK.sub(shown, text) if named else text


def instance(template: Question, values: tuple[str, ...]) -> Question:
    """The fixed question that these values give. One that is no template is its own instance."""
    if not values:
        return template
    named = {name: variables.number(value) for (name, _), value in zip(template.variables, values, strict=True)}
    return replace(
        template,
        text=worded(template.text, template, values),
        key=worked_out(template.key, named),
        also=tuple(worked_out(each, named) for each in template.also),
        explanation=worded(template.explanation, template, values),
        feedback=tuple((answer, worded(said, template, values)) for answer, said in template.feedback),
        variables=(),
    )


def draws(template: Question, seed: str, count: int) -> Iterator[tuple[str, ...]]:
    """Up to `count` different sets of values, at random."""
    combinations, random = variables.Combinations(template), Random(seed)
    if combinations.count <= count**2:
        return map(combinations.at, random.sample(range(combinations.count), min(count, combinations.count)))
    return map(combinations.at, dict.fromkeys(random.randrange(combinations.count) for _ in range(count)))


def samples(template: Question) -> list[tuple[str, ...]]:
    """The values to try it on: the first of each variable, the last, and a few that are the same every time."""
    in_question = set(_BLANK.findall(template.text))
    for name, _ in template.variables:
        if not re.fullmatch(_NAME, name) or name not in in_question:
            raise Refused("bad_variable", cause="unused" if re.fullmatch(_NAME, name) else "name", name=name)
    if not any(name in template.key for name, _ in template.variables):
        raise Refused("bad_variable", cause="key", name=template.variables[0][0])
    combinations = variables.Combinations(template)
    if combinations.count < 2:
        raise Refused("bad_variable", cause="fixed", name=template.variables[0][0])
    ends = combinations.at(0), combinations.at(combinations.count - 1)
    return list(dict.fromkeys((*ends, *draws(template, template.text, 4))))
