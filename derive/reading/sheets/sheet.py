"""A table with named columns, whose rows remember their lines."""

import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Literal, Self, TypeAlias

from msgspec import Struct

from derive.errors import InputError, InputWarning, Location, suggestion
from derive.reading.sheets.cells import SheetRow, column_key, is_date, is_missing, tidy
from derive.reading.sheets.decimal_marks import marks_shown, readings
from derive.reading.sheets.headers import is_comment

_LONGEST_QUOTE = 40
_TOTAL = re.compile(r"(?:grand )?totals?[\W\d]*(?:students\W*\d*)?", re.IGNORECASE)

# What a file may declare of a column: that it holds numbers or free text, or all of its values.
ColumnType: TypeAlias = Literal["number", "text"] | tuple[str, ...]


class Sheet(Struct, frozen=True, dict=True):
    """Every row is as long as the header. A column that has cells but no name is named ""."""

    file: str
    header: tuple[str, ...]
    rows: tuple[SheetRow, ...]
    header_line: int | None = None
    delimiter: str | None = None
    types: Mapping[str, ColumnType] = {}

    @classmethod
    def of(
        cls,
        rows: Iterable[Iterable[object]],
        file: str,
        lines: Sequence[int] | None = None,
    ) -> Self:
        """A sheet whose header is the first of `rows`; `lines` has a line for each of them."""
        texts = [tuple("" if cell is None else tidy(str(cell)) for cell in row) for row in rows]
        numbered = zip(texts, lines or range(1, len(texts) + 1), strict=True)
        return cls._from_rows([SheetRow(cells, line) for cells, line in numbered], file)

    @classmethod
    def below_header(cls, rows: Sequence[SheetRow], file: str, delimiter: str | None) -> Self:
        """A sheet from a file's header and the rows below it, which may include comments."""
        header, *body = rows
        records = [row for row in body if not _is_aside(row, header)]
        if records and _ends_with_total(records):
            place = Location(file, records.pop().line)
            warnings.warn(f"{place}: skipped this row, as it is a total.", InputWarning, 2)
        return cls._from_rows([header, *records], file, delimiter)

    @classmethod
    def _from_rows(cls, rows: Iterable[SheetRow], file: str, delimiter: str | None = None) -> Self:
        """A sheet whose header is the first of `rows`, less its empty rows and columns."""
        filled = [row for row in rows if any(row.cells)]
        if not filled:
            raise InputError("it has no rows.", Location(file))
        width = len(filled[0].cells)
        padded = [_fitted(row, width, file, delimiter) for row in filled]
        used = [index for index in range(width) if any(cells[index] for cells in padded)]
        header, *body = (
            SheetRow(tuple(cells[index] for index in used), row.line)
            for cells, row in zip(padded, filled, strict=True)
        )
        return cls(file, header.cells, tuple(body), header.line, delimiter)

    def find(self, name: str) -> int | None:
        """The column with this name, exactly or else ignoring case, spaces and underscores."""
        key = column_key(name)
        found = [index for index, title in enumerate(self.header) if title == name] or [
            index for index, title in enumerate(self.header) if column_key(title) == key
        ]
        if any(row.cells[other] != row.cells[found[0]] for other in found[1:] for row in self.rows):
            cause = f"{len(found)} columns are named '{name}'. Rename or remove all but one."
            raise InputError(cause, Location(self.file, self.header_line))
        return found[0] if found else None

    def column(self, name: str) -> int:
        index = self.find(name)
        if index is None:
            cause = f"there is no column '{name}'." + suggestion(name, filter(None, self.header))
            raise InputError(cause, Location(self.file, self.header_line))
        return index

    def declared_type(self, name: str) -> ColumnType | None:
        return self.types.get(self.header[self.column(name)])

    def location(self, row: SheetRow) -> Location:
        return Location(self.file, row.line)

    def numbers(self, column: int | str) -> list[Fraction | None]:
        """The column's exact values, with None for a missing cell."""
        index = self.column(column) if isinstance(column, str) else column
        found = [readings(row.cells[index]) for row in self.rows]
        marks = marks_shown(found)
        return [
            None if is_missing(row.cells[index]) else self._number(row, index, values, marks)
            for row, values in zip(self.rows, found, strict=True)
        ]

    def _number(
        self, row: SheetRow, index: int, values: dict[str, Fraction], column_marks: set[str]
    ) -> Fraction:
        cell = row.cells[index]
        if not values:
            raise self._cell_error(row, index, why_no_number(cell))
        if len(set(values.values())) == 1:
            return next(iter(values.values()))
        marks = column_marks or self._marks
        # Semicolons between cells are the sign of a region where 1.234 may mean 1234.
        if not marks and "." in cell and self.delimiter != ";":
            return values["."]
        if len(marks) == 1:
            return values[next(iter(marks))]
        whole, decimal = cell.replace(",", "").replace(".", ""), cell.replace(",", ".")
        fix = f"Write {whole} if it has thousands, or {decimal}0 if it has decimals."
        raise self._cell_error(row, index, f"can be read in two ways. {fix}")

    @cached_property
    def _marks(self) -> set[str]:
        return marks_shown(readings(cell) for row in self.rows for cell in row.cells)

    def _cell_error(self, row: SheetRow, index: int, problem: str) -> InputError:
        cell = row.cells[index]
        shown = cell if len(cell) <= _LONGEST_QUOTE else cell[:_LONGEST_QUOTE] + "…"
        cause = f"'{shown}' in column '{self.header[index]}' {problem}"
        return InputError(cause, self.location(row))


def why_no_number(cell: str) -> str:
    if is_date(cell):
        return (
            "is a date. Spreadsheets turn fractions such as 1/4 into dates: "
            "format the column as text and type the value again."
        )
    return "is not a number. Write it like 12.5, with no unit, or leave the cell empty."


def _fitted(row: SheetRow, width: int, file: str, delimiter: str | None) -> tuple[str, ...]:
    if any(row.cells[width:]):
        cause = f"this row has {len(row.cells)} cells, but the header has {width}."
        if delimiter:
            cause += f" Put double quotes around a cell that holds {delimiter!r}."
        raise InputError(cause, Location(file, row.line))
    return row.cells[:width] + ("",) * (width - len(row.cells))


def _is_aside(row: SheetRow, header: SheetRow) -> bool:
    """A comment among the rows, or the header again where two files were joined."""
    if sum(map(bool, header.cells)) == 1:
        return False
    return row.cells == header.cells or (is_comment(row) and not any(row.cells[1:]))


def _ends_with_total(rows: Sequence[SheetRow]) -> bool:
    label, *others = filter(None, rows[-1].cells)
    return (
        _TOTAL.fullmatch(label) is not None
        and all(readings(cell.split()[0]) or cell.startswith("=") for cell in others)
        and not any(label in row.cells for row in rows[:-1])
    )
