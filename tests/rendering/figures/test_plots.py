import random

import numpy as np
import pytest
import sympy

from derive.rendering.drawings import Ellipse, Label, Polygon, Stroke
from derive.rendering.figures.axes import Axis
from derive.rendering.figures.palette import BLUE, series_colour
from tests.rendering.figures import shapes as see
from tests.rendering.figures.shapes import figures


def frame_of(figure):
    corners = see.shapes(figure, Polygon)[0].points
    return complex(*min(corners)), complex(*max(corners))


def as_data(figure, points, low, high):
    origin, corner = frame_of(figure)
    offset, size = points - origin, corner - origin
    span = high - low
    return low + offset.real / size.real * span.real + 1j * offset.imag / size.imag * span.imag


@pytest.mark.parametrize(
    ("axis", "ticks"),
    [
        (Axis(0, 1), "0 0.2 0.4 0.6 0.8 1.0"),
        (Axis(-3.3, 7.1), "−2 0 2 4 6"),
        (Axis(0, 2, whole=True), "0 1 2"),
        (Axis(0, 1000), "0 200 400 600 800 1000"),
        (Axis(0.1, 0.3), "0.10 0.15 0.20 0.25 0.30"),
        (Axis(0, 3e-9), "0 5e−10 1.0e−9 1.5e−9 2.0e−9 2.5e−9 3.0e−9"),
        (Axis.over([4, 4]), "2 3 4 5 6"),
    ],
)
def test_ticks_are_round_numbers(axis, ticks):
    assert " ".join(caption.plain for _, caption in axis.ticks()) == ticks


def test_curves_levels_and_verticals_stand_at_their_values():
    half = sympy.Rational(1, 2)
    figure = figures.plot(
        x_label="p",
        y_label="posterior",
        curves=[("up", [[(0, 0), (half, 0.8), (1, 1)]])],
        levels=[half],
        verticals=[("flip", sympy.sqrt(2) / 4)],
    )
    level, vertical, curve, _ = (s for s in see.shapes(figure, Stroke) if s.pen.width > 0.6)
    for stroke, expected in (
        (level, [0.5j, 1 + 0.5j]),
        (vertical, [0.3536, 0.3536 + 1j]),
        (curve, [0, 0.5 + 0.8j, 0.5 + 0.8j, 1 + 1j]),
    ):
        assert as_data(figure, see.trace(stroke, 2), 0, 1 + 1j) == pytest.approx(expected, abs=1e-3)
    assert level.pen.dashed
    assert level.pen.colour == curve.pen.colour
    assert see.label_at(figure, "up")[0] > frame_of(figure)[1].real
    assert figure.alt.startswith("Plot: posterior against p. Curves: up.")


def test_a_curve_breaks_where_it_has_no_value():
    line = [(0, 0), (1, 1), (2, sympy.zoo), (3, 1), (4, 0), (5, sympy.nan), (6, sympy.oo)]
    figure = figures.plot(x_label="x", y_label="y", curves=[("", [line])])
    assert sum(stroke.pen.colour == BLUE for stroke in see.shapes(figure, Stroke)) == 2
    see.assert_inside(figure)


def test_series_differ_without_colour():
    points = [(name, [(index, index)]) for index, name in enumerate("abcd")]
    figure = figures.plot(x_label="x", y_label="y", points=points)
    looks = set()
    for index in range(4):
        marker, *_ = (
            shape
            for shape in see.shapes(figure, Ellipse | Polygon)
            if shape.pen.colour == series_colour(index)
        )
        corners = np.array(getattr(marker, "points", [(0, 0)]))
        looks.add(str((corners - corners[0]).round()))
    assert len(looks) == 4
    see.assert_labels_apart([x for x in see.shapes(figure, Label) if not x.upwards])


CONICS = [
    (0, 0, 0, 1, -2, 1),
    (0, 0, 0, 1, 0, -1),
    (1, 0, 2, 0, 0, -4),
    (1, 0, -1, 0, 0, -1),
    (0, 1, 0, 0, 0, -1),
    (0, 0, 1, -1, 0, 0),
    (1, 2, 1, 1, -1, 0),
    (1, 0, 0, 0, 0, -4),
    (1, 0, -1, 0, 0, 0),
    (1e-13, 0, 0, 1, 1, 0),
    (1e-7, 0, -1e-7, 1, 1, 0),
    (1, 0, 1, 0, 0, 1),
    (0, 0, 0, 0, 0, 1),
    *([draw.uniform(-2, 2) for _ in range(6)] for draw in map(random.Random, range(20))),
]


@pytest.mark.parametrize("coefficients", CONICS)
def test_a_boundary_is_drawn_just_where_the_sign_changes(coefficients):
    figure = figures.boundary_plot(
        x_label="x", y_label="y", points=[], boundaries=[("", coefficients)], extent=(-3, 5, -4, 3)
    )
    strokes = [stroke for stroke in see.shapes(figure, Stroke) if stroke.pen.width > 1]
    traces = [see.trace(s, 400 // len(s.segments) + 2) for s in strokes]
    drawn = as_data(figure, np.concatenate([[], *traces]), -3 - 4j, 5 + 3j)

    def value(z):
        x, y = z.real, z.imag
        return sum(c * t for c, t in zip(coefficients, (x * x, x * y, y * y, x, y, 1), strict=True))

    around = value(drawn[:, None] + 0.04 * np.exp(1j * np.arange(0, 6.2, 0.4)))
    assert (around.min(axis=1) * around.max(axis=1) <= 0).all()
    assert ((abs(drawn.real - 1) < 4.001) & (abs(drawn.imag + 0.5) < 3.501)).all()
    grid = np.linspace(-2.9, 4.9, 80)[None, :] + 1j * np.linspace(-3.9, 2.9, 30)[:, None]
    for change in grid[:, 1:][value(grid[:, 1:]) * value(grid[:, :-1]) < 0]:
        assert abs(drawn - change).min() < 0.15


def test_points_outside_the_extent_are_left_out():
    figure = figures.boundary_plot(
        x_label="x",
        y_label="y",
        points=[("", [(1, 3), (9, 1)])],
        boundaries=[],
        extent=(0, 4, 0, 4),
    )
    (marker,) = see.shapes(figure, Ellipse)
    assert as_data(figure, complex(*marker.centre), 0, 4 + 4j) == pytest.approx(1 + 3j, abs=1e-3)
