"""derive grade"""

import shlex
from collections import defaultdict
from pathlib import Path
from typing import Literal

import click

import derive
from derive.cli import shared

_MOST_LINES, _MOST_IDS, _LONGEST_ANSWER = 40, 10, 40


@click.command()
@click.argument("key", type=shared.PATH, help="The key.json of a build.")
@click.argument(
    "answers", type=shared.PATH, help="The filled template, a site's export, typed work, or a scan."
)
@click.option(
    "--output", "-o", type=shared.PATH, help="The scores; by default scores.csv by the answers."
)
@click.option(
    "--attempts",
    type=click.Choice(["review", "last", "best"]),
    default="review",
    help="Which of a student's several rows counts.",
)
@click.option("--roster", type=shared.PATH, help="The class, for scans or typed work on versions.")
def grade(
    key: Path,
    answers: Path,
    output: Path | None,
    attempts: Literal["review", "last", "best"],
    roster: Path | None,
) -> None:
    """Mark students' typed answers, work or scanned exams, and write scores and feedback."""
    with shared.progress_bar("Grading") as progress:
        grades = derive.grade(
            key, answers, output=output, attempts=attempts, roster=roster, progress=progress
        )
    report(grades)
    if grades.doubts:
        print(f"To mark what is left, run: derive mark {shlex.quote(str(grades.path))}")


def report(grades: "derive.Grades") -> None:
    final = sum(points["total"] is not None for points in grades.scores.values())
    print(f"Wrote {grades.path}: {final:,} of {len(grades.scores):,} totals are final.")
    print(f"Each student's feedback is in {grades.feedback_folder}")
    print(f"For the gradebook, import {' or '.join(map(str, grades.gradebooks.values()))}")
    if grades.doubts:
        _list_doubts(grades)


def _list_doubts(grades: "derive.Grades") -> None:
    from derive.assignments.grading.score_files import quoted

    groups = defaultdict(list)
    for doubt in grades.doubts:
        groups[doubt.part, doubt.cause].append(doubt)
    print(f"\nFor a person to look at (all are in {grades.review_path}):")
    for (part, cause), doubts in list(groups.items())[:_MOST_LINES]:
        who = ", ".join(doubt.id for doubt in doubts[:_MOST_IDS] if doubt.id)
        if len(doubts) > _MOST_IDS:
            who += f" and {len(doubts) - _MOST_IDS:,} more"
        answer = quoted(doubts[0].answer, _LONGEST_ANSWER) if len(doubts) == 1 else ""
        where = ", ".join(filter(None, [part and f"part {part}", who and f"ID {who}"]))
        print(
            "  " + quoted(f"{where}: {cause}".removeprefix(": ") + (answer and f" [{answer}]"), 400)
        )
    if len(groups) > _MOST_LINES:
        print(f"  … and {len(groups) - _MOST_LINES:,} more.")
