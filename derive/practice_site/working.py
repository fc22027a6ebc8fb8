"""What the site says of a student's working: the checker's verdicts, line by line."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from derive.checker import CheckedStep, Report, Task, check_tasks
from derive.practice_site.markup import render
from derive.records import replace
from derive.rendering.blocks import Paragraph
from derive.rendering.reports.steps import step_inlines, summary, verdict_name

# How the page shows each of the checker's verdicts, from the worst to the best.
_OUTCOMES = {
    "wrong": "wrong",
    "unreadable": "unread",
    "coincidence": "partly",
    "follows": "follows",
    "unchecked": "unread",
    "rounded": "right",
    "correct": "right",
}


def marked_working(tasks: list[Task], text: str) -> dict[str, Any]:
    """A `Marked` of `web/types.d.ts`."""
    report = check_tasks(tasks, text)
    lines = _marked_lines(report)
    # The lines on unreached answers would give those answers away.
    reached = replace(report, answers=tuple(a for a in report.answers if a.reached))
    return {
        "summary": summary(reached),
        "lines": [{"number": x.number, "outcome": x.outcome, "name": x.name} for x in lines],
        "html": render("steps.html", lines=lines),
    }


@dataclass(frozen=True)
class _MarkedLine:
    """A line of working may hold several steps. It has the verdict of the worst."""

    number: int
    outcome: str
    name: str
    steps: list[tuple[str, str, Paragraph]]  # each one's verdict, outcome, and text with its reason


def _marked_lines(report: Report) -> list[_MarkedLine]:
    by_line: dict[int, list[CheckedStep]] = defaultdict(list)
    for step in report.steps:
        by_line[step.line].append(step)
    lines = []
    for number, steps in sorted(by_line.items()):
        worst = min((step.verdict for step in steps), key=list(_OUTCOMES).index)
        shown = [
            (str(step.verdict), _OUTCOMES[step.verdict], Paragraph(step_inlines(report, step)))
            for step in steps
        ]
        lines.append(_MarkedLine(number, _OUTCOMES[worst], verdict_name(worst), shown))
    return lines
