"""Plane geometry for figures. A position is a complex number, x + iy, in points."""

import cmath
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import ceil, hypot, sqrt, tau
from typing import TypeAlias

from msgspec import Struct

Cubic: TypeAlias = tuple[complex, complex, complex, complex]
Curve: TypeAlias = tuple[Cubic, ...]

_CHORDS = 8  # straight pieces that stand for a cubic when clearance is tested
_HALVINGS = 12


class NodeOutline(Struct, frozen=True):
    """An ellipse, a box or a diamond. `half` is half its width plus i times half its height."""

    centre: complex
    half: complex
    boxed: bool = False
    pointed: bool = False  # a diamond

    def moved(self, centre: complex) -> "NodeOutline":
        return NodeOutline(centre, self.half, self.boxed, self.pointed)

    def reach(self, point: complex) -> float:
        """Below 1 inside, 1 on the outline, above 1 outside."""
        scaled = shrunk(point - self.centre, self.half)
        if self.pointed:
            return abs(scaled.real) + abs(scaled.imag)
        return max(abs(scaled.real), abs(scaled.imag)) if self.boxed else abs(scaled)

    def rim(self, direction: complex) -> complex:
        return self.centre + direction / self.reach(self.centre + direction)

    def trace(self) -> list[complex]:
        count = ceil(2 * (self.half.real + self.half.imag))
        return [
            self.rim(stretched(cmath.rect(1, tau * step / count), self.half))
            for step in range(count)
        ]

    def gap(self, point: complex, half: complex = 0) -> float:
        """The distance from the bounding box to a point, or to a box around that point."""
        apart, room = point - self.centre, self.half + half
        return hypot(max(abs(apart.real) - room.real, 0), max(abs(apart.imag) - room.imag, 0))

    def blocks(self, points: Sequence[complex], margin: float) -> bool:
        """Whether a polyline comes within about `margin` of the outline."""
        half = self.half * (sqrt(2) if self.boxed else 1) + complex(margin, margin)
        scaled = [shrunk(point - self.centre, half) for point in points]
        return any(_distance_from_origin(start, end) < 1 for start, end in pairwise(scaled))


def unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 1


def stretched(vector: complex, by: complex) -> complex:
    return complex(vector.real * by.real, vector.imag * by.imag)


def shrunk(vector: complex, by: complex) -> complex:
    return complex(vector.real / by.real, vector.imag / by.imag)


def bounds(points: Iterable[complex]) -> tuple[complex, complex]:
    """The bottom left and top right corners."""
    xs, ys = zip(*((point.real, point.imag) for point in points), strict=True)
    return complex(min(xs), min(ys)), complex(max(xs), max(ys))


def straight(start: complex, end: complex) -> Curve:
    third = (end - start) / 3
    return ((start, start + third, end - third, end),)


def bowed(start: complex, end: complex, bulge: float) -> Curve:
    """An arc whose middle is `bulge` to the left of the straight line."""
    aside = unit(end - start) * 1j * bulge * 4 / 3
    quarter = (end - start) / 4
    return ((start, start + quarter + aside, end - quarter + aside, end),)


def through(points: Sequence[complex]) -> Curve:
    """A smooth curve through three points or more."""
    inner = [(after - before) / 2 for before, after in zip(points, points[2:], strict=False)]
    first = 2 * (points[1] - points[0]) - inner[0]
    last = 2 * (points[-1] - points[-2]) - inner[-1]
    knots = zip(points, [first, *inner, last], strict=True)
    return tuple(
        (start, start + leaving / 3, end - arriving / 3, end)
        for (start, leaving), (end, arriving) in pairwise(knots)
    )


def is_straight(cubic: Cubic) -> bool:
    start, first, second, end = cubic
    along = unit(end - start)
    return all(abs(((control - start) / along).imag) < 0.01 for control in (first, second))


def point_on(curve: Curve, fraction: float) -> complex:
    index = min(int(fraction * len(curve)), len(curve) - 1)
    t = fraction * len(curve) - index
    a, b, c, d = curve[index]
    s = 1 - t
    return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d)


def direction_on(curve: Curve, fraction: float) -> complex:
    return unit(point_on(curve, min(fraction + 0.01, 1)) - point_on(curve, max(fraction - 0.01, 0)))


def chords(curve: Curve) -> list[complex]:
    """A polyline close to the curve."""
    if len(curve) == 1 and is_straight(curve[0]):
        return [curve[0][0], curve[0][3]]
    count = _CHORDS * len(curve)
    return [point_on(curve, step / count) for step in range(count + 1)]


def dotted(points: Sequence[complex], spacing: float = 2) -> list[complex]:
    """Points along a polyline, no further apart than `spacing`."""
    dots = list(points[:1])
    for start, end in pairwise(points):
        count = ceil(abs(end - start) / spacing)
        dots += [start + (end - start) * step / count for step in range(1, count + 1)]
    return dots


def is_clear(curve: Curve, obstacles: Iterable[NodeOutline], margin: float) -> bool:
    points = chords(curve)
    low, high = bounds(points)
    around = NodeOutline((low + high) / 2, (high - low) / 2)
    return not any(
        around.gap(other.centre, other.half) <= margin and other.blocks(points, margin)
        for other in obstacles
    )


def between(curve: Curve, source: NodeOutline, target: NodeOutline) -> Curve:
    """The part of a curve that lies outside the outlines at its two ends."""
    return ending_at(_backwards(ending_at(_backwards(curve), source)), target)


def ending_at(curve: Curve, outline: NodeOutline) -> Curve:
    """A curve that ends inside an outline, cut off where it enters."""
    while len(curve) > 1 and outline.reach(curve[-1][0]) <= 1:
        curve = curve[:-1]
    last = curve[-1:]
    a, b, c, d = last[0]
    if d == outline.centre and is_straight(last[0]):
        return curve[:-1] + straight(a, outline.rim(a - d) if a != d else d)
    outside, t = 0.0, 1.0
    for _ in range(_HALVINGS):
        middle = (outside + t) / 2
        outside, t = (middle, t) if outline.reach(point_on(last, middle)) > 1 else (outside, middle)
    first, second = a + (b - a) * t, b + (c - b) * t
    return (*curve[:-1], (a, first, first + (second - first) * t, point_on(last, t)))


def _backwards(curve: Curve) -> Curve:
    return tuple((d, c, b, a) for a, b, c, d in reversed(curve))


def _distance_from_origin(start: complex, end: complex) -> float:
    if start == end:
        return abs(start)
    along = min(max((-start / (end - start)).real, 0), 1)
    return abs(start + (end - start) * along)
