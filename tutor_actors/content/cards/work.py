"""How much work a card takes to show, which is done while other learners wait.

The unit is one plain character's passing through a filter.
"""

from dataclasses import dataclass

MAX_PAGE = 1_500_000  # for all the cards of a mock exam
A_MARK = 50
A_FORMULA_CHARACTER = 130
CHARACTERS_COPIED = 5  # in one unit


def marks(text: str) -> int:
    """The characters at which a filter or a pattern may have to stop and do something."""
    return sum(map(text.count, "<&[{}\\"))


@dataclass(slots=True)
class Budget:
    left: int = MAX_PAGE
