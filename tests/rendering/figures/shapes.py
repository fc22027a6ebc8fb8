"""Reads a finished drawing as a person would, with geometry of its own."""

from itertools import combinations, pairwise
from math import hypot

import numpy as np

from derive.exact.events import Variable
from derive.notation.formulas import Words
from derive.notation.measure import width
from derive.rendering.drawings import Ellipse, Label, Polygon, Stroke
from derive.rendering.figures import Figures
from derive.rendering.inlines import Text

figures = Figures(lambda label: (Text(getattr(label, "name", None) or str(label)),))


def dag(text):
    """`B E A:B,E` is a graph in which A has the parents B and E."""
    entries = (entry.partition(":") for entry in text.split())
    return {Variable(v): [Variable(p) for p in ps.split(",") if p] for v, _, ps in entries}


def shapes(figure, kind):
    return [shape for shape in figure.drawing.shapes if isinstance(shape, kind)]


def words(label):
    return "".join(inline.text for inline in label.content)


def label_at(figure, text):
    (label,) = (label for label in shapes(figure, Label) if words(label) == text)
    return label.at


def nodes(figure):
    """The ellipses, by the text at their centres."""
    texts = {label.at: words(label) for label in shapes(figure, Label)}
    return {texts[ellipse.centre]: ellipse for ellipse in shapes(figure, Ellipse)}


def trace(stroke, steps=60):
    """Points along a stroke, as complex numbers."""
    t = np.linspace(0, 1, steps)
    here, pieces = complex(*stroke.start), []
    for segment in stroke.segments:
        *controls, end = (complex(*point) for point in segment)
        b, c = controls or ((2 * here + end) / 3, (here + 2 * end) / 3)
        pieces.append((1 - t) ** 3 * here + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * end)
        here = end
    return np.concatenate(pieces)


def reach(ellipse, points, margin=0.0):
    """Below 1 inside the ellipse, grown by the margin."""
    offset = np.asarray(points) - complex(*ellipse.centre)
    across, up = ellipse.radii
    return np.hypot(offset.real / (across + margin), offset.imag / (up + margin))


def arrows(figure, ignoring=None):
    """The strokes that lead from one node's outline to an arrowhead on another's."""
    found, ellipses = {}, nodes(figure)

    def node_at(point):
        (name,) = (n for n, e in ellipses.items() if abs(reach(e, complex(*point)) - 1) < 0.03)
        return name

    for stroke, head in pairwise(figure.drawing.shapes):
        if isinstance(stroke, Stroke) and stroke.pen.colour != ignoring:
            assert isinstance(head, Polygon)
            found[node_at(stroke.start), node_at(head.points[0])] = stroke
    return found


def half_size(label):
    return width(Words(words(label))) * label.size / 2, 0.4 * label.size


def distance(label, points):
    (across, up), offset = half_size(label), points - complex(*label.at)
    gaps = np.maximum(abs(offset.real) - across, 0), np.maximum(abs(offset.imag) - up, 0)
    return np.hypot(*gaps).min()


def rim(ellipse):
    turn = np.linspace(0, 2 * np.pi, 200)
    across, up = ellipse.radii
    return complex(*ellipse.centre) + across * np.cos(turn) + 1j * up * np.sin(turn)


def count_crossings(strokes):
    def sides(line, points):
        return ((points[None, :] - line[:-1, None]) * np.diff(line).conj()[:, None]).imag

    def cross(first, second):
        one, other = sides(first, second), sides(second, first)
        return ((one[:, :-1] * one[:, 1:] < -1e-9) & (other[:, :-1] * other[:, 1:] < -1e-9).T).any()

    return sum(cross(*pair) for pair in combinations([trace(s, 12) for s in strokes], 2))


def assert_labels_apart(labels):
    for first, second in combinations(labels, 2):
        gaps = abs(np.subtract(first.at, second.at)) - half_size(first) - half_size(second)
        assert hypot(*np.maximum(gaps, 0)) > 1, (first, second)


def assert_inside(figure):
    points = [trace(stroke) for stroke in shapes(figure, Stroke)]
    points += [rim(ellipse) for ellipse in shapes(figure, Ellipse)]
    points += [[complex(*p) for p in polygon.points] for polygon in shapes(figure, Polygon)]
    points += [[complex(*label.at)] for label in shapes(figure, Label)]
    everything = np.concatenate(points)
    assert 0 <= everything.real.min() <= everything.real.max() <= figure.drawing.width
    assert 0 <= everything.imag.min() <= everything.imag.max() <= figure.drawing.height


def assert_tidy(figure, edges):
    """Just these arrows are drawn, none through a node, and the nodes stand apart."""
    ellipses, drawn = nodes(figure), arrows(figure)
    assert set(drawn) == set(edges)
    for edge, stroke in drawn.items():
        points = trace(stroke)
        for name, ellipse in ellipses.items():
            assert reach(ellipse, points, -0.5 if name in edge else 1.5).min() > 1, (edge, name)
    for first, second in combinations(ellipses.values(), 2):
        assert reach(first, rim(second), 4).min() > 1
    assert_inside(figure)
