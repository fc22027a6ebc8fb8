"""Blocks once their layout is decided. Each kind has a template of its name for each engine.

Lengths are in points. Heights are estimates, good enough to tell what can share a page.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

from msgspec import Struct

from derive.assignments.scan_forms import ScanForm
from derive.notation.breaking import AlignedLine
from derive.notation.formulas import Formula
from derive.records import replace
from derive.rendering.blocks import Document
from derive.rendering.drawings import Drawing
from derive.rendering.inlines import LineBreak, Text

CENTIMETRE = 72 / 2.54
SIDE_MARGIN = 64.0
TOP_MARGIN = 62.0
COMPACT_MARGIN = 46.0  # on every side
BODY_SIZE = 10.91  # LaTeX's 11pt
TABLE_SIZE = 10.0
LEADING = 1.24  # from baseline to baseline, in ems
BLOCK_GAP = 7.0
PANEL_GAP = 16.0
CELL_PADDING = 6.0
FRAME_PADDING = 7.0
MATH_INDENT = 16.0
WHOLE_PARAGRAPH = 7 * LEADING * BODY_SIZE  # no shorter paragraph is split between pages


class TextArea(Struct, frozen=True):
    """The width of the lines, and the height of a page's text."""

    width: float
    height: float
    math_indent: float = MATH_INDENT
    breaks_pages: bool = True  # false on a canvas, where even a long table is one box
    is_compact: bool = False  # small tables and figures, and no gap left at the foot of a page

    def narrowed(self, by: float) -> TextArea:
        return replace(self, width=self.width - by)


class InlineMath(Struct, frozen=True):
    formula: Formula
    display: bool = False
    scale: float = 1


class Seam(Struct, frozen=True):
    """A place inside a long word or formula where the line may break."""


Run: TypeAlias = Text | InlineMath | LineBreak | Seam


class Prose(Struct, frozen=True):
    """A line of text with nothing unbreakable in it that is wider than its place."""

    runs: tuple[Run, ...] = ()
    height: float = 0
    width: float = 0

    def __bool__(self) -> bool:
        return bool(self.runs)

    @property
    def long(self) -> bool:
        return self.height > WHOLE_PARAGRAPH


class Headline(Struct, frozen=True):
    text: Prose
    level: int
    note: Prose
    note_width: float
    width: float
    starts_page: bool = False


class Passage(Struct, frozen=True):
    text: Prose
    caption: bool = False


class Prompt(Struct, frozen=True):
    """The first paragraph of a Hanging, with the label to its left and a note to its right."""

    label: Prose
    text: Prose
    note: Prose
    note_width: float
    indent: float
    width: float


class Hanging(Struct, frozen=True):
    """A problem's part or a list's item."""

    indent: float
    is_part: bool
    flow: Flow


class Listing(Struct, frozen=True):
    lines: tuple[str, ...]


class Display(Struct, frozen=True):
    lines: tuple[AlignedLine, ...]
    numbers: tuple[int | None, ...]  # one for each line
    scale: float
    width: float  # before scaling
    indent: float
    used: float  # how much of the width its lines take


class Column(Struct, frozen=True):
    width: float  # without padding
    align: str
    wraps: bool


class TableRow(Struct, frozen=True):
    cells: tuple[Prose, ...]
    height: float
    strut: float  # the height that a fraction in it needs, or 0 for plain text
    marked: bool


class Tabular(Struct, frozen=True):
    columns: tuple[Column, ...]
    header: tuple[TableRow, ...]
    rows: tuple[TableRow, ...]
    footer: tuple[TableRow, ...]
    keys: int
    size: float
    long: bool = False  # it may cross pages

    @property
    def width(self) -> float:
        return sum(column.width + 2 * CELL_PADDING for column in self.columns)

    @property
    def height(self) -> float:
        return sum(row.height for row in (*self.header, *self.rows, *self.footer)) + 4


class Picture(Struct, frozen=True):
    drawing: Drawing
    alt: str
    scale: float


class Illustration(Picture, frozen=True):
    """A picture that comes from an instructor's file."""

    file: str


class Panel(Struct, frozen=True):
    """A table with its caption, or a picture, as one box."""

    body: Tabular | Picture
    caption: Prose
    width: float
    height: float


class Shelf(Struct, frozen=True):
    """One row of panels, or a picture with several rows beside it. It stays on one page."""

    picture: Panel | None
    rows: tuple[tuple[Panel, ...], ...]
    rows_width: float


class Beside(Struct, frozen=True):
    """Text, with a picture or a table to its right. It stays on one page."""

    flow: Flow
    width: float  # of the text
    panel: Panel


class Frame(Struct, frozen=True):
    flow: Flow
    long: bool  # it may cross pages, so it has rules above and below but no sides
    snug: float = 0  # its width, where that is less than the line's


class Room(Struct, frozen=True):
    centimetres: float


Alignment: TypeAlias = Literal["left", "centre", "right"]


class CanvasBox(Struct, frozen=True):
    """A place on a canvas. Its top left corner is `x` across and `y` down from the canvas's."""

    x: float
    y: float
    width: float
    height: float


class CanvasOutline(CanvasBox, frozen=True):
    is_round: bool
    shaded: bool


class CanvasLabel(CanvasBox, frozen=True):
    """One line, halfway up its box. The engine shrinks it if it is too wide."""

    text: Prose
    align: Alignment
    size: float


class CanvasText(CanvasBox, frozen=True):
    """Blocks from the top of the box. The engine shrinks them if they are too tall."""

    flow: Flow
    strut: bool  # the first line is of full height whatever its letters, to line up with a mark

    @property
    def surely_fits(self) -> bool:
        """Whether it is a few words on one line, as `yes` is, which no engine need measure."""
        match self.flow.blocks:
            case [Placed(Passage(Prose([Text()], height, width)))]:
                return height <= self.height and width <= 0.8 * self.width
        return False


class CanvasCode(Struct, frozen=True):
    """A square code of dark and light modules."""

    x: float
    y: float
    module: float
    runs: tuple[tuple[int, int, int], ...]  # of dark modules: the row, the start and the end


class Canvas(Struct, frozen=True):
    """Things at fixed places: the boxes of one answer, or a whole page of an exam."""

    width: float
    height: float
    outlines: tuple[CanvasOutline, ...]
    labels: tuple[CanvasLabel, ...]
    texts: tuple[CanvasText, ...]
    codes: tuple[CanvasCode, ...] = ()


Item: TypeAlias = (Headline | Passage | Prompt | Hanging | Listing | Display) | (
    Tabular | Shelf | Beside | Frame | Room | Canvas
)


@dataclass
class Placed:
    item: Item
    height: float
    head: float  # how much must fit on the page where it starts, with all that is kept with it
    keep: bool = False  # on the same page as the start of what follows
    reserve: bool = False  # `head` ends inside a long table, which LaTeX cannot keep with anything


class Flow(Struct, frozen=True):
    blocks: tuple[Placed, ...]

    @property
    def height(self) -> float:
        return sum(block.height for block in self.blocks)


class Page(Struct, frozen=True):
    """A whole document, ready for either engine's page template."""

    document: Document
    file_title: str  # what a PDF viewer shows
    side_margin: float
    top_margin: float
    text_width: float
    course: Prose
    title: Prose
    subtitle: Prose
    student: Prose
    variant: Prose
    running_title: Prose
    body: Flow
    sheets: tuple[Canvas, ...] = ()  # an exam has these in place of a body
    scan_form: ScanForm | None = None  # of an exam with page codes
