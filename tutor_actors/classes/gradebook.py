"""A class's course as a table: a row for each pupil, with their totals and then their state on each concept."""

from collections.abc import Iterator

from tutor_actors.classes import overview
from tutor_actors.classes.register import Pupil, Register
from tutor_actors.exchange.exporting import BOM, csv_line
from tutor_actors.model.calendar import iso_day

COLUMNS = (
    "name",
    "login",
    "course",
    "mastered",
    "total",
    "unverified",
    "answers",
    "right",
    "stuck_on",
    "last_studied",
    "forecast",
    "through_a_model",
    "undone_failures",
    "overruled_marks",
    "disputed_marks",
)
_FLAGS = {"unvouched": "unverified", "unlocked": "unlocked by teacher", "reset": "reset by teacher"}


def totals(register: Register, pupil: Pupil) -> dict[str, object]:
    figures, content = pupil.figures, register.content
    values = (
        pupil.member.name,
        pupil.member.login,
        register.course.name,
        figures.mastered,
        len(content.concepts),
        len(figures.unvouched),
        sum(figures.answers),
        sum(figures.answers) - sum(figures.wrong),
        "; ".join(content.names(each.concept for each in figures.troubles if each.stuck)),
        iso_day(pupil.last_day) if pupil.last_day else "never",
        overview.forecast(register, pupil).replace("_", " "),
        figures.relayed,
        figures.undone,
        figures.overruled,
        figures.disputed,
    )
    return dict(zip(COLUMNS, values, strict=True))


def _worded(cell: overview.Cell) -> str:
    return f"{cell.state} ({', '.join(map(_FLAGS.__getitem__, cell.flags))})" if cell.flags else cell.state


def lines(register: Register) -> Iterator[str]:
    concepts = register.content.concepts.values()
    yield BOM + csv_line([*COLUMNS, *(each.name for each in concepts)])
    for pupil in register.pupils:
        yield csv_line([*totals(register, pupil).values(), *map(_worded, overview.cells(pupil, concepts))])
    for member in register.missing:
        blank = [""] * (len(COLUMNS) + len(concepts) - 3)
        yield csv_line([member.name, member.login, register.course.name, *blank])
