"""The area of a plot: its ranges, ticks and titles, and what falls inside it."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import pairwise
from math import ceil, floor, log10

from msgspec import Struct

from derive.rendering.drawings import Pen
from derive.rendering.figures.captions import Caption, fixed
from derive.rendering.figures.geometry import NodeOutline, shrunk, stretched
from derive.rendering.figures.palette import GRID
from derive.rendering.figures.sketch import Sketch

_MOST_STEPS = 7
_TICK = 3
_TICK_SIZE = 8.5
_SLACK = 1e-9


class Axis(Struct, frozen=True):
    low: float
    high: float
    whole: bool = False  # ticks at integers only

    @staticmethod
    def over(values: Iterable[float], padding: float = 0, whole: bool = False) -> "Axis":
        values = list(values) or [0, 1]
        low, high = min(values), max(values)
        if high - low <= _SLACK * abs(high):
            room = 1 if whole else abs(high) / 2 or 1
        else:
            room = padding * (high - low)
        return Axis(low - room, high + room, whole)

    @property
    def step(self) -> Decimal:
        """1, 2 or 5 times a power of ten."""
        least = max((self.high - self.low) / _MOST_STEPS, self.whole)
        steps = (Decimal(digit).scaleb(floor(log10(least))) for digit in (1, 2, 5, 10))
        return next(step for step in steps if step >= least * (1 - _SLACK)).normalize()

    def rounded_out(self) -> "Axis":
        step = float(self.step)
        low, high = floor(self.low / step + _SLACK), ceil(self.high / step - _SLACK)
        return Axis(low * step, high * step, self.whole)

    def ticks(self) -> list[tuple[float, Caption]]:
        step = self.step
        first, last = ceil(self.low / float(step) - _SLACK), floor(self.high / float(step) + _SLACK)
        style = "f" if -6 < step.adjusted() < 7 else "e"
        values = [n * step for n in range(first, last + 1)]
        texts = (f"{value:{style}}".replace("-", "−") if value else "0" for value in values)
        return [(float(v), fixed(text, _TICK_SIZE)) for v, text in zip(values, texts, strict=True)]


class PlotArea:
    """The rectangle between the axes, from the origin to `size`."""

    def __init__(self, x: Axis, y: Axis, size: complex) -> None:
        self.x, self.y, self.size = x, y, size
        self.low, self.high = complex(x.low, y.low), complex(x.high, y.high)
        self._box = NodeOutline(size / 2, size / 2, boxed=True)

    def at(self, point: complex) -> complex:
        return stretched(shrunk(point - self.low, self.high - self.low), self.size)

    def holds(self, point: complex) -> bool:
        return self._box.reach(self.at(point)) <= 1 + _SLACK

    def clipped(self, points: Sequence[complex]) -> list[list[complex]]:
        """The pieces of a polyline of data that lie in the area, as positions on the page."""
        pieces: list[list[complex]] = []
        for start, end in pairwise(map(self.at, points)):
            enter, leave = self._inside(start, end)
            if enter < leave:
                if enter > 0 or not pieces or abs(pieces[-1][-1] - start) > 1e-6:
                    pieces.append([start + (end - start) * enter])
                pieces[-1].append(start + (end - start) * leave)
        return pieces

    def draw(self, sketch: Sketch, x_title: Caption, y_title: Caption) -> None:
        width, height = self.size.real, self.size.imag
        for value, text in self.x.ticks():
            foot = complex(self.at(value).real)
            sketch.polyline([foot, foot + height * 1j], Pen(GRID, 0.4))
            sketch.polyline([foot, foot - _TICK * 1j])
            sketch.text(foot - 10j, text)
        ticks = self.y.ticks()
        for value, text in ticks:
            foot = self.at(value * 1j).imag * 1j
            sketch.polyline([foot, foot + width], Pen(GRID, 0.4))
            sketch.polyline([foot, foot - _TICK])
            sketch.text(foot - _TICK - 2, text, align="right")
        sketch.outline(self._box)
        sketch.text(complex(width / 2, -20 - x_title.half.imag), x_title)
        aside = 2 * max(text.half.real for _, text in ticks) + y_title.half.imag + 11
        sketch.text(complex(-aside, height / 2), y_title, upwards=True)

    def _inside(self, start: complex, end: complex) -> tuple[float, float]:
        """The fractions of a segment at which it enters and leaves (Liang and Barsky)."""
        enter, leave = 0.0, 1.0
        run = end - start
        for origin, change, limit in (
            (start.real, run.real, self.size.real),
            (start.imag, run.imag, self.size.imag),
        ):
            if abs(change) > _SLACK:
                near, far = sorted((-origin / change, (limit - origin) / change))
                enter, leave = max(enter, near), min(leave, far)
            elif not -1e-6 <= origin <= limit + 1e-6:
                return 1, 0
        return enter, leave
