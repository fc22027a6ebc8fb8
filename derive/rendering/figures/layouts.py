"""Places for a graph's nodes, and curves for its edges that keep clear of the other nodes."""

import cmath
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import pi, sin, tau

from derive.rendering.figures.geometry import (
    Cubic,
    Curve,
    Outline,
    between,
    bowed,
    is_clear,
    straight,
    stretched,
    through,
)
from derive.rendering.figures.layers import Edge, Layers, layered, spread
from derive.rendering.figures.sketch import TEXT_WIDTH

CLEARANCE = 4
_LANE = 11  # the width that a long edge takes in a row
_LEAST_GAP = 10
_LEAST_SLOPE = 0.25
_MOST_EXTRA_RISE = 60


@dataclass(frozen=True)
class Layout:
    nodes: tuple[Outline, ...]
    edges: Mapping[Edge, Curve]  # from outline to outline

    def outer_side(self, edge: Edge) -> int:
        """1 if the edge's left faces away from the middle of the picture, and else -1."""
        start, end = (self.nodes[node].centre for node in edge)
        middle = sum(node.centre for node in self.nodes) / len(self.nodes)
        # Nudged down, so that the labels of a single row stand above it.
        return 1 if ((middle - 0.1j - start) / (end - start)).imag < 0 else -1


def joined(nodes: Sequence[Outline], edges: Sequence[Edge]) -> Layout:
    """Nodes that have their places, with straight edges, or arcs around what is in the way."""
    return Layout(tuple(nodes), {edge: arc(nodes, edge) for edge in edges})


def arc(nodes: Sequence[Outline], edge: Edge, least_bulge: float = 0) -> Curve:
    """The flattest clear arc; with a least bulge, it keeps to that side."""
    source, target = nodes[edge[0]], nodes[edge[1]]
    others = [node for index, node in enumerate(nodes) if index not in edge]
    sides = (1 if least_bulge > 0 else -1,) if least_bulge else (1, -1)
    curves = (
        bowed(source.centre, target.centre, least_bulge + side * extra)
        for extra in (0, *range(14, 200, 4))
        for side in sides
    )
    curve = next((c for c in curves if is_clear(c, others, CLEARANCE)), None)
    return between(curve or bowed(source.centre, target.centre, least_bulge), source, target)


def on_grid(nodes: Sequence[Outline], cells: Sequence[complex], gap: complex) -> list[Outline]:
    """A cell is its column plus i times its row, counted from the top."""
    pitch = 2 * largest(nodes) + gap
    return [
        node.moved(stretched(cell.conjugate(), pitch))
        for node, cell in zip(nodes, cells, strict=True)
    ]


def on_ring(nodes: Sequence[Outline], seats: Sequence[int], gap: float) -> list[Outline]:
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
def top_down(nodes: tuple[Outline, ...], edges: tuple[Edge, ...], gap: complex) -> Layout:
    """A DAG in rows. Its connected parts stand side by side, and wrap at the text's width."""
    placed: dict[int, Outline] = {}
    curves: dict[Edge, Curve] = {}
    left = top = bottom = 0.0
    for layers in layered(len(nodes), edges):
        part = _Rows(layers, nodes, gap)
        if left and left + part.right - part.left > max(TEXT_WIDTH, (top - bottom) * 2):
            left, top = 0, bottom - gap.imag - 2 * largest(nodes).imag
        shift = complex(left - part.left, top)
        placed |= {index: node.moved(node.centre + shift) for index, node in part.nodes.items()}
        for route in layers.routes:
            curve = tuple(_shifted(cubic, shift) for cubic in part.curve(route))
            curves[route[0], route[-1]] = between(curve, placed[route[0]], placed[route[-1]])
        left += part.right - part.left + 0.7 * gap.real
        bottom = min(bottom, top + part.bottom)
    return Layout(tuple(placed[index] for index in range(len(nodes))), curves)


def left_to_right(nodes: tuple[Outline, ...], edges: tuple[Edge, ...], gap: complex) -> Layout:
    def swapped(size: complex) -> complex:
        return complex(size.imag, size.real)

    def turned(node: Outline) -> Outline:
        return Outline(-swapped(node.centre), swapped(node.half), node.boxed)

    layout = top_down(tuple(map(turned, nodes)), edges, swapped(gap))
    return Layout(
        tuple(map(turned, layout.nodes)),
        {
            edge: tuple(
                (-swapped(a), -swapped(b), -swapped(c), -swapped(d)) for a, b, c, d in curve
            )
            for edge, curve in layout.edges.items()
        },
    )


class _Rows:
    """One connected part of a DAG, with its top row at height zero."""

    def __init__(self, layers: Layers, nodes: Sequence[Outline], gap: complex) -> None:
        self._half = {n: nodes[n].half if n >= 0 else 0j for row in layers.rows for n in row}
        self._row = {node: row for row in layers.rows for node in row}
        self._band = {row: max(self._half[node].imag for node in row) for row in layers.rows}
        xs = spread(layers, self._room(layers, gap.real))
        self._at: dict[int, complex] = {}
        y, links = 0.0, layers.links
        for row, following in pairwise((*layers.rows, None)):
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
            room |= {n: 2 * self._half[n].real + padding if n >= 0 else _LANE for n in row}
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


def _shifted(cubic: Cubic, shift: complex) -> Cubic:
    a, b, c, d = cubic
    return a + shift, b + shift, c + shift, d + shift


def largest(nodes: Sequence[Outline]) -> complex:
    return complex(max(node.half.real for node in nodes), max(node.half.imag for node in nodes))
