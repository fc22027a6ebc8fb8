"""A sheet's columns as the states and measurements that they hold."""

import unicodedata
import warnings
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

import sympy

from derive.errors import InputError, InputWarning, suggestion
from derive.exact.events import Variable
from derive.exact.values import typed_text
from derive.models.naming import find_state, value_of
from derive.reading.sheets import Sheet, SheetRow, is_missing
from derive.reading.sheets.decimal_marks import readings
from derive.records import replace

MOST_COUNTED_RECORDS = 1_000_000


def cells(sheet: Sheet, name: str) -> list[str]:
    column = sheet.column(name)
    return [row.cells[column] for row in sheet.rows]


def warn(sheet: Sheet, row: SheetRow, cause: str) -> None:
    warnings.warn(f"{sheet.location(row)}: {cause}", InputWarning, stacklevel=2)


def warn_of_gaps(sheet: Sheet, name: str, values: Sequence[object | None], remedy: str) -> None:
    gaps = [row for row, value in zip(sheet.rows, values, strict=True) if value is None]
    if gaps:
        others = f" here and in {len(gaps) - 1:,} more" if len(gaps) > 1 else ""
        warn(sheet, gaps[0], f"the value of '{name}' is missing{others}. {remedy}")


def states_found(sheet: Sheet, name: str, key: str) -> tuple[str, ...]:
    """The column's values as they first come up. Spellings such as `2` and `2.0` are one value."""
    column = sheet.column(name)
    spellings: dict[object, str] = {}
    reported = set()
    for row in sheet.rows:
        cell = row.cells[column]
        first = cell if is_missing(cell) else spellings.setdefault(value_of(cell), cell)
        if first != cell and first not in reported:
            reported.add(first)
            remedy = f"If they differ, list both under '{key}'."
            warn(sheet, row, f"'{cell}' in column '{name}' is read as '{first}'. {remedy}")
    if not spellings:
        raise InputError(f"the column '{name}' has no values.", sheet.location(sheet.rows[0]))
    _warn_of_lookalikes(sheet, name, spellings.values())
    return tuple(spellings.values())


def _warn_of_lookalikes(sheet: Sheet, name: str, states: Iterable[str]) -> None:
    """A stray period or a full-width letter makes a new value, which changes every estimate."""
    plain: dict[str, str] = {}
    for state in states:
        first = plain.setdefault(unicodedata.normalize("NFKC", state).lower().rstrip(".,;"), state)
        if first != state:
            row = sheet.rows[cells(sheet, name).index(state)]
            warn(sheet, row, f"'{state}' and '{first}' in column '{name}' count as two values.")


def states_in(sheet: Sheet, variable: Variable) -> list[str | None]:
    """Each row's state, or None. A cell that names no state stays as it was typed."""
    typed = cells(sheet, variable.name)
    meant = {
        cell: find_state(variable, cell) or (None if is_missing(cell) else cell)
        for cell in dict.fromkeys(typed)
    }
    return [meant[cell] for cell in typed]


def declared_states_in(sheet: Sheet, variable: Variable) -> list[str | None]:
    states, declared = states_in(sheet, variable), {None, *variable.states}
    for row, state in zip(sheet.rows, states, strict=True):
        if state not in declared:
            hint = suggestion(str(state), variable.states)
            raise InputError(f"{variable.name} has no state '{state}'.{hint}", sheet.location(row))
    return states


def labelled_rows(sheet: Sheet, name: str, labels: Sequence[str | None]) -> Sheet:
    """The sheet without the rows that have no class."""
    warn_of_gaps(sheet, name, labels, "A row without a class is left out.")
    rows = tuple(row for row, label in zip(sheet.rows, labels, strict=True) if label is not None)
    if not rows:
        raise InputError(f"no row has a value of '{name}'.", sheet.location(sheet.rows[0]))
    return replace(sheet, rows=rows)


def narrowed(sheet: Sheet, measured: Mapping[str, bool]) -> Sheet:
    """Just these columns, with measurements spelt so that they read the same in any sheet."""
    columns = [cells(sheet, name) for name in measured]
    for column, name in zip(columns, measured, strict=True):
        if measured[name]:
            column[:] = map(_plain_number, sheet.numbers(name), column)
    rows = zip(zip(*columns, strict=True), sheet.rows, strict=True)
    body = tuple(SheetRow(row_cells, row.line) for row_cells, row in rows)
    return Sheet(sheet.file, tuple(measured), body, sheet.header_line)


def _plain_number(number: Fraction | None, typed: str) -> str:
    if number is None:
        return ""
    if not typed.strip("-0123456789.") and len(set(readings(typed).values())) == 1:
        return typed
    text = typed_text(sympy.Rational(number.numerator, number.denominator), decimal=True)
    return text + "0" * (len(set(readings(text).values())) > 1)  # 1.234 could have thousands


def row_counts(sheet: Sheet, name: str, variables: Iterable[str]) -> list[int]:
    """How often each row occurs, by the column that a file's `counts` names."""
    top = sheet.location(sheet.rows[0])
    if any(sheet.column(name) == sheet.column(variable) for variable in variables):
        raise InputError(f"'{name}' is a variable, so it cannot say how often a row occurs.", top)
    counts = []
    for row, number in zip(sheet.rows, sheet.numbers(name), strict=True):
        if number is None or number < 0 or number.denominator != 1:
            cause = f"the column '{name}' needs a whole number of records in every row."
            raise InputError(cause, sheet.location(row))
        counts.append(int(number))
    if not 0 < sum(counts) <= MOST_COUNTED_RECORDS:
        raise InputError(
            f"the column '{name}' adds up to {sum(counts):,} records, and must add up to "
            f"between 1 and {MOST_COUNTED_RECORDS:,}.",
            top,
        )
    return counts
