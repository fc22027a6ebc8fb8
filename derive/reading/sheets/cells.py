"""Rows of text cells, and what a cell's text stands for."""

import re
import unicodedata

from msgspec import Struct

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")

_MISSING = frozenset({"", "na", "n/a", "#n/a", "?", "nan", "null"})
_MONTH = f"(?:{'|'.join(MONTHS)})"
_DATE = re.compile(
    rf"(?:\d\d?[-. ]+{_MONTH}(?:[- ]\d{{2,4}})?|{_MONTH}[- ]\d{{1,4}}"
    r"|\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./](?:19|20)\d\d)(?:[ T][\d:]+)?",
    re.IGNORECASE,
)
_INVISIBLE = "\u200b\u200e\u200f\u2060"


class SheetRow(Struct, frozen=True):
    cells: tuple[str, ...]
    line: int


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in _MISSING


def is_date(cell: str) -> bool:
    """Whether the cell is a date, which is what a spreadsheet makes of a fraction like 1/4."""
    return _DATE.fullmatch(cell.strip()) is not None


def tidy(cell: str) -> str:
    """The cell without padding, and with each accented letter in its one standard form."""
    if cell.isascii():
        return cell.strip()
    return unicodedata.normalize("NFC", cell).replace("\xa0", " ").strip().strip(_INVISIBLE).strip()


def column_key(name: str) -> str:
    """What is left of a column's name when case, spaces and underscores do not count."""
    return "".join(tidy(name).casefold().replace("_", " ").split())
