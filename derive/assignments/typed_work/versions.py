"""Typed work on a paper that many students sat: who they are, and which version each one had."""

from collections.abc import Sequence
from pathlib import Path

from derive.assignments.grading.answer_sheet import variant_column
from derive.assignments.grading.record import Score
from derive.assignments.grading.students import Students
from derive.assignments.key import Key, KeyVariant
from derive.assignments.roster import read_roster
from derive.assignments.roster_layouts import STUDENT_TITLES, roster_entries
from derive.errors import InputError
from derive.reading.sheets import read_sheet
from derive.records import replace

UNKNOWN_VERSION = (
    "the work does not show which version it is. Give it in a column 'version' of the roster."
)


def class_of(key: Key, roster: Path) -> tuple[Key, dict[str, list[str]]]:
    """A key that has the students and no problems, and by ID the papers that each may have sat."""
    students, sheet = read_roster(roster), read_sheet(roster, STUDENT_TITLES)
    column, versions = variant_column(sheet), Students(key)
    stated = {} if column is None else {row.line: row.cells[column] for row in sheet.rows}
    current = [variant.id for variant in key.variants if not variant.dropped]
    makeups = {variant.id for variant in key.variants if variant.makeup}
    papers = {}
    for student, entry in zip(students, roster_entries(roster), strict=True):
        papers[student.id] = [student.id] if student.id in makeups else current
        if version := stated.get(entry.location.line or 0):
            match = versions.paper(version)
            if not match.variant:
                raise InputError(match.doubt, entry.location)
            papers[student.id] = [match.variant.id]
    variants = [
        KeyVariant(id=s.id, name=s.name, identifiers=dict(s.identifiers), problems=[])
        for s in students
    ]
    return Key(title=key.title, course=key.course, models={}, variants=variants), papers


def on_own_version(scores: Sequence[Score]) -> Score:
    """Of one student's scores on several versions, the one that their right values point to.

    It must have a right value that no other has, and lack none that another has. A choice or a
    verdict says nothing, since a wrong one is often right on another version.
    """
    right = [_right_values(score) for score in scores]
    for score, own in zip(scores, right, strict=True):
        if sum(own > other for other in right) == len(scores) - 1:
            return score
    if all(mark.looks_empty for score in scores for mark in score.marks):
        return scores[0]
    return replace(scores[0], variant=None, marks=())


def _right_values(score: Score) -> set[str]:
    full = (m.part for m in score.marks if m.points == m.part.worth and not m.remark)
    return {part.label for part in full if not part.choices and part.right().exact_texts()}
