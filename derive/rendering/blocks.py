"""The few kinds of block that documents are made of. Writers know these and nothing else."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

from derive.notation.formulas import Chain
from derive.rendering.drawings import Drawing
from derive.rendering.inlines import Line

Paper: TypeAlias = Literal["letter", "a4"]


@dataclass(frozen=True)
class Heading:
    """Level 1 is a problem's. The note, such as its points, stands at the right margin."""

    content: Line
    level: Literal[1, 2] = 1
    note: str = ""


@dataclass(frozen=True)
class Paragraph:
    content: Line


@dataclass(frozen=True)
class Items:
    items: tuple[tuple[Block, ...], ...]
    numbered: bool = False


@dataclass(frozen=True)
class Verbatim:
    """Lines in a fixed-width font; long ones wrap."""

    text: str


@dataclass(frozen=True)
class Equations:
    """Displayed chains. If numbered, each link has a line and a number of its own, from 1."""

    chains: tuple[Chain, ...]
    numbered: bool = False


@dataclass(frozen=True)
class Table:
    """The header repeats on each page. `marked` rows are shaded; footer rows follow a rule."""

    header: tuple[Line, ...]
    rows: tuple[tuple[Line, ...], ...]
    footer: tuple[tuple[Line, ...], ...] = ()
    caption: Line = ()
    align: str = ""  # l, c or r for each column; centred where not given
    keys: int = 0  # how many leading columns name the row; a rule follows them
    marked: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Figure:
    drawing: Drawing
    alt: str  # says in words what the drawing shows


@dataclass(frozen=True)
class Gallery:
    """Tables and figures side by side, wrapping. A leading figure has the rest beside it."""

    items: tuple[Table | Figure, ...]


@dataclass(frozen=True)
class Boxed:
    """A final answer, framed."""

    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Space:
    """Room to write, kept on the same page as the question above it."""

    centimetres: float


@dataclass(frozen=True)
class Part:
    """A part of a problem: a hanging label such as (a), a note such as its points, its blocks."""

    label: str
    note: str
    blocks: tuple[Block, ...]


Block: TypeAlias = (Heading | Paragraph | Items | Verbatim | Equations | Table) | (
    Figure | Gallery | Boxed | Space | Part
)


@dataclass(frozen=True)
class Document:
    title: str
    blocks: tuple[Block, ...]
    course: str = ""
    subtitle: str = ""  # such as "Solutions", or the due date
    variant: str = ""  # shown on every page
    student: str = ""
    name_line: bool = False  # holds the student's name, or else a rule to write it on
    paper: Paper = "letter"
