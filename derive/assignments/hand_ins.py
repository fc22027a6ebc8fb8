"""Checks a hand-in, so that each verdict has its page and no picture passes as correct."""

from collections.abc import Mapping, Sequence

from derive.checker import CheckedStep, Report, Syntax, Task, check_tasks
from derive.reading.hand_ins import HandIn
from derive.records import replace


def check_hand_in(
    tasks: Sequence[Task],
    hand_in: HandIn,
    section: str | None = None,
    *,
    syntax: Syntax | None = None,
    mean: Mapping[str, str] | None = None,
) -> Report:
    """`section` is the hand-in's text with the lines of other problems left blank."""
    text = hand_in.text if section is None else section
    report = check_tasks(tasks, text, syntax=syntax or hand_in.syntax, mean=mean)
    pictures = {
        number: CheckedStep(
            number, "unchecked", f"Not checked: this is {line.picture}, which a person must read."
        )
        for number, line in enumerate(hand_in.lines, start=1)
        if line.picture and report.lines[number - 1]
    }
    # To the checker, a picture is only a line that it cannot read.
    typed = (step for step in report.steps if step.typed or step.line not in pictures)
    steps = sorted([*typed, *pictures.values()], key=lambda step: step.line)
    places = (hand_in.lines[step.line - 1] for step in steps)
    placed = (replace(s, page=at.page, cell=at.cell) for s, at in zip(steps, places, strict=True))
    return replace(report, steps=tuple(placed))
