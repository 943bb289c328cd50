"""What a learner can choose about a table of cards, and what the reader says that it chose."""

from msgspec import Struct


class TableOptions(Struct, frozen=True):
    """Whatever is left unsaid, the reader chooses."""

    columns: tuple[int, ...] = ()  # counted from 1: the front, the back, and any that are shown after the answer
    header: bool | None = None
    separator: str = ""  # any text, or a name such as "tab"
    both_directions: bool = False


UNSAID = TableOptions()


class TableReport(Struct, frozen=True):
    chosen: TableOptions  # with nothing unsaid, but that a workbook has no separator
    titles: tuple[str, ...]  # one for each column, which is empty if no header names it
    rows: tuple[tuple[str, ...], ...]  # the first ones below the header, each with a cell for every column
