"""The record of a scanned class. Clear marks are scored, and all else awaits a person."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from derive.answers.fields import WHOLE_ANSWER
from derive.assignments.grading.record import (
    Doubt,
    PartMark,
    Placement,
    Record,
    ReturnedPage,
    Score,
)
from derive.assignments.grading.scores import AWAITS_A_PERSON, mark_answers
from derive.assignments.key import Key, KeyVariant
from derive.assignments.roster import Student
from derive.publishing.folders import write_file
from derive.reading.sheets import csv_text
from derive.records import replace
from derive.scanning.owners import REPEATED, Owners, ReadPage
from derive.scanning.pen_marks import PenMark, doubt_about
from derive.scanning.pile import Pile

_NO_MARK = "nothing is marked."


def record_of_scans(key: Key, pile: Pile, placements: Mapping[str, Placement]) -> Record:
    """Also writes `pages.csv` into the pile, with what became of every page."""
    owners = Owners(key, pile, placements)
    by_student = defaultdict(list)
    for leaf in owners.leaves:
        if leaf.student:
            by_student[leaf.student].append(leaf)
    named = {v.id: v for v in key.variants if v.codes and not v.codes.has_id_grid}
    students = {student.id: student for student in pile.roster} | {
        v.id: Student(v.id, v.name, v.identifiers)
        for v in named.values()
        if v.id in by_student or not v.dropped
    }
    scores: list[Score] = []
    doubts: list[Doubt] = []
    for id in [*students, *sorted(by_student.keys() - students)]:
        leaves, student = by_student.get(id, []), students.get(id, Student(id, None))
        score = Score(id, None, (), student.name or "", dict(student.identifiers))
        sat = Counter(leaf.variant.id for leaf in leaves if leaf.variant).most_common(1)
        if leaves and (variant := key.variant(sat[0][0]) if sat else named.get(id)):
            paper = _Paper(key, variant, leaves)
            score = replace(score, variant=variant, marks=paper.marks(), sheets=paper.sheets())
            doubts += (Doubt(id, "", _missing(page)) for page in paper.missing)
        else:
            doubts.append(Doubt(id, "", "no page of this student's paper was found."))
        if pile.roster and id not in students:
            doubts.append(Doubt(id, "", "the roster has no such ID."))
        scores.append(score)
    if not pile.roster and any(leaf.has_grid for leaf in owners.leaves):
        doubts.append(Doubt("", "", "the IDs were not checked. To check them, add --roster."))
    doubts += _of_repeats(owners.leaves)
    rows = ([x.scan.place, x.student, x.student and x.page, x.fate] for x in owners.leaves)
    write_file(pile.folder / "pages.csv", csv_text([["scan", "id", "page", "not counted"], *rows]))
    return Record(tuple(scores), tuple(doubts), tuple(owners.strays.values()))


def _of_repeats(leaves: Sequence[ReadPage]) -> Iterator[Doubt]:
    places = [leaf.scan.place for leaf in leaves if leaf.fate == REPEATED]
    if places:
        more = f" So are {len(places) - 1:,} more, which pages.csv lists." if places[1:] else ""
        yield Doubt("", "", f"{places[0]}: it is doubled exactly, and counts once.{more}")


def _missing(page: int) -> str:
    return f"page {page} is missing."


class _Paper:
    """One student's pages."""

    def __init__(self, key: Key, variant: KeyVariant, leaves: Sequence[ReadPage]) -> None:
        assert variant.codes
        self._key, self._variant = key, variant
        forms = (leaf.form for leaf in leaves if leaf.variant is variant and leaf.form)
        self._form = next(forms, key.scan_forms[variant.codes.forms[-1]])
        # Of the leaves that a person has given one number, the first is the page itself.
        self._leaves = sorted(leaves, key=lambda leaf: (leaf.page, not self._is_read(leaf)))
        self._pages: dict[int, list[ReadPage]] = defaultdict(list)
        for leaf in self._leaves:
            self._pages[leaf.page].append(leaf)
        self.missing = [n for n in range(1, self._form.pages + 1) if n not in self._pages]
        read = (leaf.reading for leaf in leaves if leaf.reading)
        self._made = [m for x in read for part in x.parts.values() for m in part.marks if m.is_made]

    def sheets(self) -> tuple[ReturnedPage, ...]:
        """A page that was scanned twice may be another student's, so it waits."""
        parts = list(zip(self._variant.parts, self._form.parts, strict=True))
        return tuple(
            ReturnedPage(
                leaf.whole.path,
                {
                    part.label: (places.outlines[0].y if places.outlines else places.room[0])
                    for part, places in parts
                    if places.page == leaf.page and leaf is self._pages[leaf.page][0]
                },
            )
            for leaf in self._leaves
            if not leaf.rivals
        )

    def marks(self) -> tuple[PartMark, ...]:
        unscored = [self._unscored(index) for index in range(len(self._variant.parts))]
        answers = {mark.part.label: mark.answer for mark in unscored if mark.answer}
        scored = mark_answers(self._key, self._variant, answers)
        marks = list(map(_scored, unscored, scored))
        for page in self.missing:
            if all(places.page != page for places in self._form.parts):
                # No part waits for a cover or for rough work, so the first that is scored does.
                at = next((n for n, mark in enumerate(marks) if mark.points is not None), 0)
                doubt = f"{_missing(page)} Give this mark if the paper is to count without it."
                marks[at] = _held(marks[at], doubt)
        return tuple(marks)

    def _is_read(self, leaf: ReadPage) -> bool:
        return bool(leaf.reading) and leaf.variant is self._variant and leaf.form is self._form

    def _unscored(self, index: int) -> PartMark:
        part, places = self._variant.parts[index], self._form.parts[index]
        if places.page in self.missing:
            return PartMark(part, "", None, doubt=_missing(places.page))
        leaf, *extra = self._pages[places.page]
        # Marks are tied to the page as it first came, so a sheet that is added later leaves them.
        digest = min(self._pages[places.page], key=lambda each: each.scan.batch).scan.id
        leaf = replace(leaf, whole=replace(leaf.whole, digest=digest))
        more = [replace(each.whole, role="working", digest=digest) for each in extra]
        if not (leaf.reading and self._is_read(leaf)):
            doubt = "the page could not be aligned, so it is shown whole."
            if leaf.variant and leaf.variant is not self._variant:
                doubt = f"this page is of paper {leaf.variant.id}, whose answers may differ."
            return PartMark(part, "", None, doubt=doubt, attachments=(leaf.whole, *more))
        reading = leaf.reading.parts[index]
        boxes, working = (leaf.cutting(f"{name}-{index + 1}") for name in ("answer", "working"))
        # An empty box is shown with its question, beside which the answer may stand.
        shown = (boxes, replace(working, role="working")) if reading.has_answer else (working,)
        mark = PartMark(part, "", None, doubt=AWAITS_A_PERSON, attachments=(*shown, *more))
        mark = replace(mark, looks_empty=not (reading.has_working or extra or leaf.rivals))
        if places.options:
            mark = self._chosen(mark, index, reading.marks)
        rivals = (x.reading.parts.get(index) if x.reading else None for x in leaf.rivals)
        is_alike = places.options and all(
            x and _inked(x.marks) == _inked(reading.marks) for x in rivals
        )
        if leaf.rivals and not is_alike:
            return replace(mark, doubt=f"page {places.page} was scanned twice; this is the first.")
        return mark

    def _chosen(self, mark: PartMark, index: int, marks: Sequence[PenMark]) -> PartMark:
        """With the answer that the marks spell, or else with the doubt about them."""
        places = self._form.parts[index]
        is_one_of = places.outlines[0].is_round
        if doubt := doubt_about(marks, is_one_of, self._made):
            return replace(mark, doubt=doubt)
        chosen = [name for name, each in zip(places.options, marks, strict=True) if each.is_made]
        problem = next(x for x in self._variant.problems if any(p is mark.part for p in x.parts))
        right = mark.part.right(partial(self._key.model_of, problem))
        answer = right.from_fields({WHOLE_ANSWER: "".join(chosen) if is_one_of else chosen})
        return replace(mark, answer=answer, doubt="" if chosen else _NO_MARK)


def _inked(marks: Sequence[PenMark]) -> list[bool]:
    return [mark.state != "blank" for mark in marks]


def _scored(unscored: PartMark, scored: PartMark) -> PartMark:
    """No square may be the right answer, but only a person can see that none was meant."""
    if not unscored.answer:
        return unscored
    is_empty = unscored.looks_empty and not scored.points
    mark = replace(scored, attachments=unscored.attachments, looks_empty=is_empty)
    return _held(mark, unscored.doubt) if unscored.doubt else mark


def _held(mark: PartMark, doubt: str) -> PartMark:
    suggested = mark.suggested if mark.points is None else mark.points
    return replace(mark, points=None, suggested=suggested, doubt=doubt)
