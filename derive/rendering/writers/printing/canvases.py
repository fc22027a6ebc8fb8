"""Puts outlines and text at fixed places, measured from the top left corner with y downwards."""

from collections.abc import Iterable

from derive.records import replace
from derive.rendering.inlines import Line
from derive.rendering.writers.printing import laid_out as p
from derive.rendering.writers.printing.laid_out import BODY_SIZE
from derive.rendering.writers.printing.line_widths import Measured, wrapped

_WRAPPED_SIZE = 9.0
_WRAPPED_EM = 9.3  # TeX's small fonts are cut wider
_WRAPPED_LINE = 10.5


def wrapped_height(lines: Iterable[Line], width: float) -> float:
    """What the tallest of these labels needs if they are wrapped, or 0 if none has to be."""
    wide = [line for line in lines if Measured(line).ems * BODY_SIZE > width]
    return _WRAPPED_LINE * max((len(wrapped(x, width, _WRAPPED_EM)) for x in wide), default=0)


class CanvasMaker:
    def __init__(self) -> None:
        self._outlines: list[p.CanvasOutline] = []
        self._labels: list[p.CanvasLabel] = []
        self._texts: list[p.CanvasText] = []

    def outline(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        *,
        is_round: bool = False,
        shaded: bool = False,
    ) -> None:
        self._outlines.append(p.CanvasOutline(x, y, width, height, is_round, shaded))

    def label(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        line: Line,
        align: p.Alignment = "left",
        size: float = BODY_SIZE,
    ) -> None:
        if width > 0 and (text := Measured(line).unbroken(size)):
            self._labels.append(p.CanvasLabel(x, y, width, height, text, align, size))

    def wrapped_label(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        line: Line,
        align: p.Alignment,
        *,
        at_foot: bool = False,
    ) -> None:
        """In small type. If the height allows too few lines, each is longer and so shrinks."""
        reach = max(width, _WRAPPED_SIZE)
        while len(lines := wrapped(line, reach, _WRAPPED_EM)) > max(1, height / _WRAPPED_LINE):
            reach *= 1.1
        y += (height - len(lines) * _WRAPPED_LINE) * (1 if at_foot else 0.5)
        for index, each in enumerate(lines):
            top = y + index * _WRAPPED_LINE
            self.label(x, top, width, _WRAPPED_LINE, each, align, _WRAPPED_SIZE)

    def text(
        self, x: float, y: float, width: float, height: float, flow: p.Flow, strut: bool = False
    ) -> None:
        if flow.blocks:
            self._texts.append(p.CanvasText(x, y, width, height, flow, strut))

    def include(self, x: float, y: float, other: p.Canvas) -> None:
        self._outlines += (replace(each, x=each.x + x, y=each.y + y) for each in other.outlines)
        self._labels += (replace(each, x=each.x + x, y=each.y + y) for each in other.labels)
        self._texts += (replace(each, x=each.x + x, y=each.y + y) for each in other.texts)

    def canvas(self, width: float, height: float) -> p.Canvas:
        return p.Canvas(width, height, (*self._outlines,), (*self._labels,), (*self._texts,))
