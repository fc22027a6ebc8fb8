"""A matrix in a CSV or xlsx file, with or without the names of its rows and columns."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from derive.errors import InputError, Location, suggestion
from derive.reading.float_noise import without_noise
from derive.reading.sheets.cells import SheetRow, is_date
from derive.reading.sheets.decimal_marks import readings
from derive.reading.sheets.files import read_rows, split_at_spaces
from derive.reading.sheets.headers import is_comment
from derive.reading.sheets.sheet import why_no_number


class SheetMatrix(Struct, frozen=True):
    """The entries as a model file would have them, in the order of the names."""

    row_names: list[str]
    column_names: list[str]
    entries: list[list[str]]


def read_matrix(
    path: Path, row_names: Sequence[str] | None, column_names: Sequence[str] | None
) -> SheetMatrix:
    """Where no names are given, the matrix is square and the file must name its states."""
    file, rows = str(path), _rows(path)
    if row_names is None or column_names is None:
        row_names = column_names = _states_named_in(rows, file)
    height, width = len(row_names), len(column_names)
    body = rows[-height:]
    extent = max(len(row.cells) for row in rows)
    if len(rows) - height not in (0, 1) or extent - width not in (0, 1):
        cause = (
            f"it has {len(rows)} rows and {extent} columns, but the model needs {height} by "
            f"{width} entries, with at most a row and a column of names."
        )
        raise InputError(cause, Location(file, rows[0].line))
    labelled = max(len(row.cells) for row in body) > width
    columns = list(range(width))
    if len(rows) > height:
        header = [(name, rows[0].line) for name in rows[0].cells[-width:]]
        columns = _positions(column_names, header, file)
    if labelled:
        labels = [(row.cells[0], row.line) for row in body]
        body = [body[index] for index in _positions(row_names, labels, file)]
    elif list(row_names) == list(column_names):
        body = [body[index] for index in columns]  # unnamed rows stand in the order of the header
    entries = [
        [_entry("".join(row.cells[labelled + c :][:1]), Location(file, row.line)) for c in columns]
        for row in body
    ]
    return SheetMatrix(list(row_names), list(column_names), without_noise(entries))


def _rows(path: Path) -> list[SheetRow]:
    """The rows without comments, titles, and the empty columns around them."""
    rows, delimiter = read_rows(path)
    rows = [row for row in rows if not is_comment(row)] or rows
    if delimiter is None:
        rows = split_at_spaces(rows)
    while len(rows) > 1 and _is_title(rows[0]):
        rows = rows[1:]
    used = [index for row in rows for index, cell in enumerate(row.cells) if cell]
    return [SheetRow(row.cells[min(used) : max(used) + 1], row.line) for row in rows]


def _is_title(row: SheetRow) -> bool:
    first, *others = filter(None, row.cells)
    return not others and not readings(first)


def _states_named_in(rows: Sequence[SheetRow], file: str) -> list[str]:
    header, *body = rows
    labels = [row.cells[0] for row in body]
    # A word that stands above a column and before a row is a name, and not a symbolic entry.
    has_both = any(len(label) > 2 and label.isalpha() and label in header.cells for label in labels)
    if len(body) > 1:
        if max(len(row.cells) for row in rows) == len(body) and not has_both:
            return list(header.cells)
        has_corner = len(header.cells) > len(body)
        above = {name.casefold() for name in header.cells[has_corner:]}
        has_the_labels = above == {label.casefold() for label in labels}
        if has_the_labels and not (has_corner and readings(header.cells[0])):
            return labels
    if all(len(row.cells) == len(rows) + 1 for row in rows) and not has_both:
        return [row.cells[0] for row in rows]
    cause = (
        "it does not name the same states above its columns and before its rows. "
        "Name them there, with no other row or column, or list 'states' in the model."
    )
    raise InputError(cause, Location(file, header.line))


def _positions(names: Sequence[str], found: Sequence[tuple[str, int]], file: str) -> list[int]:
    """Where each of the model's names stands among those in the file."""
    spellings = {name.casefold(): name for name in names}
    positions: dict[str, int] = {}
    for index, (typed, line) in enumerate(found):
        name = typed if typed in names else spellings.get(typed.casefold())
        if name is None:
            cause = f"the model has no state '{typed}'.{suggestion(typed, names)}"
            raise InputError(cause, Location(file, line))
        positions.setdefault(name, index)
    if absent := [name for name in names if name not in positions]:
        raise InputError(f"the state '{absent[0]}' is missing.", Location(file, found[0][1]))
    return [positions[name] for name in names]


def _entry(cell: str, location: Location) -> str:
    """An empty cell is 0. No entry is in the thousands, so a comma in a number marks decimals."""
    if is_date(cell):
        raise InputError(f"'{cell}' {why_no_number(cell)}", location)
    return (cell.replace(",", ".") if "," in readings(cell) else cell) or "0"
