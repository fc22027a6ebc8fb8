"""Places for a graph's nodes, and curves for its edges that keep clear of the other nodes."""

import cmath
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from math import pi, sin, tau

from msgspec import Struct

from derive.rendering.figures.geometry import (
    Curve,
    NodeOutline,
    between,
    bowed,
    direction_on,
    is_clear,
    is_straight,
    shrunk,
    straight,
    stretched,
    through,
    unit,
)
from derive.rendering.figures.layers import Edge, Layers, ascending, layered, spread
from derive.rendering.figures.sketch import TEXT_WIDTH

CLEARANCE = 4
_LANE = 11  # the least width that a long edge takes in a row
_SLOT = 11.5  # half the least width of a node, so that squares line up with circles
_TIP_SPACING = 5.5
_LEAST_GAP = 10
_LEAST_SLOPE = 0.3
_MOST_EXTRA_RISE = 60


class Layout(Struct, frozen=True):
    nodes: tuple[NodeOutline, ...]
    edges: Mapping[Edge, Curve]  # from outline to outline

    def outer_side(self, edge: Edge) -> int:
        """1 if the edge's left faces away from the middle of the picture, and else -1."""
        start, end = (self.nodes[node].centre for node in edge)
        middle = sum(node.centre for node in self.nodes) / len(self.nodes)
        # Nudged down, so that the labels of a single row stand above it.
        return 1 if ((middle - 0.1j - start) / (end - start)).imag < 0 else -1


def joined(nodes: Sequence[NodeOutline], edges: Sequence[Edge]) -> Layout:
    """Nodes that have their places, with straight edges, or arcs around what is in the way."""
    return Layout(tuple(nodes), {edge: arc(nodes, edge) for edge in edges})


def arc(nodes: Sequence[NodeOutline], edge: Edge, least_bulge: float = 0) -> Curve:
    """The flattest clear arc; with a least bulge, it keeps to that side."""
    source, target = nodes[edge[0]], nodes[edge[1]]
    start, end = _anchor(source, target), _anchor(target, source)
    others = [node for index, node in enumerate(nodes) if index not in edge]
    sides = (1 if least_bulge > 0 else -1,) if least_bulge else (1, -1)
    curves = (
        bowed(start, end, least_bulge + side * extra)
        for extra in (0, *range(14, 200, 4))
        for side in sides
    )
    curve = next((c for c in curves if is_clear(c, others, CLEARANCE)), None)
    return between(curve or bowed(start, end, least_bulge), source, target)


def _anchor(node: NodeOutline, towards: NodeOutline) -> complex:
    """Where an arc starts: the centre of a circle, or near the facing end of a long ellipse."""
    heading = unit(towards.centre - node.centre)
    return node.rim(heading) - heading * min(node.half.real, node.half.imag)


def on_grid(
    nodes: Sequence[NodeOutline], cells: Sequence[complex], gap: complex
) -> list[NodeOutline]:
    """A cell is its column plus i times its row, counted from the top."""
    pitch = 2 * largest(nodes) + gap
    return [
        node.moved(stretched(cell.conjugate(), pitch))
        for node, cell in zip(nodes, cells, strict=True)
    ]


def on_ring(nodes: Sequence[NodeOutline], seats: Sequence[int], gap: float) -> list[NodeOutline]:
    """A regular polygon on a flat base, seats clockwise from the top, with every chord clear."""
    count, half = len(nodes), largest(nodes)
    if count == 1:
        return list(nodes)
    start = pi / 2 if count % 2 else pi / 2 + pi / count
    radii = (2 * half + complex(gap, gap)) / (2 * sin(pi / count))
    if count > 4:
        least = (half + complex(CLEARANCE + 1, CLEARANCE + 1)) / (2 * sin(pi / count) ** 2)
        radii = complex(max(radii.real, least.real), max(radii.imag, least.imag))
    return [
        node.moved(stretched(cmath.rect(1, start - tau * seat / count), radii))
        for node, seat in zip(nodes, seats, strict=True)
    ]


@lru_cache(maxsize=1024)
def top_down(nodes: tuple[NodeOutline, ...], edges: tuple[Edge, ...], gap: complex) -> Layout:
    """A DAG in rows. Its connected parts stand side by side, and wrap at the text's width."""
    placed: dict[int, NodeOutline] = {}
    curves: dict[Edge, Curve] = {}
    left = top = bottom = 0.0
    for layers in layered(len(nodes), edges):
        part = _Rows(layers, nodes, gap)
        if left and left + part.right - part.left > max(TEXT_WIDTH, (top - bottom) * 2):
            left, top = 0, bottom - gap.imag - 2 * largest(nodes).imag
        shift = complex(left - part.left, top)
        placed |= {index: node.moved(node.centre + shift) for index, node in part.nodes.items()}
        for route in layers.routes:
            curve = _mapped(part.curve(route), shift.__add__)
            curves[route[0], route[-1]] = between(curve, placed[route[0]], placed[route[-1]])
        left += part.right - part.left + 0.7 * gap.real
        bottom = min(bottom, top + part.bottom)
    outlines = tuple(placed[index] for index in range(len(nodes)))
    for target in range(len(nodes)):
        curves |= _fanned(outlines, {e: curve for e, curve in curves.items() if e[1] == target})
    return Layout(outlines, curves)


def _fanned(nodes: Sequence[NodeOutline], arriving: Mapping[Edge, Curve]) -> dict[Edge, Curve]:
    """The edges into one node that must move along its top for their arrowheads to stay apart."""
    if len(arriving) < 2:
        return {}
    target = nodes[next(iter(arriving))[1]]
    bearings = sorted(
        (cmath.phase(shrunk(curve[-1][3] - target.centre, target.half) / 1j), edge)
        for edge, curve in arriving.items()
    )
    step = min(_TIP_SPACING / target.half.real, pi / len(arriving))
    starts = ascending([(angle - rank * step, 1) for rank, (angle, _) in enumerate(bearings)])
    moved = {}
    for rank, ((angle, edge), start) in enumerate(zip(bearings, starts, strict=True)):
        if abs(start + rank * step - angle) < 0.01:
            continue
        *before, (a, b, c, d) = arriving[edge]
        tip = target.rim(stretched(cmath.rect(1, start + rank * step) * 1j, target.half))
        last = straight(a, tip) if is_straight((a, b, c, d)) else ((a, b, c + tip - d, tip),)
        others = (node for index, node in enumerate(nodes) if index not in edge)
        if is_clear(last, others, CLEARANCE - 1) and target.reach(tip - direction_on(last, 1)) > 1:
            moved[edge] = (*before, *last)
    return moved


def left_to_right(nodes: tuple[NodeOutline, ...], edges: tuple[Edge, ...], gap: complex) -> Layout:
    def swapped(size: complex) -> complex:
        return complex(size.imag, size.real)

    def turned(node: NodeOutline) -> NodeOutline:
        return NodeOutline(-swapped(node.centre), swapped(node.half), node.boxed, node.pointed)

    layout = top_down(tuple(map(turned, nodes)), edges, swapped(gap))
    return Layout(
        tuple(map(turned, layout.nodes)),
        {edge: _mapped(curve, lambda at: -swapped(at)) for edge, curve in layout.edges.items()},
    )


class _Rows:
    """One connected part of a DAG, with its top row at height zero."""

    def __init__(self, layers: Layers, nodes: Sequence[NodeOutline], gap: complex) -> None:
        self._half = {n: nodes[n].half if n >= 0 else 0j for row in layers.rows for n in row}
        self._row = {node: row for row in layers.rows for node in row}
        self._band = {row: max(self._half[node].imag for node in row) for row in layers.rows}
        xs = spread(layers, self._room(layers, gap.real))
        self._at: dict[int, complex] = {}
        y, links = 0.0, layers.links
        for row, following in pairwise((*layers.rows, ())):
            self._at |= {node: complex(xs[node], y) for node in row}
            if following:
                run = max(abs(xs[a] - xs[b]) for a, b in links if self._row[a] is row)
                rise = max(gap.imag, min(_LEAST_SLOPE * run, gap.imag + _MOST_EXTRA_RISE))
                y -= self._band[row] + rise + self._band[following]
        self.nodes = {n: nodes[n].moved(at) for n, at in self._at.items() if n >= 0}
        self.left = min(xs[node] - half.real for node, half in self._half.items())
        self.right = max(xs[node] + half.real for node, half in self._half.items())
        self.bottom = y

    def curve(self, route: Sequence[int]) -> Curve:
        others = [node for index, node in self.nodes.items() if index not in route]
        curves = (c for c in self._candidates(route) if is_clear(c, others, CLEARANCE))
        return next(curves, None) or self._between_rows(route)

    def _room(self, layers: Layers, gap: float) -> dict[int, float]:
        """Crowded rows close up, so that the text need not shrink."""
        room = {}
        for row in layers.rows:
            spare = (TEXT_WIDTH - sum(2 * self._half[node].real for node in row)) / len(row)
            padding = max(min(gap, spare), _LEAST_GAP, gap / 3)
            for node in row:
                width = 2 * max(self._half[node].real, _SLOT) + padding
                room[node] = width if node >= 0 else max(_LANE, 0.7 * padding)
        return room

    def _candidates(self, route: Sequence[int]) -> Iterator[Curve]:
        points = [self._at[node] for node in route]
        if self._can_straighten(route):
            yield straight(points[0], points[-1])
        # An edge that would brush a neighbour aims off centre, at the near side of its nodes.
        for aim in (0, 0.5, 0.9):
            start = points[0] - 1j * aim * self._half[route[0]].imag
            end = points[-1] + 1j * aim * self._half[route[-1]].imag
            yield through([start, *points[1:-1], end]) if len(route) > 2 else straight(start, end)

    def _can_straighten(self, route: Sequence[int]) -> bool:
        """Whether a straight edge passes every row between the same neighbours as its route."""
        start, end = self._at[route[0]], self._at[route[-1]]
        for waypoint in route[1:-1]:
            at = self._at[waypoint]
            x = (start + (end - start) * (at - start).imag / (end - start).imag).real
            for other in self._row[waypoint]:
                side = self._at[other].real - at.real
                if side and (self._at[other].real - x) * side / abs(side) < _LANE / 2:
                    return False
        return True

    def _between_rows(self, route: Sequence[int]) -> Curve:
        """Straight down through each row and across only between rows, which is always clear."""
        levels = [
            self._at[node] + side * self._band[self._row[node]] * 1j
            for node in route
            for side in (1, -1)
        ]
        points = [self._at[route[0]], *levels[1:-1], self._at[route[-1]]]
        return tuple(
            (a, a + 0.6j * (b - a).imag, b - 0.6j * (b - a).imag, b)
            for a, b in pairwise(points)
            if a != b
        )


def _mapped(curve: Curve, move: Callable[[complex], complex]) -> Curve:
    return tuple((move(a), move(b), move(c), move(d)) for a, b, c, d in curve)


def largest(nodes: Sequence[NodeOutline]) -> complex:
    return complex(max(node.half.real for node in nodes), max(node.half.imag for node in nodes))
