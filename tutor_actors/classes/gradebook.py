"""A class's course as a table: a row for each pupil, with their totals and then their state on each concept."""

from collections.abc import Callable, Iterator

from tutor_actors.classes import overview
from tutor_actors.classes.register import Pupil, Register
from tutor_actors.exchange.exporting import BOM, csv_line
from tutor_actors.model.calendar import iso_day

TOTALS: dict[str, Callable[[Register, Pupil], object]] = {
    "mastered": lambda _, pupil: pupil.figures.mastered,
    "total": lambda register, _: len(register.content.concepts),
    "unverified": lambda _, pupil: len(pupil.figures.unvouched),
    "answers": lambda _, pupil: sum(pupil.figures.answers),
    "right": lambda _, pupil: sum(pupil.figures.answers) - sum(pupil.figures.wrong),
    "stuck_on": lambda register, pupil: "; ".join(
        register.content.names(each.concept for each in pupil.figures.troubles if each.stuck)
    ),
    "last_studied": lambda _, pupil: iso_day(pupil.last_day) if pupil.last_day else "never",
    "forecast": lambda register, pupil: overview.forecast(register, pupil).replace("_", " "),
    "through_a_model": lambda _, pupil: pupil.figures.relayed,
    "undone_failures": lambda _, pupil: pupil.figures.undone,
    "overruled_marks": lambda _, pupil: pupil.figures.overruled,
    "disputed_marks": lambda _, pupil: pupil.figures.disputed,
}
_FLAGS = {"unvouched": "unverified", "unlocked": "unlocked by teacher", "reset": "reset by teacher"}


def _worded(cell: overview.Cell) -> str:
    return f"{cell.state} ({', '.join(map(_FLAGS.__getitem__, cell.flags))})" if cell.flags else cell.state


def lines(register: Register) -> Iterator[str]:
    concepts = register.content.concepts.values()
    yield BOM + csv_line(["name", "login", "course", *TOTALS, *(each.name for each in concepts)])
    for pupil in register.pupils:
        totals, states = (of(register, pupil) for of in TOTALS.values()), map(_worded, overview.cells(pupil, concepts))
        yield csv_line([pupil.member.name, pupil.member.login, register.course.name, *totals, *states])
    for member in register.missing:
        yield csv_line([member.name, member.login, register.course.name, *[""] * (len(TOTALS) + len(concepts))])
