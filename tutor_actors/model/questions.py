"""The questions that a course keeps in stock. Their shape is part of the storage format, like those in `records`."""

from typing import Literal

from msgspec import Struct

Check = Literal["choice", "number", "math", "text", "code", "rubric"]
Form = Literal["lowest_terms", "decimal", "scientific", "expanded", "factored"]

MAX_QUESTIONS = 100_000  # in a course


class StockQuestion(Struct, frozen=True, omit_defaults=True, gc=False):
    """All that a drill freezes. With the check "self", the key is shown and the learner rates their own answer."""

    text: str
    check: Check | Literal["self"]
    rung: int = 0
    key: str = ""
    also: tuple[str, ...] = ()
    options: tuple[str, ...] = ()  # in their author's order
    tolerance: float = 0.0
    rubric: tuple[str, ...] = ()
    exact: bool = False
    form: Form | None = None
    unit: str = ""
    explanation: str = ""  # shown after any answer
    feedback: tuple[tuple[str, str], ...] = ()  # an answer, and what is said to a learner who gives it
    variables: tuple[tuple[str, str], ...] = ()  # of a template: each name, and its values as "2..9" or "2, 3, 5"
