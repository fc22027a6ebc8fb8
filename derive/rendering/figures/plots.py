"""Plots of curves and of data. Series differ in line or marker as well as in colour."""

import cmath
from collections.abc import Iterable, Sequence
from itertools import groupby
from math import isfinite, nan, pi, tau
from typing import SupportsFloat, TypeAlias

from msgspec import Struct

from derive.rendering.blocks import Figure
from derive.rendering.drawings import BLACK, Pen
from derive.rendering.figures.axes import Axis, PlotArea
from derive.rendering.figures.captions import SMALL, Caption, Captioner, sentences
from derive.rendering.figures.conics import conic
from derive.rendering.figures.geometry import NodeOutline
from derive.rendering.figures.palette import DARK, WHITE, series_colour, tint
from derive.rendering.figures.sketch import Sketch

Coordinates: TypeAlias = Sequence[tuple[SupportsFloat, SupportsFloat]]
Curves: TypeAlias = Sequence[tuple[object, Sequence[Coordinates]]]
Points: TypeAlias = Sequence[tuple[object, Coordinates]]
Boundaries: TypeAlias = Sequence[tuple[object, Sequence[SupportsFloat]]]

_PLOT_SIZE = 200 + 120j  # narrow enough to stand beside its text
_SCATTER_SIZE = 240 + 190j
_MOST_MARKERS = 25  # on one curve
_WIDEST_SIDE_LEGEND = 130
_LEGEND_ROW = 14
_SAMPLE = 20  # the length of a line in the legend
_LINES = ((1.4, False), (1.4, True), (0.6, False), (0.6, True), (2.4, False), (2.4, True))
# After the circle: the number of corners, the angle of the first, and the radius.
_MARKERS = ((4, pi / 4, 2.9), (3, pi / 2, 3.3), (4, 0, 3.1), (3, -pi / 2, 3.3), (5, pi / 2, 2.9))


class _Series(Struct, frozen=True):
    name: Caption
    pieces: Sequence[Sequence[complex]]
    pen: Pen | None  # None for points that are not joined
    marker: int | None


def plot(
    caption: Captioner,
    titles: tuple[object, object],
    curves: Curves,
    points: Points,
    levels: Sequence[SupportsFloat],
    verticals: Sequence[tuple[object, SupportsFloat]],
    integer_x: bool,
) -> Figure:
    # Dashes are taken where there are levels, so markers tell those curves apart.
    marked = integer_x or (bool(levels) and len(curves) > 1)
    series = [
        _Series(
            caption(label, SMALL),
            [piece for polyline in polylines for piece in _finite_pieces(polyline)],
            Pen(series_colour(index), 1) if marked else _pen(index, series_colour(index)),
            index if marked else None,
        )
        for index, (label, polylines) in enumerate(curves)
    ] + _scattered(caption, points)
    data = [point for one in series for piece in one.pieces for point in piece]
    heights = [_number(level) for level in levels]
    uprights = sorted(
        ((caption(label, SMALL), _number(x)) for label, x in verticals if isfinite(_number(x))),
        key=lambda upright: upright[1],
    )
    xs = [*(point.real for point in data), *(x for _, x in uprights)]
    ys = [*(point.imag for point in data), *filter(isfinite, heights)]
    if ys and 0 < min(ys) < 0.75 * max(ys):
        ys.append(0)
    x_axis = Axis.over(xs, 0.03 if marked or not curves else 0, integer_x)
    area = PlotArea(x_axis, Axis.over(ys).rounded_out(), _PLOT_SIZE)

    sketch = Sketch()
    x_title, y_title = map(caption, titles)
    area.draw(sketch, x_title, y_title)
    for index, y in enumerate(heights):
        if isfinite(y):
            pen = Pen(series_colour(index) if index < len(curves) else DARK, 0.7, dashed=True)
            sketch.polyline([area.at(complex(x, y)) for x in (x_axis.low, x_axis.high)], pen)
    _draw_verticals(sketch, area, uprights)
    _draw_series(sketch, area, series)
    facts = {
        "Plot": f"{y_title.plain} against {x_title.plain}",
        "Curves": _names(series[: len(curves)]),
        "Points": _names(series[len(curves) :]),
        "Dashed levels": ", ".join(f"{y:.4g}" for y in heights if isfinite(y)),
        "Vertical lines": ", ".join(f"{name.plain} at {x:.4g}".strip() for name, x in uprights),
    }
    return Figure(sketch.drawing(), sentences(facts))


def boundary_plot(
    caption: Captioner,
    titles: tuple[object, object],
    points: Points,
    boundaries: Boundaries,
    extent: Sequence[SupportsFloat] | None,
) -> Figure:
    classes = _scattered(caption, points)
    data = [point for one in classes for piece in one.pieces for point in piece]
    if extent:
        x, y = Axis.over(map(float, extent[:2])), Axis.over(map(float, extent[2:]))
    else:
        x, y = Axis.over((p.real for p in data), 0.1), Axis.over((p.imag for p in data), 0.1)
    area = PlotArea(x, y, _SCATTER_SIZE)
    lines = [
        _Series(
            caption(label, SMALL),
            conic([float(c) for c in coefficients], area.low, area.high),
            _pen(index, BLACK if index < len(_LINES) else series_colour(index)),
            None,
        )
        for index, (label, coefficients) in enumerate(boundaries)
    ]
    sketch = Sketch()
    x_title, y_title = map(caption, titles)
    area.draw(sketch, x_title, y_title)
    _draw_series(sketch, area, classes + lines)
    facts = {
        "Plot": f"{y_title.plain} against {x_title.plain}",
        "Points": _names(classes),
        "Decision boundaries": _names(lines),
    }
    return Figure(sketch.drawing(), sentences(facts))


def _number(value: SupportsFloat) -> float:
    try:
        return float(value)
    except TypeError:  # SymPy's value at a pole is not real
        return nan


def _finite_pieces(coordinates: Coordinates) -> list[list[complex]]:
    points = (complex(_number(x), _number(y)) for x, y in coordinates)
    return [list(piece) for finite, piece in groupby(points, cmath.isfinite) if finite]


def _scattered(caption: Captioner, points: Points) -> list[_Series]:
    return [
        _Series(caption(label, SMALL), _finite_pieces(coordinates), None, index)
        for index, (label, coordinates) in enumerate(points)
    ]


def _pen(index: int, colour: str) -> Pen:
    return Pen(colour, *_LINES[index % len(_LINES)])


def _names(series: Iterable[_Series]) -> str:
    return "; ".join(one.name.plain for one in series if one.name.plain)


def _draw_verticals(
    sketch: Sketch, area: PlotArea, uprights: Iterable[tuple[Caption, float]]
) -> None:
    """Their names stand above the area, each on the lowest tier that has room."""
    tier_ends: dict[int, float] = {}
    for name, value in uprights:
        x = area.at(value).real
        left = x - name.half.real - 4
        tier = next(n for n in range(len(tier_ends) + 1) if tier_ends.get(n, left) <= left)
        tier_ends[tier] = x + name.half.real
        top = complex(x, area.size.imag)
        sketch.polyline([x, top], Pen(DARK, 0.7, dashed=True))
        sketch.text(top + (8 + tier * 12) * 1j, name)


def _draw_series(sketch: Sketch, area: PlotArea, series: Sequence[_Series]) -> None:
    for one in series:
        for piece in one.pieces:
            if one.pen:
                for visible in area.clipped(piece):
                    sketch.polyline(visible, one.pen)
            if one.marker is not None:
                stride = 1 + (len(piece) - 1) // _MOST_MARKERS if one.pen else 1
                for point in filter(area.holds, dict.fromkeys(piece[::stride])):
                    _draw_marker(sketch, area.at(point), one.marker)
    _draw_legend(sketch, area, [one for one in series if one.name.plain])


def _draw_legend(sketch: Sketch, area: PlotArea, series: Sequence[_Series]) -> None:
    """Outside the area, so that it covers nothing: beside it or, with long names, below."""
    beside = all(2 * one.name.half.real <= _WIDEST_SIDE_LEGEND for one in series)
    corner = area.size + 10 if beside else -38j
    for one in series:
        height = max(_LEGEND_ROW, 2 * one.name.half.imag + 4)
        start = corner - height * 0.5j
        if one.pen:
            sketch.polyline([start, start + _SAMPLE], one.pen)
        if one.marker is not None:
            _draw_marker(sketch, start + _SAMPLE / 2, one.marker)
        sketch.text(start + _SAMPLE + 5, one.name, align="left")
        corner -= height * 1j


def _draw_marker(sketch: Sketch, at: complex, index: int) -> None:
    colour = series_colour(index)
    pen, fill = Pen(colour, 0.7), (colour, WHITE, tint(colour, 0.4))[index % 3]
    shape = index % (len(_MARKERS) + 1)
    if shape == 0:
        sketch.outline(NodeOutline(at, 2 + 2j), pen, fill)
    else:
        count, first, radius = _MARKERS[shape - 1]
        corners = [at + cmath.rect(radius, first + tau * n / count) for n in range(count)]
        sketch.polygon(corners, pen, fill)
