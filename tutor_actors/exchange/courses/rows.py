"""The rows of a delimited file, each with its line."""

import csv
import io
from collections.abc import Iterator

from tutor_actors.exchange.courses.sheet import Unreadable
from tutor_actors.exchange.sentences import Sentence

Row = tuple[int, list[str]]


def rows_of(text: str, separator: str, *, strict: bool = True) -> Iterator[Row]:
    """Without the empty rows, or the empty cells that a spreadsheet leaves at the end of a row."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != " ", strict=strict)
    line = 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise Unreadable(Sentence("open_quote"), line) from error
