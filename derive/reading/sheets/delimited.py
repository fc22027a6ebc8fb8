"""The rows of a text file whose cells are separated by commas, semicolons, tabs or bars."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from derive.errors import InputError, Location
from derive.reading.sheets.cells import SheetRow, tidy
from derive.reading.sheets.headers import SAMPLE_ROWS, header_index, names_found
from derive.reading.sheets.writing import unguarded
from derive.reading.text import LARGEST_FILE

# On a tie the earlier one wins, for it is the less likely to be part of a cell.
_DELIMITERS = "\t;,|"
_NEVER_IN_TEXT = "\0"
_DECLARATION = re.compile(r'"?sep=([^\w\n"])"?[,;\t ]*\n', re.IGNORECASE)

csv.field_size_limit(max(csv.field_size_limit(), LARGEST_FILE))


def delimited_rows(
    text: str, file: str, expected: Collection[str]
) -> tuple[list[SheetRow], str | None]:
    """The rows that are not empty, and their delimiter: None if there is just one column."""
    lines = io.StringIO(text).readlines()
    if text.lstrip().startswith("```"):
        lines = ["\n" if line.startswith("```") else line for line in lines]
    delimiter: str | None
    if declared := _DECLARATION.match(text):
        delimiter, lines[0] = declared[1], "\n"
    else:
        delimiter = _likeliest_delimiter(lines, expected)
    rows = []
    for row, last_line in _records(lines, delimiter or _NEVER_IN_TEXT):
        if last_line > row.line:
            record = "".join(lines[row.line - 1 : last_line])
            _check_quotes(record, delimiter or _NEVER_IN_TEXT, Location(file, row.line))
        rows.append(row)
    return rows, delimiter


def _records(lines: Sequence[str], delimiter: str) -> Iterator[tuple[SheetRow, int]]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    first_line = 1
    for record in reader:
        cells = tuple(tidy(unguarded(cell)) for cell in record)
        if any(cells):
            yield SheetRow(cells, first_line), reader.line_num
        first_line = reader.line_num + 1


def _check_quotes(record: str, delimiter: str, location: Location) -> None:
    """A stray quote would otherwise swallow the rows below it."""
    unpadded = io.StringIO(re.sub('" +(?![ "])', '"', record))
    try:
        list(csv.reader(unpadded, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        cause = 'a cell opens with a double quote that is not closed. Remove it, or add the last ".'
        raise InputError(cause, location) from None


def _likeliest_delimiter(lines: Sequence[str], expected: Collection[str]) -> str | None:
    merits = {delimiter: _merit(lines, delimiter, expected) for delimiter in _DELIMITERS}
    best = max(merits, key=merits.__getitem__)
    _, agreement, _ = merits[best]
    return best if agreement else None


def _merit(
    lines: Sequence[str], delimiter: str, expected: Collection[str]
) -> tuple[int, float, int]:
    """The names found in the header, how well the rows agree with its width, and that width."""
    rows = [row for row, _ in islice(_records(lines, delimiter), SAMPLE_ROWS)]
    if not rows:
        return 0, 0, 0
    table = rows[header_index(rows, expected) :]
    names, width = names_found(table[0], expected), len(table[0].cells)
    if width == 1:
        return names, 0, width
    agreeing = sum(len(row.cells) > 1 and not any(row.cells[width:]) for row in table)
    # In a list of names, a comma in the odd one does not make two columns.
    if not names and agreeing == 1 and len(rows) > len(table):
        return names, 0, width
    return names, agreeing / len(rows), width
