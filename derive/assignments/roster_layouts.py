"""Which rows of a roster are students, and which of their cells are the ID and the name."""

import re
import warnings
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from derive.errors import InputError, InputWarning, Location
from derive.reading.sheets import Sheet, SheetRow, column_key, is_missing, read_rows
from derive.reading.sheets.headers import SAMPLE_ROWS, header_index, is_comment


def _titles(listed: str) -> tuple[str, ...]:
    return tuple(_key(title) for title in listed.split(","))


def _key(title: str) -> str:
    """A form may ask "What is your student ID?"."""
    return re.sub(r"[-.:*'?]|^(?:whatis|enter)?your", "", column_key(title))


# Within each list, a student's cell is taken from the first column that has one.
_NUMBER = _titles(
    "SIS User ID, SIS ID, ID number, SID, Student ID, Student ID number, Student number, "
    "Student no, Student nr, Student #, Matriculation number, Matric no, Registration number, "
    "Roll number, Roll no, University ID, OrgDefinedId, UID, UIN, Matrikelnummer, ID-Nummer, "
    "Numéro d'identification, Número de ID, Matrícula, ID, ID no, ID #"
)
_LOGIN = _titles(
    "SIS Login ID, Login ID, Login, Username, User ID, NetID, Email address, Email, "
    "Student email, Mail, E-Mail-Adresse, Adresse de courriel, Dirección de correo"
)
_FIRST = _titles("First name, First, Given name, Given names, Forename, Vorname, Prénom, Nombre")
_LAST = _titles(
    "Last name, Last, Surname, Family name, Nachname, Nom de famille, Nom, Apellidos, Apellido(s)"
)
_FULL = _titles("Full name, Student name, Name, Names, Student, Students, Student names")
_FULL += (_key("Last, First"), _key("Name (Last, First)"))
_ROLE = _titles("Role, Roles, Course role, Role name, Enrollment type, Rolle, Rollen, Rôle, Rol")
STUDENT_TITLES = frozenset(_NUMBER + _LOGIN + _FIRST + _LAST + _FULL)

_CANVAS_COLUMNS = frozenset(_titles("SIS User ID, SIS Login ID, Student"))
_CANVAS_NOTES = ("Points Possible", "Manual Posting", "Muted")
_AVERAGE = re.compile(r"(?:overall|group|class) average|gesamtdurchschnitt|moyenne globale", re.I)
_STAFF = re.compile(
    r"teach|instruct|\bta(?:enrollment)?\b|assistant|tutor|grader|reader|marker|designer|builder"
    r"|observer|manager|admin|librarian|professor|lecturer|staff|studentview|trainer|enseignant",
    re.IGNORECASE,
)
_LEARNER = re.compile(r"\b(?:student|learner)\b", re.IGNORECASE)
_PLACEHOLDERS = ("-", "–", "—", "n/a", "#n/a", "?")
_TITLE = re.compile(
    r"\d.* | .*\d|:|\b(?:roster|class|course|section|students|participants|report)\b", re.IGNORECASE
)
_ADD_A_HEADER = "Put a row above the students that names the columns, such as 'id' and 'name'."


class RosterEntry(Struct, frozen=True):
    """The ID or the name may be empty, but not both."""

    id: str
    name: str
    location: Location
    identifiers: Mapping[str, str] = {}  # by their columns' titles


def roster_entries(path: Path) -> list[RosterEntry]:
    file = str(path)
    rows, delimiter = read_rows(path, STUDENT_TITLES)
    titles = {
        cell for row in rows[:SAMPLE_ROWS] for cell in row.cells if _key(cell) in STUDENT_TITLES
    }
    start = header_index(rows, titles)
    # Sid is a given name, and SID a column.
    if titles <= {"Sid"} or titles.isdisjoint(rows[start].cells):
        return _entries_without_header(rows, file, delimiter)
    for row in rows[:start]:
        if len(_filled(row)) == len(_filled(rows[start])) and not _is_title(row):
            _warn_skipped(row, file, "it is above the header")
    return _entries_under_header(Sheet.below_header(rows[start:], file, delimiter))


class StudentColumns:
    """The columns of a roster, or of an answers file, that say who a row is about."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._titles = {_key(title): title for title in sheet.header if is_about_the_student(title)}
        self.found = {key: sheet.column(title) for key, title in self._titles.items()}

    def cells(self, row: SheetRow) -> dict[str, str]:
        return {key: " ".join(row.cells[index].split()) for key, index in self.found.items()}

    def entry(self, row: SheetRow) -> RosterEntry:
        cells = self.cells(row)
        identifiers = {self._titles[key]: cell for key, cell in _identifiers(cells).items()}
        id = next(iter(identifiers.values()), "")
        return RosterEntry(id, _name(cells), self._sheet.location(row), identifiers)


def is_about_the_student(title: str) -> bool:
    return _key(title) in STUDENT_TITLES


def is_login(title: str) -> bool:
    """Whether a column holds logins or addresses, and not student numbers."""
    return _key(title) in _LOGIN


def _entries_under_header(sheet: Sheet) -> list[RosterEntry]:
    columns = StudentColumns(sheet)
    roles = [sheet.column(title) for title in sheet.header if _key(title) in _ROLE]
    entries = []
    for row in sheet.rows:
        cells, entry = columns.cells(row), columns.entry(row)
        role = " ".join(row.cells[index] for index in roles)
        if _is_canvas_filler(row, cells, entry) or is_no_student(entry):
            continue
        if _STAFF.search(role) and not _LEARNER.search(role):
            _warn_skipped(row, sheet.file, f"its role is '{role}'")
        elif not entry.id and not entry.name.strip(" ,"):
            _warn_skipped(row, sheet.file, "it has neither a name nor an ID")
        else:
            entries.append(entry)
    return entries


def _identifiers(cells: dict[str, str]) -> dict[str, str]:
    """The row's IDs, logins and addresses. The first is the one that the paper gets."""
    keys = [key for key in _NUMBER if not is_missing(cells.get(key, ""))]
    keys += [key for key in _LOGIN if key in cells]
    if _key("SIS Login ID") in cells:  # the column `ID` is then Canvas's own, which nobody knows
        keys.sort(key="id".__eq__)
    found = {key: cells[key].removeprefix("#") for key in keys}  # Brightspace writes #35500
    return {key: cell for key, cell in found.items() if cell and cell.lower() not in _PLACEHOLDERS}


def _name(cells: dict[str, str]) -> str:
    first, last, full = (
        next((cells[key] for key in keys if cells.get(key)), "") for keys in (_FIRST, _LAST, _FULL)
    )
    if first and last:
        return f"{last}, {first}"
    # Beside a column of given names, "Name" may hold the family name alone.
    if first and full and first not in full:
        return f"{full}, {first}"
    if last and full and last not in full:
        return f"{last}, {full}"
    return full or first or last


def _is_canvas_filler(row: SheetRow, cells: dict[str, str], entry: RosterEntry) -> bool:
    if not entry.id and (entry.name or _filled(row)[0]).startswith(_CANVAS_NOTES):
        return True
    if _CANVAS_COLUMNS.isdisjoint(cells) or cells.get("sisuserid"):
        return False
    # The test student's name is translated, but its login is always a long hash.
    has_hash = re.fullmatch(r"[0-9a-f]{40}", cells.get("sisloginid", ""))
    return bool(has_hash) or entry.name.lower() in ("student, test", "test student")


def is_no_student(entry: RosterEntry) -> bool:
    """Moodle's row of averages, and the user that Blackboard makes for a teacher's preview."""
    is_preview = any(cell.lower().endswith("_previewuser") for cell in entry.identifiers.values())
    return is_preview or (not entry.id and _AVERAGE.match(entry.name) is not None)


def _entries_without_header(
    rows: list[SheetRow], file: str, delimiter: str | None
) -> list[RosterEntry]:
    rows = [row for row in rows if not is_comment(row)]
    titles = next((index for index, row in enumerate(rows) if not _is_title(row)), 0)
    for row in rows[:titles]:
        _warn_skipped(row, file, "it looks like a title")
    entries = [_bare_entry(row, file, delimiter) for row in rows[titles:]]
    if len(entries) > 1 and not entries[0].id and all(_is_sure_id(e.id) for e in entries[1:]):
        cause = f"'{entries[0].name}' names no column that derive knows. Use 'id' and 'name'."
        raise InputError(cause, entries[0].location)
    if split := next((row for row in rows[titles:] if len(_words(row)) > 1), None):
        message = f"with no header, '{', '.join(_words(split))}' is read as 'Last, First'."
        warnings.warn(f"{Location(file, split.line)}: {message} {_ADD_A_HEADER}", InputWarning, 2)
    return entries


def _bare_entry(row: SheetRow, file: str, delimiter: str | None) -> RosterEntry:
    location, words = Location(file, row.line), _words(row)
    ids = [cell for cell in _filled(row) if _is_id(cell)]
    numbers = [cell for cell in ids if "@" not in cell]
    if len(numbers) > 1 or len(words) > (2 if delimiter == "," and not ids else 1):
        raise InputError(f"it is not clear which cell is what. {_ADD_A_HEADER}", location)
    return RosterEntry(next(iter(numbers + ids), ""), ", ".join(words), location)


def _words(row: SheetRow) -> list[str]:
    return [" ".join(cell.split()) for cell in _filled(row) if not _is_id(cell)]


def _is_id(cell: str) -> bool:
    return " " not in cell and re.search(r"[\d@]", cell) is not None


def _is_sure_id(cell: str) -> bool:
    return re.search(r"@|\d{3}|^\d+$", cell) is not None


def _is_title(row: SheetRow) -> bool:
    return is_comment(row) or (not _is_id(first := _filled(row)[0]) and bool(_TITLE.search(first)))


def _filled(row: SheetRow) -> list[str]:
    return [cell for cell in row.cells if cell]


def _warn_skipped(row: SheetRow, file: str, reason: str) -> None:
    message = f"{Location(file, row.line)}: skipped the row '{_filled(row)[0]}', as {reason}."
    warnings.warn(message, InputWarning, stacklevel=2)
