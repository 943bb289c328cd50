"""The grammar and the arithmetic behind `math` take time and memory, so only their first use loads them."""

from functools import cache
from threading import RLock
from typing import TYPE_CHECKING

from tutor_actors.errors import NotLoaded
from tutor_actors.model.questions import Question

if TYPE_CHECKING:
    from tutor_actors.marking.algebra.marker import Marker

# Held for each key or answer. mpmath changes its shared precision as it works, and keys are also checked in threads.
IN_USE = RLock()


@cache
def algebra() -> "type[Marker]":
    from tutor_actors.marking.algebra.marker import Marker

    return Marker


def require(question: Question) -> None:
    """For a caller that must not wait: raises `NotLoaded` if asking or marking it would have to."""
    if (question.check == "math" or question.variables) and not algebra.cache_info().currsize:
        raise NotLoaded(algebra)
