"""The checker, turned on the worked solutions that a build prints."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from string import digits

from msgspec import Struct

from derive.checker import CheckedStep, Task, check_tasks
from derive.errors import InputError, Location
from derive.exact.expressions import Equation
from derive.reading.places import Place
from derive.rendering.blocks import Document, Paper, PartBlock
from derive.rendering.narration import Blocks
from derive.rendering.papers import ProblemPages
from derive.rendering.templating import Theme
from derive.rendering.writers.latex import write_latex

_ROUNDED = "This holds only to the digits shown, so its sign should be ≈."
_LABEL = re.compile(r"\\hang\{\\textbf\{\(\w*\)\}\}")

# Signs are counted apart from the checker, so that an equation that it overlooks cannot pass.
_MATHEMATICS = re.compile(
    r"\\begin\{drawing\}.*?\\end\{drawing\}|\\\$"
    r"|(\\begin\{align\*\}.*?\\end\{align\*\})|\$([^$]*)\$",
    re.S,
)
_PIECE = re.compile(r"\\[A-Za-z]+|\\.|.", re.S)
_EQUALITIES = ("=", r"\approx", r"\propto", r"\perp")
_ORDERS = ("<", ">", r"\le", r"\ge", r"\ne")
_EVENT = re.compile(r"(\\text\{[^=]*\}|[^\s=()]+) = (\\text\{.*\}|-?[\d.]+|\\;| )+")


class PartWorking(Struct, frozen=True, dict=True):
    """One part's worked solution, with the steps that it points to in earlier parts."""

    task: Task
    latex: str

    @cached_property
    def steps(self) -> tuple[CheckedStep, ...]:
        """The checker's verdicts, and `unreadable` for each equation that it gave none."""
        judged = check_tasks([self.task], self.latex, syntax="latex", strict=True).steps
        missed = Counter(_lines_of_signs(self.latex)) - Counter(step.line for step in judged)
        message = "The checker passed over this equation."
        return (*judged, *(CheckedStep(line, "unreadable", message) for line in missed.elements()))

    @property
    def faults(self) -> list[CheckedStep]:
        return [step for step in self.steps if not _passes(step)]

    def line(self, number: int) -> str:
        return _LABEL.sub("", self.latex.split("\n")[number - 1]).strip()


def verify(
    solutions: Document, problems: Sequence[ProblemPages], theme: Theme, place: Place
) -> int:
    """The number of steps in one variant's solutions, if they all pass."""
    count = 0
    for working in (each for pages in problems for each in workings(pages, solutions.paper)):
        where = f"variant {solutions.variant}, part {working.task.label}"
        with place.blamed(f"{where} cannot be verified"):
            count += len(working.steps)
        if working.faults:
            fault = working.faults[0]
            line = working.line(fault.line)
            number = _line_number(line, write_latex(solutions, theme))
            where += f", line {number} of its solutions' LaTeX," if number else ""
            cause = _ROUNDED if fault.verdict == "rounded" else fault.message
            raise InputError(
                f"{where} fails verification, so nothing was written. {cause}\n  {line}",
                Location(place.file),
            )
    return count


def workings(pages: ProblemPages, paper: Paper) -> Iterator[PartWorking]:
    """A problem's statement and an author's own words may be false on purpose, and are left out."""
    solved = pages.solved
    for part, own, wording in zip(
        solved.record.parts, pages.derivations, pages.answers, strict=True
    ):
        for derivation in [own] if own else wording.statements.values():
            assert solved.model
            task = Task(part.model_for(solved.model), None, derivation, part.label)
            yield PartWorking(
                task, as_printed(pages.narrator.solution(derivation), part.label, paper)
            )


def as_printed(blocks: Blocks, label: str, paper: Paper) -> str:
    """The LaTeX of a part's solution, with its lines broken as they are on this paper."""
    part = PartBlock(f"({label.lstrip(digits)})", "", blocks)  # a wide letter leaves less room
    source = write_latex(Document("", (part,), paper=paper)).partition(r"\begin{document}")[2]
    return source[source.index(r"\hang{") : source.rindex(r"\end{hanging}")]


def _passes(step: CheckedStep) -> bool:
    """A student may write = before a rounded figure. A key may not."""
    is_about = isinstance(step.statement, Equation) and step.statement.links[0].sign == "≈"
    is_definition = step.verdict == "unchecked" and step.claims_nothing
    return step.verdict == "correct" or is_definition or (step.verdict == "rounded" and is_about)


def _line_number(line: str, printed: str) -> int | None:
    return next((n for n, text in enumerate(printed.split("\n"), 1) if text.endswith(line)), None)


def _lines_of_signs(latex: str) -> Iterator[int]:
    """In a sentence, `B = true` names an event and `0 < p < 1` is an assumption."""
    latex = latex.replace(r"$\allowbreak{}$", " ")
    for found in _MATHEMATICS.finditer(latex):
        display, inline = found.groups()
        if not (display or inline) or (inline and _EVENT.fullmatch(inline)):
            continue
        signs = _EQUALITIES + _ORDERS if display else _EQUALITIES
        line, depth = latex.count("\n", 0, found.start()) + 1, 0
        for piece in _PIECE.findall(display or inline):
            line += piece == "\n"
            depth += (piece in ("(", "{")) - (piece in (")", "}"))
            if piece in signs and not depth:
                yield line
