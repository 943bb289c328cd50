"""Marking as one word: "right", "wrong", "wrong: <near miss>" or "again: <cause>"."""

from msgspec.structs import replace

from tutor_actors.marking import answers, choice, keys
from tutor_actors.model.questions import Question
from tutor_actors.refusals import Refused


def frozen(check, key, question="?", drill_id="id", **terms):
    checked = keys.checked(Question(question, check, 0, key, **terms))
    return replace(checked, options=choice.ordered(checked.options, drill_id)) if checked.options else checked


def cause(refused):
    return refused.facts.get("cause", refused.code)


def said(drill, answer):
    try:
        mark = answers.mark(drill, answer)
    except Refused as refused:
        return f"again: {cause(refused)}"
    return "right" if mark.correct else f"wrong: {mark.near_miss}" if mark.near_miss else "wrong"


def fault(check, key, **terms):
    """Why the drill is refused, if it is."""
    try:
        frozen(check, key, **terms)
    except Refused as refused:
        return cause(refused)
    return None


def rows(table):
    """Each line is a key, then its answers, parted by three spaces or more."""
    cells = ([cell.strip() for cell in line.split("   ") if cell.strip()] for line in table.strip().splitlines())
    return [(key, answer) for key, *given in cells for answer in given]
