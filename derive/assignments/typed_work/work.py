"""A student's work on one problem, cut into its parts."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from string import digits

from msgspec import Struct

from derive.assignments.key import KeyPart
from derive.checker import CheckedStep, Report
from derive.checker.reading.headings import after_label, part_labels
from derive.exact.expressions import Equation
from derive.exact.values import Exact
from derive.solvers.working import is_arithmetic

_PROBLEM_HEADING = re.compile(
    r"(?i)\W*(?:[a-z]*section\W+)?(?:problem|question|exercise|q)\W*\d+\W*"
)
_ANSWER_LINE = re.compile(r"(?i)\W*(?:textbf\W+)?(?:final )?answer\W*?:[*_}]*(.+)")
_END_OF_DOCUMENT = re.compile(r"\s*\\end\{(?:document|enumerate|itemize)\}\s*")
_LIST_COMMAND = re.compile(
    r"(?<!\\)%.*|\\(?P<edge>begin|end)\{(?:enumerate|itemize)\}|(?P<item>\\item\b(?!\s*\[))"
)


class StepChain(Struct, frozen=True):
    """Steps that go on from one left side."""

    steps: tuple[CheckedStep, ...]

    @property
    def is_named(self) -> bool:
        """Whether it says what it works out, and is not arithmetic alone."""
        first = self.steps[0].statement
        return isinstance(first, Equation) and not is_arithmetic(first.left)

    @property
    def values(self) -> tuple[Exact, ...]:
        """What it ends in: one value, or a vector's."""
        return self.steps[-1].values


class PartWork(Struct, frozen=True, dict=True):
    part: KeyPart
    lines: dict[int, str]  # by their numbers in the file
    is_labelled: bool  # whether its label, and not the order of the work, says where it starts
    steps: tuple[CheckedStep, ...]
    is_reached: bool  # by the checker

    @cached_property
    def chains(self) -> list[StepChain]:
        """Those that end in a value."""
        runs: list[list[CheckedStep]] = []
        for step in (step for step in self.steps if step.typed):
            if not runs or (step.typed and step.typed.left):
                runs.append([])
            runs[-1].append(step)
        return [StepChain(tuple(run)) for run in runs if run[-1].values]

    @cached_property
    def text(self) -> str:
        """Without its label and headings."""
        lines = [line for line in self.lines.values() if not _END_OF_DOCUMENT.fullmatch(line)]
        if self.is_labelled and lines:
            lines[0] = after_label(lines[0])
        return "\n".join(line for line in lines if not _PROBLEM_HEADING.fullmatch(line)).strip()

    @property
    def stated_answers(self) -> list[str]:
        """What follows "Answer:", on each line that has it."""
        found = map(_ANSWER_LINE.fullmatch, self.text.split("\n"))
        return [each[1].strip() for each in found if each]


def with_items_labelled(parts: Sequence[KeyPart], text: str) -> str:
    """LaTeX prints the labels of an `enumerate`. One with an item for each part gets them here."""
    depth, ends = 0, []
    for found in _LIST_COMMAND.finditer(text):
        depth += {"begin": 1, "end": -1}.get(found["edge"], 0)
        if found["item"] and depth == 1:
            ends.append(found.end())
    is_one_for_each = len(ends) == len(parts) > 1 and r"\begin{enumerate}" in text
    if is_one_for_each and not part_labels(text):
        for end, part in zip(reversed(ends), reversed(parts), strict=True):
            text = f"{text[:end]}[({part.label.lstrip(digits)})]{text[end:]}"
    return text


def parts_of(parts: Sequence[KeyPart], text: str, report: Report | None) -> Iterator[PartWork]:
    """`text` has the lines of other problems left blank. With no model, there is no report."""
    lines = text.split("\n")
    steps = report.steps if report else ()
    by_letter = {part.label.lstrip(digits): part.label for part in parts}
    labels = {line: by_letter.get(letter, "") for line, letter in part_labels(text).items()}
    starts = dict(labels)
    for step in steps:
        if step.part and step.part not in starts.values():
            starts.setdefault(step.line, step.part)
    if len(parts) == 1 and not labels:
        headings = (n for n, line in enumerate(lines, 1) if _PROBLEM_HEADING.fullmatch(line))
        starts = {min([next(headings, 1), *starts]): parts[0].label}
    owners: dict[int, str] = {}
    for number in range(1, len(lines) + 1):
        owners[number] = starts.get(number, owners.get(number - 1, ""))
    reached = {answer.label for answer in report.answers if answer.reached} if report else set()
    for part in parts:
        own = {n: lines[n - 1] for n, label in owners.items() if label == part.label}
        # A step that the checker gives to no part, such as a picture, counts where it stands.
        # Above the first label it is the problem's statement, and without labels it may be any's.
        elsewhere = "" if labels else part.label
        own_steps = (s for s in steps if (s.part or owners.get(s.line) or elsewhere) == part.label)
        is_labelled = part.label in labels.values()
        yield PartWork(part, own, is_labelled, tuple(own_steps), part.label in reached)
