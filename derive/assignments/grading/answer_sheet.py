"""The answers file: each row as one student's answers to one paper."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from derive.assignments.grading.attempt_order import AttemptOrder
from derive.assignments.grading.columns import expected_titles, find_columns
from derive.assignments.grading.record import Doubt, Placement, Stray
from derive.assignments.grading.students import Match, Students
from derive.assignments.key import Key, KeyVariant
from derive.assignments.roster import loose_id
from derive.assignments.roster_layouts import (
    RosterEntry,
    StudentColumns,
    is_no_student,
)
from derive.errors import InputError, Location
from derive.reading.sheets import Sheet, SheetRow, read_sheet
from derive.records import replace

# In the column `id`, this marks the template's row of examples.
EXAMPLES = "# how to type"

_EMPTY_ROW = "the row has no answers, so they may not have been typed in yet."
_EMPTY_COLUMN = "no row has an answer to this part, so they may not have been typed in yet."
_CUT_BY_MOODLE = "Moodle's download may cut an answer at '<'. Look at the attempt on the site."
_ROWS_TO_EXPECT_AN_ANSWER = 5
_LIKE_A_TAG = re.compile(r"<\S")
_KINDS_WITH_ARROWS = ("graph", "v-structures")


@dataclass(frozen=True)
class Submission:
    id: str
    variant: KeyVariant | None  # none if the key does not have it
    line: int
    answers: dict[str, str]  # by label, for the parts that have a column
    marks: dict[str, str]  # a person's
    name: str = ""
    identifiers: dict[str, str] = field(default_factory=dict)  # by title: the roster's, or its own
    canvas_id: str = ""  # if Canvas wrote the row
    held: dict[str, str] = field(default_factory=dict)
    """By label, why the cell may not be all that the student gave. A person then decides."""

    @property
    def is_empty(self) -> bool:
        return not any([*self.answers.values(), *self.marks.values()])


def labels_of(key: Key) -> list[str]:
    return list(dict.fromkeys(part.label for variant in key.variants for part in variant.parts))


def variant_column(sheet: Sheet) -> int | None:
    return next((n for n in map(sheet.find, ("variant", "version")) if n is not None), None)


class AnswerSheet:
    """Its submissions are in the file's order."""

    def __init__(self, path: Path, key: Key, placements: Mapping[str, Placement]) -> None:
        labels = labels_of(key)
        self._placements = placements
        self.strays: dict[str, Stray] = {}  # the rows whose student a person must name
        self._sheet = sheet = read_sheet(path, expected_titles(labels))
        self._has_versions = key.versions
        self._who, self._students = StudentColumns(sheet), Students(key)
        if not self._who.found:
            sheet.column("id")  # raises, with the titles that it has
        self._variant = variant_column(sheet)
        self._columns = find_columns(sheet, labels)
        self.doubts = [
            Doubt("", "", cause, "", sheet.header_line) for cause in self._columns.unread
        ]
        self._order = AttemptOrder(sheet, self._columns)
        self._rows: dict[int, SheetRow] = {row.line: row for row in sheet.rows}
        self.submissions = self._with_holds(list(self._submissions()))
        if not (self.submissions or self.strays):
            raise InputError("it has no students' rows.", Location(sheet.file))
        if not key.versions and not any(map(self._paper_named, sheet.rows)):
            seen = {submission.id for submission in self.submissions}
            absent = (v.id for v in key.variants if not v.dropped and v.id not in seen)
            self.doubts += [Doubt(id, "", "the student has no row.") for id in absent]

    def last(self, attempts: Sequence[Submission]) -> list[Submission]:
        """The last of one student's attempts, or all that may be the last."""
        if len(attempts) == 1:
            return list(attempts)
        lines = {row.line for row in self._order.last([self._rows[a.line] for a in attempts])}
        return [attempt for attempt in attempts if attempt.line in lines]

    def _submissions(self) -> Iterator[Submission]:
        for row in self._sheet.rows:
            entry = self._who.entry(row)
            if EXAMPLES in row.cells[:3] or is_no_student(entry):
                continue
            identifiers = dict(entry.identifiers)
            canvas_id = identifiers.pop("id", "") if self._columns.source == "canvas" else ""
            match = self._students.student(identifiers.values(), entry.name, canvas_id)
            if match.likely and (placement := self._placement(entry, match, match.likely)):
                if not placement.student:
                    continue
                match = self._students.paper(placement.student)
            submission, doubt = self._submission(row, entry.name, identifiers, canvas_id, match)
            if sign := self._columns.unfinished(row):
                doubt = f"an attempt was not marked, as {sign}."
            else:
                yield submission
            self.doubts += [Doubt(submission.id, "", doubt, "", row.line)] if doubt else []

    def _with_holds(self, rows: list[Submission]) -> list[Submission]:
        """A blank is a zero only where the file shows that the student left it blank."""
        answered = [row for row in rows if any(row.answers.values())]
        if self._columns.source == "template":  # its own row may be left above one that was added
            ids = {row.id for row in answered}
            rows = [row for row in rows if row.id not in ids or not row.is_empty]
        empty_columns = {
            label: _EMPTY_COLUMN
            for label in self._columns.answers
            if len(answered) >= _ROWS_TO_EXPECT_AN_ANSWER
            and not any(row.answers[label] for row in answered)
        }
        # Some releases of Moodle take `<- B` for the start of a tag, and drop it.
        may_be_cut = self._columns.source == "moodle" and not any(
            _LIKE_A_TAG.search(answer) for row in answered for answer in row.answers.values()
        )

        def held(row: Submission) -> dict[str, str]:
            if not any(row.answers.values()):
                return dict.fromkeys(row.answers, _EMPTY_ROW)
            return empty_columns | dict.fromkeys(
                self._cut(row) if may_be_cut else (), _CUT_BY_MOODLE
            )

        return [replace(row, held=held(row)) for row in rows]

    def _cut(self, row: Submission) -> Iterator[str]:
        """The parts whose answers may have held a `<`. All of `<0.3, 0.7>` would be gone."""
        cells, columns = self._rows[row.line].cells, self._columns.answers
        for part in row.variant.parts if row.variant else ():
            if part.label in columns and (cell := cells[columns[part.label]]) != "-":
                needs_sign = part.kind in _KINDS_WITH_ARROWS or "<" in str(part.answer)
                if needs_sign or not cell:
                    yield part.label

    def _placement(self, entry: RosterEntry, match: Match, likely: KeyVariant) -> Placement | None:
        """What a person has said of the rows with these IDs and this name, wherever they stand."""
        who = "\n".join([entry.name, *sorted(entry.identifiers.values())])
        id = hashlib.sha256(who.encode(errors="replace")).hexdigest()[:20]
        cause = f"line {entry.location.line}: {match.doubt} Correct the ID, or say whose it is."
        self.strays.setdefault(id, Stray(id, cause, likely=(likely.id,)))
        return self._placements.get(id)

    def _submission(
        self, row: SheetRow, name: str, identifiers: dict[str, str], canvas_id: str, match: Match
    ) -> tuple[Submission, str]:
        student, paper = match.variant, self._paper_named(row)
        id = student.id if student else next(iter(identifiers.values()), canvas_id or name)
        if student:  # a spreadsheet may have dropped the zeros of the row's own ID
            own = {t: id if loose_id(x) == loose_id(id) else x for t, x in identifiers.items()}
            identifiers = student.identifiers or own
        if match.likely:  # its stray is listed
            match = Match(None)
        elif self._has_versions and not paper and not student:
            match = Match(None, "the row names no version in a column 'variant'.")
        elif paper:
            match = self._students.paper(paper) if id else Match(None, "the row has no ID.")
        columns = self._columns
        submission = Submission(
            id,
            match.variant,
            row.line,
            {label: columns.answer(row, label) for label in columns.answers},
            {label: row.cells[index] for label, index in columns.marks.items()},
            (student and student.name) or name,
            identifiers,
            canvas_id,
        )
        return submission, match.doubt

    def _paper_named(self, row: SheetRow) -> str:
        return "" if self._variant is None else row.cells[self._variant]
