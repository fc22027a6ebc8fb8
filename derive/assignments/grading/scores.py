"""A whole class's marks. What is in doubt stays empty and is listed; it is never a zero."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Literal, TypeAlias

from derive.answers.close_calls import CloseCall
from derive.assignments.follow_through.problem_marking import NotFollowed, ProblemMarking
from derive.assignments.grading.answer_sheet import AnswerSheet, Submission
from derive.assignments.grading.other_papers import Answered, OtherPapers
from derive.assignments.grading.record import Doubt, PartMark, Record, Score
from derive.assignments.key import Key, KeyPart, KeyVariant
from derive.assignments.points import as_number
from derive.errors import InputError
from derive.reading.sheets.decimal_marks import marks_shown, readings
from derive.records import replace

Attempts: TypeAlias = Literal["review", "last", "best"]  # which of a student's rows counts

_CHOOSE = "To count one of them, add --attempts last or --attempts best."
_UNORDERED = "The file does not tell which is the last attempt."
AWAITS_A_PERSON = "a person marks this part."


def score_class(key: Key, sheet: AnswerSheet, attempts: Attempts = "review") -> Record:
    by_id: dict[str | int, list[Submission]] = defaultdict(list)
    for submission in sheet.submissions:
        by_id[submission.id or submission.line].append(submission)
    scores, doubts, papers = [], list(sheet.doubts), OtherPapers(key)
    for rows in sorted(by_id.values(), key=lambda rows: min(row.line for row in rows)):
        first, *repeats = _counted(key, sheet.last(rows) if attempts == "last" else rows, attempts)
        marks = _marks(key, first)
        if repeats:
            lines = ", ".join(str(row.line) for row in rows)
            cause = f"the ID is on lines {lines}. {_UNORDERED if attempts == 'last' else _CHOOSE}"
            doubts.append(Doubt(first.id, "", cause, "", first.line))
        else:
            marks = _unless_another_paper(papers, first, marks)
        if first.variant:
            marks = doubting_follow_through(papers, first.variant, marks)
        for repeat in repeats:
            marks = _agreed(marks, _marks(key, repeat) if repeat.variant is first.variant else ())
        who = (first.name, first.identifiers, first.canvas_id, first.line)
        scores.append(Score(first.id, first.variant, marks, *who))
    return Record(tuple(scores), tuple(doubts), tuple(sheet.strays.values()))


def mark_answers(key: Key, variant: KeyVariant, answers: Mapping[str, str]) -> tuple[PartMark, ...]:
    """A mark for each part of a paper, given the typed answers by label.

    The answers may be a sheet's, or values that a marker has read off the student's page.
    """
    decimal_marks = marks_shown(map(readings, answers.values()))
    marks: list[PartMark] = []
    for problem in variant.problems:
        marking = ProblemMarking(problem, partial(key.model_of, problem), answers, decimal_marks)
        marks += (_mark(part, answers.get(part.label), marking) for part in problem.parts)
    return tuple(marks)


def read_points(text: str, worth: Fraction) -> Fraction:
    """A mark as a person types it."""
    # 1/2 may be half a point or one of two, and nobody gives points in thousands.
    values = [] if "/" in text or "%" in text else readings(text).values()
    points = min(values, key=abs, default=None)
    if points is None:
        raise InputError(f"the mark '{text[:40]}' is not a number of points.")
    if not 0 <= points <= worth:
        raise InputError(f"the mark is {text[:40]}, but the part is out of {as_number(worth)}.")
    return points


def _counted(key: Key, rows: list[Submission], attempts: Attempts) -> list[Submission]:
    """An attempt that awaits a person is the best if it still may be."""

    def at_most(row: Submission) -> tuple[Fraction, Fraction]:
        marks = _marks(key, row)
        hoped = sum((m.part.worth if m.points is None else m.points for m in marks), Fraction())
        return hoped, Score(row.id, row.variant, marks).so_far

    if attempts == "best" and len(rows) > 1:
        return [max(reversed(rows), key=at_most)]
    return rows


def doubting_follow_through(
    papers: OtherPapers, variant: KeyVariant, marks: tuple[PartMark, ...]
) -> tuple[PartMark, ...]:
    """Another paper's answers follow from each other too, with no work of the student's."""
    by_label = {mark.part.label: mark for mark in marks}
    for problem in variant.problems:
        own = [by_label[part.label] for part in problem.parts]
        followed = [m for m in own if m.remark and m.points == m.part.worth]
        if followed and (other := papers.fitting_problem(variant, answers := _answered(own))):
            labels = ", ".join(answer.label for answer in answers)
            cause = f"it follows through, but the answers to {labels} are right for paper {other}."
            for mark in followed:
                by_label[mark.part.label] = replace(mark, points=None, doubt=cause, remark="")
    return tuple(by_label.values())


def _answered(marks: Sequence[PartMark]) -> list[Answered]:
    return [
        Answered(
            m.part.label, text, m.read_as, m.points == m.part.worth, bool(m.mistake or m.remark)
        )
        for m in marks
        if (text := m.answer or m.read_as)
        and m.part.worth
        and not (m.part.marked_by_hand or m.by_person)
    ]


def _unless_another_paper(
    papers: OtherPapers, row: Submission, marks: tuple[PartMark, ...]
) -> tuple[PartMark, ...]:
    found = row.variant and papers.fitting(row.variant, _answered(marks))
    if not found:
        return marks
    cause = (
        f"the answers to {', '.join(found[1])} are right for paper {found[0]}, and not for this "
        f"one. If the student sat that paper, put {found[0]} in a column 'variant'."
    )
    return tuple(_held(mark, cause if mark.part.label in found[1] else "") for mark in marks)


def _held(mark: PartMark, cause: str) -> PartMark:
    """A loss of points that is in doubt is only suggested, so the total is not final."""
    if not cause or mark.points == mark.part.worth:
        return mark
    held = replace(mark, points=None, suggested=mark.points, mistake=None, remark="")
    return replace(held, doubt=cause, looks_empty=not mark.answer)


def _marks(key: Key, row: Submission) -> tuple[PartMark, ...]:
    marks = mark_answers(key, row.variant, row.answers) if row.variant else ()
    return tuple(
        _persons_mark(mark, given)
        if (given := row.marks.get(mark.part.label))
        else _held(mark, row.held.get(mark.part.label, ""))
        for mark in marks
    )


def _mark(part: KeyPart, typed: str | None, marking: ProblemMarking) -> PartMark:
    answer = typed or ""
    if part.marked_by_hand:
        return PartMark(part, answer, None, doubt=AWAITS_A_PERSON, looks_empty=typed == "")
    if typed is None:
        return PartMark(part, answer, None, doubt="the file has no column for this part.")
    if not answer:
        return PartMark(part, answer, Fraction())
    try:
        earned = marking.credit(part)
    except (CloseCall, NotFollowed) as error:
        return PartMark(part, answer, None, doubt=error.cause)
    except InputError as error:
        return PartMark(part, answer, None, doubt=f"the answer was not read: {error.cause}")
    exact = earned.share * part.worth
    points = exact if earned.share == 1 else _to_hundredths(exact)
    return PartMark(
        part, answer, points, earned.mistake, read_as=earned.read_as, remark=earned.remark
    )


def _persons_mark(mark: PartMark, given: str) -> PartMark:
    try:
        return PartMark(mark.part, mark.answer, read_points(given, mark.part.worth), by_person=True)
    except InputError as error:
        return PartMark(mark.part, mark.answer, None, doubt=error.cause)


def _agreed(marks: Sequence[PartMark], others: Sequence[PartMark]) -> tuple[PartMark, ...]:
    by_label = {mark.part.label: mark for mark in others}

    def agreed(mark: PartMark) -> PartMark:
        other = by_label.get(mark.part.label)
        if other and other.answer != mark.answer:
            mark = replace(mark, work=f"{mark.work}\nIn another row: {other.answer}".strip())
        if mark.points in (None, other and other.points):
            return replace(mark, looks_empty=mark.looks_empty and not mark.work)
        differ = "the rows with this ID earn different marks here."
        return replace(mark, points=None, mistake=None, by_person=False, doubt=differ)

    return tuple(map(agreed, marks))


def _to_hundredths(points: Fraction) -> Fraction:
    """So that the total is the sum of the marks as they are shown."""
    return Fraction(int(points * 100 + Fraction(1, 2)), 100)
