"""Grading a class's typed answers."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from derive.api.showing import FilePath
from derive.assignments.grading.answer_sheet import AnswerSheet, Doubt, labels_of
from derive.assignments.grading.reports import doubts_csv, feedback, scores_csv
from derive.assignments.grading.scores import score_class
from derive.assignments.key import read_key
from derive.assignments.roster import file_stem
from derive.errors import InputError, Location
from derive.publishing.folders import stage, staging, write_file


@dataclass(frozen=True)
class Grades:
    scores: dict[str, dict[str, Fraction | None]]
    """By ID, the points for each label and the `total`. None awaits a person."""
    doubts: tuple[Doubt, ...]
    """What a person should look at."""
    path: Path
    review_path: Path
    feedback_folder: Path


def grade(key: FilePath, answers: FilePath, *, output: FilePath | None = None) -> Grades:
    """Marks an answers file against a `key.json`.

    Writes `scores.csv`, by default beside the answers, and beside that `scores-review.csv` and
    the folder `scores-feedback`.
    """
    read = read_key(Path(key))
    sheet = AnswerSheet(Path(answers), read)
    path = Path(output or Path(answers).with_name("scores.csv"))
    path = path / "scores.csv" if path.is_dir() else path
    review, folder = (path.with_name(path.stem + end) for end in ("-review.csv", "-feedback"))
    for target in (path, review):
        if target.exists() and (target.samefile(key) or target.samefile(answers)):
            cause = "the results would replace this input. Name another file with -o."
            raise InputError(cause, Location(str(target)))
    scores, doubts = score_class(read, sheet)
    write_file(path, scores_csv(scores, labels_of(read)))
    write_file(review, doubts_csv(doubts))
    with staging(folder) as staged:
        for score in scores:
            if score.variant:
                stage(staged / f"{file_stem(score.id)}.txt", feedback(score, read.title))
    points = {
        score.id: {mark.part.label: mark.points for mark in score.marks} | {"total": score.total}
        for score in scores
    }
    return Grades(points, tuple(doubts), path, review, folder)
