"""The `data` key of a model file: the records that its tables are estimated from."""

import warnings
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TypeAlias

from derive.errors import InputError, InputWarning, Location
from derive.reading.float_noise import fewest_digits_in, number_meant
from derive.reading.places import Data, Place
from derive.reading.schemas import Scalar
from derive.reading.sheets import Sheet, SheetRow, read_sheet
from derive.reading.sheets.decimal_marks import readings
from derive.records import replace

# The name of a file beside the model, or rows of which the first is the header.
Records: TypeAlias = Scalar | list[list[Scalar | None]]


def read_records(
    typed: Records, place: Place, expected: Collection[str] = (), columns: Sequence[str] = ()
) -> Sheet:
    """The records at `place`. Names of `expected` columns help to find a file's header.

    `columns` names the columns of a file that has no header.
    """
    if isinstance(typed, str):
        return _checked(_read_file(place.folder / typed, expected, columns), expected, place)
    lines = [place.at(index).location.line or index + 1 for index in range(len(typed))]
    return _checked(Sheet.of(typed, place.file, lines), (), place)


def read_labelled_records(
    typed: Records, place: Place, target: str, features: Sequence[str], columns: Sequence[str] = ()
) -> Sheet:
    """A classifier's records. Without a header, a file may hold the features in their order."""
    names = [target, *features]
    if not isinstance(typed, str) or columns:
        return read_records(typed, place, names, columns)
    sheet = _read_file(place.folder / typed, names)
    if _lacks_header(sheet, names) and (columns := _likely_columns(sheet, target, features)):
        sheet = _read_file(place.folder / typed, names, columns)
        first = zip(sheet.header, sheet.rows[0].cells, strict=True)
        read = ", ".join(f"{name}={cell[:20]}" for name, cell in first)
        message = (
            f"{sheet.location(sheet.rows[0])}: there is no header, so this row is read as "
            f"{read}. To confirm or change that order, list 'columns' in the model."
        )
        warnings.warn(message, InputWarning, stacklevel=2)
    return _checked(sheet, names, place)


def _read_file(path: Path, expected: Collection[str], columns: Sequence[str] = ()) -> Sheet:
    sheet = read_sheet(path, expected, columns)
    digits = fewest_digits_in(cell for row in sheet.rows for cell in row.cells)
    rows = (SheetRow(tuple(number_meant(c, digits) for c in r.cells), r.line) for r in sheet.rows)
    return replace(sheet, rows=tuple(rows))


def _checked(sheet: Sheet, expected: Collection[str], place: Place) -> Sheet:
    if not sheet.rows:
        raise place.error("the data have a header but no rows below it.")
    if _lacks_header(sheet, expected):
        cause = (
            f"there is no column '{next(iter(expected))}'. If the file has no header, list all of "
            "its columns in the model, in order: 'columns: [A, B, …]'."
        )
        raise InputError(cause, Location(sheet.file, sheet.header_line))
    return sheet


def _lacks_header(sheet: Sheet, expected: Collection[str]) -> bool:
    """Whether the top row has no expected name, and is like the rows below it."""
    if sheet.types or not expected or any(sheet.find(name) is not None for name in expected):
        return False
    return (
        len(sheet.header) == 1 < len(expected)  # spaces may be what separates the columns
        or any(map(readings, sheet.header))
        or any(
            a == b != "" for row in sheet.rows for a, b in zip(sheet.header, row.cells, strict=True)
        )
    )


def _likely_columns(sheet: Sheet, target: str, features: Sequence[str]) -> list[str]:
    """The class is last by custom, but first where the last column is a text or a measurement."""
    if len(sheet.header) != len(features) + 1 or not features:
        return []
    rows = [sheet.header, *(row.cells for row in sheet.rows)]
    first, last = (len({cells[end] for cells in rows}) for end in (0, -1))
    if last <= first:
        return [*features, target]
    return [target, *features] if last > len(rows) / 2 else []


def inline(sheet: Sheet) -> Data:
    """The records as a model file holds them."""
    return [list(cells) for cells in (sheet.header, *(row.cells for row in sheet.rows))]
