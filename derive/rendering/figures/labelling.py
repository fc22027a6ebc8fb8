"""Finds each edge's label a place where it touches nothing and is nearest to its own edge."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

from msgspec import Struct

from derive.rendering.figures.geometry import NodeOutline, chords, direction_on, dotted, point_on
from derive.rendering.figures.graph_layouts import Layout
from derive.rendering.figures.layers import Edge

_CELL = 16
_AMPLE = 8.0  # further than this from other things, one place is as good as another
_ENOUGH = 4.5
_LABEL_DISTANCE = 2
_ARROW_DISTANCE = 5.5
_ARROW_LENGTH = 16
ALONG = (0.5, 0.42, 0.58, 0.34, 0.66, 0.27, 0.73, 0.2, 0.14)


class Request(Struct, frozen=True):
    """A label that wants a place. Side 1 is the edge's left, -1 its right and 0 on the edge."""

    edge: Edge
    half: complex
    sides: tuple[int, ...]
    with_arrow: bool = False  # a short arrow runs between the edge and the label
    along: tuple[float, ...] = ALONG


class Spot(Struct, frozen=True):
    edge: Edge
    box: NodeOutline
    arrow: tuple[complex, ...]  # its two ends, in the direction of the edge; or none
    clearance: float

    @property
    def is_clear(self) -> bool:
        return self.clearance >= _ENOUGH


def place_labels(layout: Layout, requests: Sequence[Request]) -> Iterator[Spot]:
    """The best place for each label in turn."""
    if not requests:
        return
    ink = _Ink(layout)
    for request in requests:
        spots = []
        for spot in _spots(layout, request, ink):
            spots.append(spot)
            if spot.clearance >= _AMPLE:
                break
        best = max(spots, key=lambda spot: spot.clearance)
        ink.boxes.append(best.box)
        ink.add(dotted(best.arrow), None)
        yield best


def _spots(layout: Layout, request: Request, ink: "_Ink") -> Iterator[Spot]:
    curve, half = layout.edges[request.edge], request.half
    for fraction, side in product(request.along, request.sides):
        foot, heading = point_on(curve, fraction), direction_on(curve, fraction)
        normal = heading * 1j * side
        arrow: tuple[complex, ...] = ()
        if request.with_arrow:
            middle = foot + normal * _ARROW_DISTANCE
            arrow = (middle - heading * _ARROW_LENGTH / 2, middle + heading * _ARROW_LENGTH / 2)
            foot = middle + 1.5 * normal
        depth = abs(normal.real) * half.real + abs(normal.imag) * half.imag
        box = NodeOutline(foot + normal * (_LABEL_DISTANCE + depth), half, boxed=True)
        clearance = ink.clearance(box, request.edge, on_edge=side == 0)
        for end in arrow:
            # An arrow may come nearer to things than a label.
            clearance = min(clearance, 2 * ink.clearance(NodeOutline(end, 0), request.edge, True))
        yield Spot(request.edge, box, arrow, round(clearance, 3))


class _Ink:
    """All that is drawn so far, as dots sorted into square cells."""

    def __init__(self, layout: Layout) -> None:
        self.boxes: list[NodeOutline] = []
        self._cells: dict[tuple[int, int], list[tuple[complex, Edge | None]]] = defaultdict(list)
        for node in layout.nodes:
            self.add(node.trace(), None)
        for edge, curve in layout.edges.items():
            self.add(dotted(chords(curve)), edge)

    def add(self, dots: Sequence[complex], owner: Edge | None) -> None:
        for dot in dots:
            self._cells[_cell(dot)].append((dot, owner))

    def clearance(self, box: NodeOutline, own: Edge, on_edge: bool) -> float:
        # Two labels that stand close together read as one, so they need more room.
        least = min([_AMPLE, *(0.75 * box.gap(other.centre, other.half) for other in self.boxes)])
        reach = box.half + complex(_AMPLE, _AMPLE)
        (left, bottom), (right, top) = _cell(box.centre - reach), _cell(box.centre + reach)
        for cell in product(range(left, right + 1), range(bottom, top + 1)):
            for dot, owner in self._cells.get(cell, ()):
                if owner != own:
                    least = min(least, box.gap(dot))
                elif not on_edge and box.gap(dot) < _LABEL_DISTANCE / 2:
                    return 0
            if not least:
                break
        return least


def _cell(point: complex) -> tuple[int, int]:
    return int(point.real // _CELL), int(point.imag // _CELL)
