"""The answers file: whose row is whose, and which column is which part."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from derive.assignments.key import Key, KeyVariant
from derive.assignments.roster import loose_id
from derive.errors import InputError, Location, suggestion
from derive.reading.sheets import SheetRow, column_key, read_sheet

# In the column `id`, this marks the template's row of examples.
EXAMPLES = "# how to type"

_ID_COLUMNS = ("id", "student id", "sid", "id number", "sis user id")
_UNREMARKABLE = {"name", "student", "firstname", "lastname", "surname", "email", "section"}
_LABEL = re.compile(
    r"(?:q|question|problem|part)?(\d+)[.(-]?([a-z]+?)\)?\(?(points|pts|marks?)?\)?"
)


@dataclass(frozen=True)
class Doubt:
    """Something that a person should look at."""

    id: str
    part: str
    cause: str
    answer: str = ""
    line: int | None = None


@dataclass(frozen=True)
class Submission:
    id: str
    variant: KeyVariant | None  # none if the key does not have it
    line: int
    answers: dict[str, str]  # by label, for the parts that have a column
    marks: dict[str, str]  # a person's


def labels_of(key: Key) -> list[str]:
    return list(dict.fromkeys(part.label for variant in key.variants for part in variant.parts))


class AnswerSheet:
    def __init__(self, path: Path, key: Key) -> None:
        labels = labels_of(key)
        self._key = key
        self._sheet = sheet = read_sheet(path, [*_ID_COLUMNS, "variant", *labels])
        self.doubts: list[Doubt] = []
        self._id = sheet.column(next((n for n in _ID_COLUMNS if sheet.find(n) is not None), "id"))
        self._variant = sheet.find("variant")
        self._answers: dict[str, int] = {}
        self._marks: dict[str, int] = {}
        self._find_columns(labels)
        self._ids: dict[str, list[str]] = defaultdict(list)
        for variant in key.variants:
            self._ids[loose_id(variant.id)].append(variant.id)
        rows = [row for row in sheet.rows if row.cells[self._id] != EXAMPLES]
        if not rows:
            raise InputError("it has no students' rows.", Location(sheet.file))
        self.submissions = [self._submission(row) for row in rows]
        if self._variant is None or not any(row.cells[self._variant] for row in rows):
            seen = {submission.id for submission in self.submissions}
            absent = (v.id for v in key.variants if not v.dropped and v.id not in seen)
            self.doubts += [Doubt(id, "", "the student has no row.") for id in absent]

    def _find_columns(self, labels: list[str]) -> None:
        sheet = self._sheet
        for index, title in enumerate(sheet.header):
            name = column_key(title)
            found = _LABEL.fullmatch(name)
            if found and (label := found[1] + found[2]) in labels:
                first = (self._marks if found[3] else self._answers).setdefault(label, index)
                if any(row.cells[first] != row.cells[index] for row in sheet.rows):
                    cause = f"two columns stand for '{title}'. Rename or remove one."
                    raise InputError(cause, Location(sheet.file, sheet.header_line))
            elif index not in (self._id, self._variant) and name not in _UNREMARKABLE:
                cause = f"the column '{title}' is no part, so it was not read."
                self.doubts.append(
                    Doubt("", "", cause + _near(title, labels), "", sheet.header_line)
                )
        if not (self._answers or self._marks):
            cause = f"no column is named for a part. The key has {', '.join(labels[:12])}."
            raise InputError(cause, Location(sheet.file, sheet.header_line))

    def _submission(self, row: SheetRow) -> Submission:
        id = row.cells[self._id]
        paper = "" if self._variant is None else row.cells[self._variant]
        found = self._find(paper or id)
        if found is None:
            known = (variant.id for variant in self._key.variants)
            cause = f"the key has no {'variant' if paper else 'ID'} '{paper or id}'."
            cause += _near(paper or id, known)
            if alike := self._ids.get(loose_id(paper or id)):
                cause = f"'{paper or id}' could be {' or '.join(alike)} in the key."
            self.doubts.append(Doubt(id, "", cause, "", row.line))
        elif not id:
            self.doubts.append(Doubt(id, "", "the row has no ID.", "", row.line))
        return Submission(
            found if found and not paper else id,
            self._key.variant(found) if found and id else None,
            row.line,
            {label: row.cells[index] for label, index in self._answers.items()},
            {label: row.cells[index] for label, index in self._marks.items()},
        )

    def _find(self, id: str) -> str | None:
        alike = self._ids.get(loose_id(id), []) if id else []
        current = [each for each in alike if not self._key.variant(each).dropped]
        if current and id not in current and len(alike) > 1:
            return None  # 1 may be the student 001, and not the trial run's variant 1
        return id if id in alike else alike[0] if len(alike) == 1 else None


def _near(word: str, choices: Iterable[str]) -> str:
    hint = suggestion(word[:100], choices)
    return hint if hint.endswith("?") else ""
