"""A drawing in the making: shapes go anywhere, and the finished drawing is cropped to them."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from derive.rendering.drawings import (
    BLACK,
    Drawing,
    Ellipse,
    Label,
    Pen,
    Point,
    Polygon,
    Shape,
    Stroke,
)
from derive.rendering.figures.captions import Caption
from derive.rendering.figures.geometry import (
    Curve,
    Outline,
    bounds,
    chords,
    ending_at,
    is_straight,
    unit,
)

PLAIN = Pen()
TEXT_WIDTH = 460
_MARGIN = 2 + 2j
_LONGEST_SIDE = 8000  # TeX has no length above 16,384 points
_SHIFT = {"left": 1, "centre": 0, "right": -1}


class Sketch:
    def __init__(self) -> None:
        # Shapes are made last, when the position of the bottom left corner is known.
        self._makers: list[Callable[[], Shape]] = []
        self._covered: list[complex] = []
        self._origin, self._scale = 0j, 1.0

    def outline(self, outline: Outline, pen: Pen | None = PLAIN, fill: str | None = None) -> None:
        centre, half = outline.centre, outline.half
        corners = [centre + to for to in (-half, half.conjugate(), half, -half.conjugate())]
        if outline.boxed:
            self.polygon(corners, pen, fill)
        else:
            self._add(corners, lambda: Ellipse(self._point(centre), self._size(half), pen, fill))

    def polygon(self, points: Sequence[complex], pen: Pen | None, fill: str | None) -> None:
        self._add(points, lambda: Polygon(tuple(map(self._point, points)), pen, fill))

    def polyline(self, points: Sequence[complex], pen: Pen = PLAIN) -> None:
        self._add(points, lambda: self._stroke(points[0], [[end] for end in points[1:]], pen))

    def curve(self, curve: Curve, pen: Pen = PLAIN) -> None:
        segments = [cubic[3:] if is_straight(cubic) else cubic[1:] for cubic in curve]
        self._add(chords(curve), lambda: self._stroke(curve[0][0], segments, pen))

    def arrow(self, curve: Curve, pen: Pen = PLAIN, head: float = 6) -> None:
        tip = curve[-1][3]
        shaft = ending_at(curve, Outline(tip, 0.7 * complex(head, head)))
        notch = shaft[-1][3]
        back = unit(notch - tip) * head
        self.curve(shaft, pen)
        corners = [tip, tip + back * (1 + 0.38j), tip + back * 0.78, tip + back * (1 - 0.38j)]
        self.polygon(corners, None, pen.colour)

    def text(
        self,
        at: complex,
        caption: Caption,
        *,
        align: Literal["left", "centre", "right"] = "centre",
        colour: str = BLACK,
        upwards: bool = False,
    ) -> None:
        half = complex(caption.half.imag, caption.half.real) if upwards else caption.half
        centre = at + _SHIFT[align] * caption.half.real * (1j if upwards else 1)
        self._add(
            (centre - half, centre + half),
            lambda: Label(
                self._point(at), caption.line, caption.size * self._scale, align, colour, upwards
            ),
        )

    def drawing(self) -> Drawing:
        low, high = bounds(self._covered or [0j])
        self._origin = low - _MARGIN
        self._scale = _LONGEST_SIDE / max(_LONGEST_SIDE, (high - low).real, (high - low).imag)
        width, height = self._point(high + _MARGIN)
        return Drawing(width, height, tuple(make() for make in self._makers))

    def _add(self, covered: Iterable[complex], make: Callable[[], Shape]) -> None:
        self._covered.extend(covered)
        self._makers.append(make)

    def _point(self, position: complex) -> Point:
        return self._size(position - self._origin)

    def _size(self, size: complex) -> Point:
        return round(size.real * self._scale, 2), round(size.imag * self._scale, 2)

    def _stroke(self, start: complex, segments: Sequence[Sequence[complex]], pen: Pen) -> Stroke:
        points = ([self._point(point) for point in segment] for segment in segments)
        return Stroke(
            self._point(start),
            tuple((p[0],) if len(p) == 1 else (p[0], p[1], p[2]) for p in points),
            pen,
        )
