"""Refusing a key that is provably wrong. Each step costs more than the last, and most questions stop early."""

import re

from tutor_actors.errors import NotLoaded
from tutor_actors.marking import loading, quantities
from tutor_actors.marking.solving import sums, tasks
from tutor_actors.model.questions import Question

_ONE_SUM = re.compile(r"(?:[A-Za-z']++:? )*+(\d++ ?[-+*/×÷−][-+*/×÷−\d ]++)[=?. ]*+")


def _is_a_number(key: str) -> bool:
    return any(map(str.isdigit, key[:3])) and bool((found := quantities.read(key)) and not found.unit)


def _gives(formula: str, keys: tuple[str, ...]) -> bool:
    if (value := sums.value(formula)) is None:
        return False
    return all(key == str(value) or ((found := quantities.read(key)) and value in found.number.values) for key in keys)


def check_key(question: Question, *, waits: bool = True) -> bool:
    """Whether it took the algebra. The question is one that `keys.checked` gave.

    Unless it `waits`, this raises `NotLoaded` rather than load anything.
    """
    if question.check not in ("number", "math", "choice", "text") or question.tolerance or question.unit:
        return False
    if not tasks.may_set_one(question.text):
        return False
    keys: tuple[str, ...] = (question.key, *question.also)
    if (only := _ONE_SUM.fullmatch(question.text)) and _gives(only[1], keys):
        return False
    if not (keys := tuple(filter(_is_a_number, keys)) if question.check == "text" else keys):
        return False
    if not waits and not tasks.is_ready():
        raise NotLoaded(tasks.prepare)
    task = tasks.task_of(question.text)
    if not task or (task.kind in ("value", "simplify") and _gives(task.formulas[0], keys)):
        return False
    if not waits:
        loading.require_solver()
    judge = loading.solver()
    with loading.IN_USE:
        judge(task, question, keys)
    return True
