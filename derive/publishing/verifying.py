"""The checker, turned on the worked solutions that a build prints."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from derive.checker import CheckedStep, Task, check_tasks
from derive.errors import InputError, Location
from derive.reading.places import Place
from derive.rendering.blocks import Block, Document, Paper, Part
from derive.rendering.papers import ProblemPages
from derive.rendering.templating import Theme
from derive.rendering.writers.latex import write_latex

_PASSING = ("correct", "rounded")


@dataclass(frozen=True)
class Working:
    """One part's worked solution, with the steps that it points to in earlier parts."""

    task: Task
    latex: str

    def checked(self) -> tuple[CheckedStep, ...]:
        return check_tasks([self.task], self.latex, syntax="latex").steps

    def line(self, number: int) -> str:
        return self.latex.split("\n")[number - 1].strip()


def verify(
    solutions: Document, problems: Sequence[ProblemPages], theme: Theme, place: Place
) -> int:
    """The number of steps in one variant's solutions, if they all pass."""
    count = 0
    for working in (each for pages in problems for each in workings(pages, solutions.paper)):
        where = f"variant {solutions.variant}, part {working.task.label}"
        with place.blamed(f"{where} cannot be verified"):
            steps = working.checked()
        if failed := next((step for step in steps if step.verdict not in _PASSING), None):
            line = working.line(failed.line)
            number = _line_number(line, write_latex(solutions, theme))
            where += f", line {number} of its solutions' LaTeX" if number else ""
            raise InputError(
                f"{where} fails verification, so nothing was written. {failed.message}\n  {line}",
                Location(place.file),
            )
        count += len(steps)
    return count


def workings(pages: ProblemPages, paper: Paper) -> Iterator[Working]:
    """A problem's statement and an instructor's own words may be false on purpose, and are left."""
    solved = pages.solved
    for part, derivation in zip(solved.record.parts, solved.derivations, strict=True):
        if solved.model and derivation:
            task = Task(part.model_for(solved.model), None, derivation, part.label)
            yield Working(task, as_printed(pages.narrator.solution(derivation), paper))


def as_printed(blocks: tuple[Block, ...], paper: Paper) -> str:
    """The LaTeX of a part's solution, with its lines broken as they are on this paper."""
    source = write_latex(Document("", (Part("(a)", "", blocks),), paper=paper))
    return source[source.index(r"\begin{hanging}") : source.rindex(r"\end{document}")]


def _line_number(line: str, printed: str) -> int | None:
    line = line.removeprefix(r"\hang{\textbf{(a)}}")
    return next((n for n, text in enumerate(printed.split("\n"), 1) if text.endswith(line)), None)
