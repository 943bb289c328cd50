"""How a wrong formula differs from its key, where one small change would mend it."""

import re
from fractions import Fraction

from tutor_actors.marking.algebra import arithmetic, regions, solutions
from tutor_actors.marking.algebra.meaning import Meaning
from tutor_actors.marking.algebra.tree import Node
from tutor_actors.marking.verdicts import NearMiss


def find(key: Node, answer: Node, meaning: Meaning) -> NearMiss | None:
    if key.names != answer.names and set(map(str.lower, key.names)) == set(map(str.lower, answer.names)):
        return "case" if meaning.compare(key.renamed(str.lower), answer.renamed(str.lower)).correct else None
    ours, theirs = list(solutions.expressions(key)), list(solutions.expressions(answer))
    if len(ours) != 1 or len(theirs) != 1 or regions.is_region(key) or "±" in key.parts | answer.parts:
        return None
    wanted, given, comparer = ours[0], theirs[0], meaning.comparer
    if not comparer.compare(wanted, given).correct and comparer.compare(wanted, Node("neg", given)).correct:
        return "sign"
    if not wanted.names and (decimals := re.fullmatch(r"\d*\.(\d+)", given.unsigned().text)):
        exact, rounded = (arithmetic.as_fraction(comparer.real.value(each, {})) for each in (wanted, given))
        return "rounded" if 0 < abs(exact - rounded) < Fraction(1, 10 ** len(decimals[1])) else None
    return None
