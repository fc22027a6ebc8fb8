"""A folder or a zip of hand-ins, as the record of what is marked and what is left."""

import hashlib
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import TypeAlias

from msgspec import Struct

from derive.assignments.authors import authors_of
from derive.assignments.grading.other_papers import OtherPapers
from derive.assignments.grading.record import (
    Attachment,
    Doubt,
    PartMark,
    Placement,
    Record,
    Score,
    Stray,
)
from derive.assignments.grading.scores import doubting_follow_through
from derive.assignments.hand_ins import check_hand_in
from derive.assignments.key import Key, KeyPart, KeyVariant
from derive.assignments.submissions import files_in, sections_of
from derive.assignments.tasks import tasks_of
from derive.assignments.typed_work.part_marks import NO_WORK, mark_work
from derive.assignments.typed_work.versions import UNKNOWN_VERSION, class_of, on_own_version
from derive.assignments.typed_work.work import with_items_labelled
from derive.errors import InputError, Location
from derive.reading.hand_ins import HandIn, read_hand_in
from derive.reading.hand_ins.archives import class_folder
from derive.records import replace

NO_FILE = "no file was handed in."
_EMPTY_FILE = "the file is empty."
_IN_CODE = "no work was found but for any in the notebook's code, which is not read."
# What typesetting leaves beside a source is attached, but is not read as work.
_BY_PRODUCTS = (".aux", ".log", ".out", ".toc", ".bib", ".bbl", ".sty", ".cls", ".fls", ".py")


class HandedFile(Struct, frozen=True):
    name: str  # its path within the folder
    attachment: Attachment
    refusal: str = ""  # why it could not be unpacked


class StudentFiles(Struct, frozen=True):
    who: KeyVariant  # the student's own paper or, with versions, their row of the roster
    key: Key  # with just the paper against which they are marked
    files: tuple[HandedFile, ...]


Runner: TypeAlias = Callable[
    [Callable[[StudentFiles], Score], Sequence[StudentFiles]], Iterable[Score]
]


def record_of_hand_ins(
    key: Key,
    source: Path,
    unpacked: Path,
    is_result: Callable[[Path], bool],
    placements: Mapping[str, Placement],
    run: Runner = map,
    roster: Path | None = None,
) -> Record:
    """A zip's files are kept in `unpacked`, for markers. `is_result` tells grading's own files."""
    if key.versions and not roster:
        cause = "the key has versions, and does not know the students. Add --roster class.csv."
        raise InputError(cause, Location(str(source)))
    students, papers = (
        class_of(key, roster) if roster else (key, {v.id: [v.id] for v in key.variants})
    )
    own: dict[str, list[HandedFile]] = defaultdict(list)
    strays, doubts = [], []
    with class_folder(source) as (folder, refused):
        paths = [path for path in files_in(folder, but=unpacked) if not is_result(folder / path)]
        for path, author in authors_of(paths, students).items():
            attachment = _attached(folder / path, None if source.is_dir() else unpacked)
            id = author.variant.id if author.variant else ""
            if not id:
                stray = hashlib.sha256(f"{path.as_posix()}{attachment.digest}".encode()).hexdigest()
                cause = f"{path.as_posix()}: {author.doubt}"
                strays.append(Stray(stray[:20], cause, (attachment,), author.likely))
                id = placements[stray[:20]].student if stray[:20] in placements else ""
            if id in papers:
                own[id].append(HandedFile(path.as_posix(), attachment, refused.get(path, "")))
            elif id:
                doubts.append(Doubt(id, "", f"{path.as_posix()} is given to an unknown student."))
    tasks = [
        StudentFiles(students.variant(id), key.of([paper]), tuple(files))
        for id, files in own.items()
        for paper in papers[id]
    ]
    marked: dict[str, list[Score]] = defaultdict(list)
    for score in run(score_of, tasks):
        marked[score.id].append(score)
    scores, others = [], OtherPapers(key)
    for who in students.variants:
        if who.id in marked:
            scores.append(_checked(on_own_version(marked[who.id]), others))
        elif not who.dropped:
            paper = key.variant(papers[who.id][0])
            scores.append(_score(who, paper, (_missing(part, NO_FILE) for part in paper.parts)))
    doubts += [Doubt(score.id, "", UNKNOWN_VERSION) for score in scores if not score.variant]
    return Record(tuple(scores), tuple(doubts), tuple(strays))


def _checked(score: Score, others: OtherPapers) -> Score:
    if not score.variant:
        return score
    return replace(score, marks=doubting_follow_through(others, score.variant, score.marks))


def _score(who: KeyVariant, variant: KeyVariant, marks: Iterable[PartMark]) -> Score:
    """Without a roster's columns, the gradebook knows the student by the paper's ID."""
    own = {} if who.id == who.name else {"id": who.id}
    return Score(who.id, variant, tuple(marks), who.name or "", who.identifiers or own)


def _attached(path: Path, unpacked: Path | None) -> Attachment:
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()[:20]
    if unpacked:
        (unpacked / digest).mkdir(parents=True, exist_ok=True)
        path = Path(shutil.copyfile(path, unpacked / digest / path.name))
    return Attachment(path, "file", digest)


def score_of(student: StudentFiles) -> Score:
    (variant,) = student.key.variants
    found: dict[str, list[PartMark]] = defaultdict(list)
    unread, texts = [], []
    for file in student.files:
        if file.attachment.path.suffix.lower() not in _BY_PRODUCTS:
            try:
                if file.refusal:
                    raise InputError(file.refusal)
                hand_in = read_hand_in(file.attachment.path)
                texts.append(hand_in.text)
                for mark in _marks_in(student.key, hand_in, file.name):
                    found[mark.part.label].append(mark)
            except InputError as error:
                unread.append(f"{file.name}: {error.cause}")
    attachments = tuple(file.attachment for file in student.files)
    marks = (
        _agreed(found[part.label]) or _not_found(part, bool(found[part.label]), unread, texts)
        for part in variant.parts
    )
    return _score(student.who, variant, (replace(mark, attachments=attachments) for mark in marks))


def _marks_in(key: Key, hand_in: HandIn, name: str) -> Iterator[PartMark]:
    problems = key.variants[0].problems
    is_notebook = name.lower().endswith(".ipynb")
    if not (hand_in.text.strip() or is_notebook):
        return
    try:
        sections = [*sections_of(hand_in.text, Path(name), len(problems), None)]
    except InputError:
        doubt = "the work has no headings that match the paper's, such as 'Problem 2'."
        parts = key.variants[0].parts
        yield from (PartMark(part, "", None, doubt=doubt, work=hand_in.text) for part in parts)
        return
    for section in sections:
        problem, report, cause = problems[section.number - 1], None, ""
        model, text = key.model_of(problem), with_items_labelled(problem.parts, section.text)
        try:
            if model:
                report = check_hand_in(tasks_of(key, problem, problem.parts), hand_in, text)
        except InputError as error:
            cause = f"the work was not checked: {error.cause}"
        for mark in mark_work(problem, model, text, report):
            if is_notebook and (mark.looks_empty or mark.doubt == NO_WORK):
                mark = replace(mark, looks_empty=False, doubt=_IN_CODE)
            yield replace(mark, points=None, doubt=cause) if cause else mark


def _agreed(found: Sequence[PartMark]) -> PartMark | None:
    """One mark from all of a student's files. Two drafts must both be right."""
    marks = [mark for mark in found if not mark.looks_empty]
    if not marks:
        return None
    if len(marks) == 1 or all(mark.points is not None for mark in marks):
        return marks[0]
    doubtful = next(mark for mark in marks if mark.points is None)
    others = (f"\n\nIn another file:\n{mark.work}" for mark in marks if mark is not doubtful)
    doubt = f"several files have work on it, and in one, {doubtful.doubt}"
    return replace(doubtful, doubt=doubt, suggested=None, work=doubtful.work + "".join(others))


def _not_found(
    part: KeyPart, has_heading: bool, unread: Sequence[str], texts: Sequence[str]
) -> PartMark:
    """It looks empty only if the work can be nowhere else, since one key gives all such a zero."""
    whole = "\n\nIn another file:\n".join(filter(str.strip, texts))
    if unread:
        return PartMark(part, "", None, doubt=unread[0])
    if whole and not has_heading:
        doubt = "no heading for this problem was found, so here is all of the work."
        return PartMark(part, "", None, doubt=doubt, work=whole)
    return _missing(part, _EMPTY_FILE if texts and not whole else NO_WORK)


def _missing(part: KeyPart, cause: str) -> PartMark:
    """Not a zero, since the work may be on paper, late, or under another name."""
    return PartMark(part, "", None, doubt=cause, looks_empty=True, suggested=Fraction())
