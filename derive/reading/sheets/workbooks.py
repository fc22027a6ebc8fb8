"""The rows of an xlsx workbook, as the text that its author saw."""

import io
import re
import warnings
from collections.abc import Collection
from datetime import date, datetime, time
from decimal import Decimal
from fractions import Fraction
from zipfile import ZipFile

from derive.errors import InputError, InputWarning, Location
from derive.reading.sheets.cells import MONTHS, SheetRow, tidy
from derive.reading.sheets.headers import header_index, names_found
from derive.reading.sheets.writing import unguarded

_LARGEST_UNPACKED = 200_000_000
_DIGITS_KEPT = 15
_LARGEST_DENOMINATOR = 100_000
_LITERALS = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')

_Tabs = dict[str, list[SheetRow]]


def workbook_rows(content: bytes, file: str, expected: Collection[str]) -> list[SheetRow]:
    """The rows that are not empty, from the tab with the most expected column names."""
    tabs = _tabs(content, file)
    if not tabs:
        return []
    merits = {
        title: names_found(rows[header_index(rows, expected)], expected)
        for title, rows in tabs.items()
    }
    best, *rivals = (title for title in tabs if merits[title] == max(merits.values()))
    if rivals:
        message = f"{file}: only the tab '{best}' was read, not '{rivals[0]}'."
        warnings.warn(f"{message} To read another, move it to the front.", InputWarning, 2)
    return tabs[best]


def _tabs(content: bytes, file: str) -> _Tabs:
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size <= _LARGEST_UNPACKED:
            with warnings.catch_warnings(action="ignore"):
                return _visible_tabs(content)
    # A damaged archive can raise nearly anything from within zipfile and openpyxl.
    except Exception as error:
        cause = "it is not an xlsx workbook, or it is damaged. Save it again as xlsx or CSV."
        raise InputError(cause, Location(file)) from error
    cause = f"unpacked, it is over the limit of {_LARGEST_UNPACKED:,} bytes."
    raise InputError(cause, Location(file))


def _visible_tabs(content: bytes) -> _Tabs:
    typed = _texts(content, results=False)
    has_formulas = any(
        isinstance(text, _Formula) for tab in typed.values() for text in tab.values()
    )
    results = _texts(content, results=True) if has_formulas else typed
    return {title: _rows(tab | results[title]) for title, tab in typed.items() if tab}


class _Formula(str):
    """A formula's own text, which stands in where no program has stored its result."""


def _texts(content: bytes, *, results: bool) -> dict[str, dict[tuple[int, int], str]]:
    """Each visible tab's cells by line and column."""
    from openpyxl import load_workbook  # Slow to import, and most files are CSV.

    workbook = load_workbook(io.BytesIO(content), read_only=True, data_only=results)
    tabs = {}
    for tab in workbook.worksheets:
        if tab.sheet_state == "visible":
            tab.reset_dimensions()  # Some exporters record a wrong size.
            tabs[tab.title] = {
                (cell.row, cell.column): _Formula(cell.value)
                if cell.data_type == "f"
                else _shown(cell.value, cell.number_format or "")
                for row in tab.iter_rows()
                for cell in row
                if cell.value is not None or cell.data_type == "str"
            }
    return tabs


def _rows(texts: dict[tuple[int, int], str]) -> list[SheetRow]:
    lines = sorted({line for (line, _), text in texts.items() if text})
    columns = sorted({column for _, column in texts})
    return [
        SheetRow(tuple(str(texts.get((line, column), "")) for column in columns), line)
        for line in lines
    ]


def _shown(value: object, number_format: str) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _shown_number(value, _LITERALS.sub("", number_format).split(";")[0])
    if isinstance(value, date):
        # With the month in letters, no reader can take it for a sum or a fraction.
        day = f"{value.day} {MONTHS[value.month - 1]} {value.year}"
        has_time = isinstance(value, datetime) and value.time() != time()
        return f"{day} {value:%H:%M:%S}" if has_time else day
    return tidy(unguarded(str(value).replace("_x000D_", "").replace("\r\n", "\n")))


def _shown_number(value: float, pattern: str) -> str:
    """A format adds zeros and a percent sign, but never hides digits that were typed."""
    number = Decimal(value if isinstance(value, int) else f"{value:.{_DIGITS_KEPT}g}")
    if (
        abs(number) >= 10**_DIGITS_KEPT
        and len(number.normalize().as_tuple().digits) <= _DIGITS_KEPT
    ):
        # A spreadsheet drops any further digits, so zeros in their place would be made up.
        return f"{number.normalize():E}"
    if "/" in pattern:
        ratio = Fraction(number).limit_denominator(_LARGEST_DENOMINATOR)
        if Decimal(f"{float(ratio):.{_DIGITS_KEPT}g}") == number:
            return str(ratio)
    percent = "%" if "%" in pattern else ""
    whole, _, decimals = f"{abs(number.scaleb(2) if percent else number):f}".partition(".")
    whole_pattern, _, decimals_pattern = pattern.upper().partition("E")[0].partition(".")
    whole = whole.zfill(whole_pattern.count("0"))
    decimals = decimals.ljust(decimals_pattern.count("0"), "0")
    return f"{'-' if number < 0 else ''}{whole}{'.' if decimals else ''}{decimals}{percent}"
