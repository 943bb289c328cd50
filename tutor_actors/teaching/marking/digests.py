"""Short, stored stand-ins for questions and answers."""

from tutor_actors.model.records import Drill
from tutor_actors.teaching.marking.answers import digest


def of_question(text: str) -> int:
    return digest(text)


def of_answer(drill: Drill, text: str) -> int:
    return digest(text)


def fits(stored: int, text: str) -> bool:
    return stored == digest(text)
