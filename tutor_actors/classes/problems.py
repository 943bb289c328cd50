"""Refusals about classes, and the cleaning of the names in them."""

import unicodedata

from tutor_actors.messages import Problem

MAX_NAME = 80
_JOINERS = "\u200c\u200d"  # some scripts are misspelt without them


class ClassProblem(Problem):
    section = "class_problem"


def one_line(text: str) -> str:
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    return "".join(each for each in spaced if each.isprintable() or each in _JOINERS).strip()


def display_name(text: str, field: str) -> str:
    if not (name := one_line(text)).strip(_JOINERS) or len(name) > MAX_NAME:
        raise ClassProblem("name", field=field, limit=MAX_NAME)
    return name


def typed_code(text: str) -> str:
    """A class's code, however it was spaced, or as part of its link."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).rpartition("code=")[2])).upper()
