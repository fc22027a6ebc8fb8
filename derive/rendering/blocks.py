"""The few kinds of block that documents are made of. Writers know these and nothing else."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, TypeAlias

from msgspec import Struct

from derive.notation.formulas import EquationChain
from derive.rendering.drawings import Drawing
from derive.rendering.inlines import Line, Text

if TYPE_CHECKING:
    from derive.assignments.page_plan import PagePlan
    from derive.assignments.scan_forms import PaperCodes

Paper: TypeAlias = Literal["letter", "a4"]


class Heading(Struct, frozen=True):
    """Level 1 is a problem's. The note, such as its points, stands at the right margin."""

    content: Line
    level: Literal[1, 2] = 1
    note: str = ""
    starts_page: bool = False


class Paragraph(Struct, frozen=True):
    content: Line


class Items(Struct, frozen=True):
    items: tuple[tuple[Block, ...], ...]
    numbered: bool = False


class Verbatim(Struct, frozen=True):
    """Lines in a fixed-width font; long ones wrap."""

    text: str


class Equations(Struct, frozen=True):
    """Displayed chains. If numbered, each link has a line and a number of its own, from 1."""

    chains: tuple[EquationChain, ...]
    numbered: bool = False


class Table(Struct, frozen=True):
    """The header repeats on each page. `marked` rows are shaded; footer rows follow a rule."""

    header: tuple[Line, ...]
    rows: tuple[tuple[Line, ...], ...]
    footer: tuple[tuple[Line, ...], ...] = ()
    caption: Line = ()
    align: str = ""  # l, c or r for each column; centred where not given
    keys: int = 0  # how many leading columns name the row; a rule follows them
    marked: frozenset[int] = frozenset()
    aside: int | None = None  # as for a figure
    is_dense: bool = False  # in print it has the smallest type, so that much fits on a page


class Figure(Struct, frozen=True):
    drawing: Drawing
    alt: str  # says in words what the drawing shows

    aside: int | None = None
    """In print it stands beside this many of the blocks before it; 0 means as many as fit."""


class Gallery(Struct, frozen=True):
    """Tables and figures side by side, wrapping. A leading figure has the rest beside it."""

    items: tuple[Table | Figure, ...]


class Boxed(Struct, frozen=True):
    """A final answer, framed."""

    blocks: tuple[Block, ...]


class Space(Struct, frozen=True):
    """Room to write, kept on the same page as the question above it."""

    centimetres: float


class PartBlock(Struct, frozen=True):
    """A part of a problem: a hanging label such as (a), a note such as its points, its blocks."""

    label: str
    note: str
    blocks: tuple[Block, ...]


Length: TypeAlias = Literal["short", "medium", "long"]  # for a count, a number, or a formula


class Blank(Struct, frozen=True):
    """A box for one line of an answer."""

    label: Line
    length: Length = "medium"


class BlankTable(Struct, frozen=True):
    """A table to fill in. A cell that is false is shaded."""

    rows: tuple[Line, ...]
    columns: tuple[Line, ...]
    cells: tuple[tuple[bool, ...], ...]
    length: Length = "medium"


class OptionsBlock(Struct, frozen=True):
    """Each has a circle or, if several may be chosen, a square."""

    label: Line
    options: tuple[tuple[Block, ...], ...]
    several: bool = False


class BlankArea(Struct, frozen=True):
    """A box as wide as the line, to write or draw in."""

    label: Line
    centimetres: float


class AnswerBoxes(Struct, frozen=True):
    """Where a student puts a part's answer."""

    fields: tuple[Blank | BlankTable | OptionsBlock | BlankArea, ...]

    def as_text(self) -> Iterator[Block]:
        """For writers that draw no boxes."""
        rule = Text("_" * 24)
        for field in self.fields:
            if isinstance(field, BlankTable):
                rows = (
                    (label, *((Text("" if used else "—"),) for used in cells))
                    for label, cells in zip(field.rows, field.cells, strict=True)
                )
                yield Table(((), *field.columns), tuple(rows), keys=1)
            elif isinstance(field, OptionsBlock):
                yield from [Paragraph(field.label)] * bool(field.label)
                yield from (PartBlock("☐" if field.several else "○", "", x) for x in field.options)
            elif isinstance(field, Blank):
                yield Paragraph((*field.label, Text(" "), rule))
            else:
                yield from (Paragraph(field.label), Space(field.centimetres))


Block: TypeAlias = (Heading | Paragraph | Items | Verbatim | Equations | Table) | (
    Figure | Gallery | Boxed | Space | PartBlock | AnswerBoxes
)


class ExamPart(Struct, frozen=True):
    question: PartBlock
    room: float  # centimetres to work in
    boxes: AnswerBoxes
    options: tuple[str, ...] = ()  # what each stands for, if circles or squares are all its boxes


class ExamProblem(Struct, frozen=True):
    statement: tuple[Block, ...]
    parts: tuple[ExamPart, ...]


class ExamWords(Struct, frozen=True):
    """The labels on an exam's cover and at the top of its pages."""

    name: str
    id: str
    version: str
    scratch: str
    id_grid: str
    last_digits: str


class Exam(Struct, frozen=True):
    """A document's content in the pieces that an exam's pages are made of."""

    rules: tuple[Block, ...]
    scores: tuple[tuple[Line, Line, Line], ...]  # a header, a row for each problem, and the total
    problems: tuple[ExamProblem, ...]
    words: ExamWords
    plan: PagePlan | None = None  # by default, what this paper alone needs
    codes: PaperCodes | None = None


class Document(Struct, frozen=True):
    title: str
    blocks: tuple[Block, ...]
    course: str = ""
    subtitle: str = ""  # such as "Solutions", or the due date
    variant: str = ""  # shown on every page
    student: str = ""
    name_line: bool = False  # holds the student's name, or else a rule to write it on
    paper: Paper = "letter"
    variant_word: str = "Variant"  # an exam with no name on it is a version
    is_compact: bool = False  # in print, all is set as tightly as it can still be read
    exam: Exam | None = None  # in print, it takes the place of the blocks
    # Pieces are set apart and then joined. They have no page numbers, and a later one no title.
    piece: Literal["first", "later"] | None = None
