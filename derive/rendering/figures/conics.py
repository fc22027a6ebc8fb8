"""Decision boundaries as polylines."""

import cmath
from collections.abc import Sequence
from itertools import pairwise
from math import atan2, copysign, cos, pi, sqrt

from derive.rendering.figures.geometry import stretched, unit

_SAMPLES = 48
_REACH = 1.5  # in any direction, this covers the square from -1 to 1
_NEGLIGIBLE = 1e-10


def conic(coefficients: Sequence[float], low: complex, high: complex) -> list[list[complex]]:
    """The curve xx·x² + xy·xy + yy·y² + x·x + y·y + constant = 0, in and around a window."""
    xx, xy, yy, x, y, constant = coefficients
    centre, half = (low + high) / 2, (high - low) / 2
    p, q = centre.real, centre.imag
    # The same curve in coordinates in which the window runs from -1 to 1.
    value = xx * p * p + xy * p * q + yy * q * q + x * p + y * q + constant
    slope = stretched(complex(2 * xx * p + xy * q + x, 2 * yy * q + xy * p + y), half)
    square = (xx * half.real**2, xy * half.real * half.imag, yy * half.imag**2)
    if max(map(abs, square)) > _NEGLIGIBLE * abs(slope):
        branches = _branches(*square, slope, value)
    elif slope:
        foot = -value * unit(slope) / abs(slope)
        branches = [[foot + side * _REACH * 1j * unit(slope) for side in (-1, 1)]]
    else:
        branches = []
    return [[centre + stretched(point, half) for point in branch] for branch in branches]


def _branches(xx: float, xy: float, yy: float, slope: complex, f: float) -> list[list[complex]]:
    """Along its principal axes the curve is a·u² + c·v² + d·u + e·v + f = 0; solve for u."""
    axis = cmath.rect(1, atan2(xy, xx - yy) / 2)
    if xx + yy < 0:
        axis *= 1j  # so that a is the coefficient further from zero
    a = xx * axis.real**2 + xy * axis.real * axis.imag + yy * axis.imag**2
    c = xx + yy - a
    d, e = (slope / axis).real, (slope / axis).imag

    def discriminant(v: float) -> float:
        return d * d - 4 * a * (c * v * v + e * v + f)

    turns = _roots(-4 * a * c, -4 * a * e, d * d - 4 * a * f)
    stops = sorted({-_REACH, _REACH, *(v for v in turns if abs(v) < _REACH)})
    branches = []
    for start, end in pairwise(stops):
        if discriminant((start + end) / 2) < 0:
            continue
        # Samples crowd towards the ends, where the curve turns fastest.
        vs = [start + (end - start) * (1 - cos(pi * n / _SAMPLES)) / 2 for n in range(_SAMPLES + 1)]
        branches += [
            [complex((side * sqrt(max(discriminant(v), 0)) - d) / (2 * a), v) * axis for v in vs]
            for side in (1, -1)
        ]
    return branches


def _roots(a: float, b: float, c: float) -> list[float]:
    """The real roots of a·x² + b·x + c, in the form that stays accurate when a is near zero."""
    if b * b < 4 * a * c:
        return []
    q = -(b + copysign(sqrt(b * b - 4 * a * c), b)) / 2
    return [top / bottom for top, bottom in ((q, a), (c, q)) if bottom]
