"""Reading a table from a file, by what the file holds and not by its name."""

from collections.abc import Collection
from pathlib import Path

from derive.errors import InputError, Location
from derive.reading.sheets.cells import SheetRow
from derive.reading.sheets.delimited import delimited_rows
from derive.reading.sheets.headers import header_index
from derive.reading.sheets.sheet import Sheet
from derive.reading.sheets.workbooks import workbook_rows
from derive.reading.text import decode, read_bytes

_ZIP_SIGNATURE = b"PK\x03\x04"
_OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"


def read_sheet(path: Path, expected: Collection[str] = ()) -> Sheet:
    """The table in the file. Names of `expected` columns help to find its header."""
    rows, delimiter = read_rows(path, expected)
    return Sheet.below_header(rows[header_index(rows, expected) :], str(path), delimiter)


def read_rows(path: Path, expected: Collection[str] = ()) -> tuple[list[SheetRow], str | None]:
    """Every row that is not empty, titles included, and the delimiter if there is one."""
    content, file = read_bytes(path), str(path)
    if content.startswith(_OLD_OFFICE_SIGNATURE):
        cause = "it is an old .xls workbook, or has a password. Save it as plain xlsx or as CSV."
        raise InputError(cause, Location(file))
    if content.startswith(_ZIP_SIGNATURE):
        rows, delimiter = workbook_rows(content, file, expected), None
    else:
        rows, delimiter = delimited_rows(decode(content, file), file, expected)
    if not rows:
        raise InputError("it is empty.", Location(file))
    return rows, delimiter
