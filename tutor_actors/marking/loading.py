"""The grammar and the arithmetic behind `math` take time and memory, so only their first use loads them."""

from collections.abc import Callable
from functools import cache
from threading import RLock
from typing import TYPE_CHECKING

from tutor_actors.errors import NotLoaded
from tutor_actors.model.questions import Question

if TYPE_CHECKING:
    from tutor_actors.marking.algebra.marker import Marker
    from tutor_actors.marking.solving.tasks import Task

# Held for each key or answer. mpmath changes its shared precision as it works, and keys are also checked in threads.
IN_USE = RLock()


@cache
def algebra() -> "type[Marker]":
    from tutor_actors.marking.algebra.marker import Marker

    return Marker


@cache
def solver() -> "Callable[[Task, Question, tuple[str, ...]], None]":
    algebra()
    from tutor_actors.marking.solving.judging import judge

    return judge


def require_solver() -> None:
    if not solver.cache_info().currsize:
        raise NotLoaded(solver)


def require(question: Question) -> None:
    """For a caller that must not wait: raises `NotLoaded` if asking or marking it would have to."""
    if (question.check == "math" or question.variables) and not algebra.cache_info().currsize:
        raise NotLoaded(algebra)
