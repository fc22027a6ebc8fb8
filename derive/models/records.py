"""The `data` key of a model file: the records that its tables are estimated from."""

from collections.abc import Collection
from typing import TypeAlias

from derive.reading.places import Data, Place
from derive.reading.schemas import Scalar
from derive.reading.sheets import Sheet, read_sheet

# The name of a file beside the model, or rows of which the first is the header.
Records: TypeAlias = Scalar | list[list[Scalar | None]]


def read_records(typed: Records, place: Place, expected: Collection[str] = ()) -> Sheet:
    """The records at `place`. Names of `expected` columns help to find a file's header."""
    if isinstance(typed, str):
        sheet = read_sheet(place.folder / typed, expected)
    else:
        lines = [place.at(index).location.line or index + 1 for index in range(len(typed))]
        sheet = Sheet.of(typed, place.file, lines)
    if not sheet.rows:
        raise place.error("the data have a header but no rows below it.")
    return sheet


def inline(sheet: Sheet) -> Data:
    """The records as a model file holds them."""
    return [list(cells) for cells in (sheet.header, *(row.cells for row in sheet.rows))]
