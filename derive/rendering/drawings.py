"""A figure as a few shapes that every writer draws natively.

Lengths are in points, from the bottom left corner, with y upwards. Colours are `rrggbb`.
"""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from msgspec import Struct

from derive.rendering.inlines import Line

Point: TypeAlias = tuple[float, float]

BLACK = "000000"


class Pen(Struct, frozen=True):
    colour: str = BLACK
    width: float = 0.6
    dashed: bool = False


class Ellipse(Struct, frozen=True):
    centre: Point
    radii: Point
    pen: Pen | None = Pen()
    fill: str | None = None


class Polygon(Struct, frozen=True):
    """A closed shape with straight sides: a box, a bar, a marker or an arrowhead."""

    points: tuple[Point, ...]
    pen: Pen | None = Pen()
    fill: str | None = None


class Stroke(Struct, frozen=True):
    """An open path. A segment is its end point, or two Bézier control points and its end."""

    start: Point
    segments: tuple[tuple[Point] | tuple[Point, Point, Point], ...]
    pen: Pen = Pen()


class Label(Struct, frozen=True):
    """One line, centred vertically on `at`; `align` says which part of it stands there."""

    at: Point
    content: Line
    size: float = 10
    align: Literal["left", "centre", "right"] = "centre"
    colour: str = BLACK
    upwards: bool = False  # turned a quarter, for a y axis


Shape: TypeAlias = Ellipse | Polygon | Stroke | Label


class GraphNode(Struct, frozen=True):
    name: str  # in plain text
    centre: Point
    radii: Point
    boxed: bool
    pen: Pen
    fill: str
    label: Label | None
    pointed: bool = False  # a diamond


class GraphEdge(Struct, frozen=True):
    """`path` runs from the outline of the node numbered `source` to that of `target`."""

    source: int
    target: int
    path: Stroke
    directed: bool
    label: Label | None


class GraphShapes(Struct, frozen=True):
    """A drawing's shapes by what they stand for, so that TikZ can join edges to named nodes."""

    nodes: tuple[GraphNode, ...]
    edges: tuple[GraphEdge, ...]
    other_shapes: tuple[Shape, ...]


@dataclass(frozen=True)
class Image:
    """An instructor's picture, as a file for the engines and as an address for a browser."""

    file_name: str  # made from the content, so it is safe in LaTeX
    content: bytes = field(compare=False, repr=False)
    address: str = field(compare=False, repr=False)


class Drawing(Struct, frozen=True):
    """Shapes in painting order, all inside `width` by `height`. Writers shrink it to fit."""

    width: float
    height: float
    shapes: tuple[Shape, ...]
    graph: GraphShapes | None = None
    image: Image | None = None  # fills the drawing, which then has no shapes
