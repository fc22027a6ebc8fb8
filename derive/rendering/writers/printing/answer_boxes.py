"""Boxes, tables, circles and squares to answer in, each at a place of its own on a canvas.

The places follow from the sizes alone. An exam gives every paper the same sizes, and shades any
box that one paper has no use for.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from math import ceil
from typing import TypeAlias

from derive.assignments.page_plan import FieldSize
from derive.records import replace
from derive.rendering import blocks as b
from derive.rendering.inlines import Line, Text
from derive.rendering.writers.printing import laid_out as p
from derive.rendering.writers.printing.canvases import CanvasMaker, wrapped_height
from derive.rendering.writers.printing.laid_out import BLOCK_GAP, BODY_SIZE, CENTIMETRE, TextArea
from derive.rendering.writers.printing.line_widths import Measured

_LayOut: TypeAlias = Callable[[Sequence[b.Block], TextArea], p.Flow]
_Group: TypeAlias = tuple[b.Blank, ...] | b.BlankTable | b.OptionsBlock | b.BlankArea

_BOX_HEIGHT = 32.0  # room for a fraction
_BOX_WIDTHS = {"short": 64.0, "medium": 112.0, "long": 330.0}
_CELL_WIDTHS = {"short": 48.0, "medium": 72.0, "long": 130.0}
_LINE = 17.0  # of a label that stands above its field
_GAP = 8.0
_MARK = 10.5  # across a circle or a square
_BESIDE_MARK = 17.0
_BETWEEN_OPTIONS = 22.0
_BESIDE_BOX = 5.0
_BESIDE_LETTER = 17.0
_TALL_LINE = 1.9  # ems, as that of a matrix is
_WIDEST_LABEL = 0.45  # this and the next are shares of the line
_WRAPPED_ROW_LABEL = 0.22  # what a crowded table leaves for the names of its rows
_TALLEST_FIELD = 0.8  # of the page


class AnswerBoxLayout:
    """One part's fields in an area. `flow` lays out the text of an option."""

    def __init__(self, boxes: b.AnswerBoxes, area: TextArea, flow: _LayOut) -> None:
        self._area, self._flow = area, flow
        self._groups: dict[str, _Group] = {}
        seen: Counter[str] = Counter()
        for kind, run in groupby(boxes.fields, lambda field: _KINDS[type(field)]):
            fields = tuple(run)
            blanks = tuple(field for field in fields if isinstance(field, b.Blank))
            for group in [blanks] if blanks else fields:
                assert not isinstance(group, b.Blank)
                seen[kind] += 1
                self._groups[f"{kind} {seen[kind]}"] = group

    def sizes(self) -> dict[str, FieldSize]:
        return {name: self._size(group) for name, group in self._groups.items()}

    def canvas(self, sizes: Mapping[str, FieldSize], stretch: float = 0) -> p.Canvas:
        """`stretch` is added to the height of an area to write in."""
        maker, top = CanvasMaker(), 0.0
        for name, size in sizes.items():
            group, kind = self._groups.get(name), name.split()[0]
            if kind == "boxes":
                top = self._boxes(maker, top, size, group if isinstance(group, tuple) else ())
            elif kind == "table":
                table = group if isinstance(group, b.BlankTable) else b.BlankTable((), (), ())
                top = self._table(maker, top, size, table)
            elif kind == "options":
                options = group if isinstance(group, b.OptionsBlock) else b.OptionsBlock((), ())
                top = self._options(maker, top, size, options)
            else:
                height, stretch = size.height + stretch, 0
                maker.outline(0, top, self._area.width, height, shaded=group is None)
                if isinstance(group, b.BlankArea):
                    maker.label(4, top + 1, self._area.width - 8, _LINE, group.label, size=9)
                top += height
            top += _GAP
        return maker.canvas(self._area.width, max(0, top - _GAP))

    def _size(self, group: _Group) -> FieldSize:
        tallest = _TALLEST_FIELD * self._area.height
        if isinstance(group, tuple):
            width = max(_BOX_WIDTHS[blank.length] for blank in group)
            labels = [blank.label for blank in group]
            reach = self._widest(labels)
            return FieldSize(len(group), 1, width, _row_height(labels, reach), reach)
        if isinstance(group, b.BlankTable):
            return self._table_size(group, tallest)
        if isinstance(group, b.BlankArea):
            return FieldSize(1, 1, 0, round(min(group.centimetres * CENTIMETRE, tallest)))
        return self._options_size(group)

    def _table_size(self, table: b.BlankTable, tallest: float) -> FieldSize:
        line, rows, columns = self._area.width, len(table.rows), len(table.columns)
        width = max(_CELL_WIDTHS[table.length], self._widest(table.columns))
        spare = max(line - columns * width, _WRAPPED_ROW_LABEL * line)
        reach = min(self._widest(table.rows), ceil(spare))
        heading = wrapped_height(table.columns, min(width, (line - reach) / columns) - 4)
        height = min(_row_height(table.rows, reach), (tallest - heading) / rows)
        return FieldSize(rows, columns, width, height, reach, heading)

    def _options_size(self, field: b.OptionsBlock) -> FieldSize:
        inside = self._area.narrowed(_BESIDE_MARK)
        width, height = 0.0, _MARK
        for letter, blocks in map(_letter_apart, field.options):
            indent = _BESIDE_LETTER * bool(letter)
            flow = self._flow(blocks, inside.narrowed(indent))
            width = max(width, indent + _used_width(flow, inside.width - indent))
            height = max(height, flow.height - BLOCK_GAP * (not letter))
        reach = self._widest([field.label])
        if wrapped_height([field.label], reach):  # it is too long to stand beside the options
            heading = max(_LINE, wrapped_height([field.label], self._area.width))
            return FieldSize(len(field.options), 1, ceil(width), ceil(height), 0, heading)
        return FieldSize(len(field.options), 1, ceil(width), ceil(height), reach)

    def _widest(self, labels: Iterable[Line]) -> float:
        widest = max(Measured(label).ems for label in labels) * BODY_SIZE
        return ceil(min(1.04 * widest + _GAP, _WIDEST_LABEL * self._area.width)) if widest else 0

    def _boxes(
        self, maker: CanvasMaker, top: float, size: FieldSize, blanks: Sequence[b.Blank]
    ) -> float:
        """In rows of equal length that end at the right margin, each box after its label."""
        line = self._area.width
        width = min(size.width, line - size.label_width)
        pitch = size.label_width + width + 2 * _GAP
        rows = ceil(size.rows / max(1, int((line + 2 * _GAP) / pitch)))
        columns = ceil(size.rows / rows)
        height = min(size.height, _TALLEST_FIELD * self._area.height / rows)
        for index in range(size.rows):
            row, column = divmod(index, columns)
            x, y = line - width - (columns - 1 - column) * pitch, top + row * (height + 5)
            maker.outline(x, y, width, height, shaded=index >= len(blanks))
            if index < len(blanks):
                _label_row(maker, x, y, size.label_width, height, blanks[index].label)
        return top + rows * (height + 5) - 5

    def _table(self, maker: CanvasMaker, top: float, size: FieldSize, table: b.BlankTable) -> float:
        width = min(size.width, (self._area.width - size.label_width) / size.columns)
        left = self._area.width - size.columns * width
        heading = max(_LINE, size.heading + 3)
        are_wrapped = wrapped_height(table.columns, width - 4)
        for column, label in enumerate(table.columns):
            x = left + column * width + 2
            if are_wrapped:
                maker.wrapped_label(x, top, width - 4, heading - 3, label, "centre", at_foot=True)
            else:
                maker.label(x, top + heading - _LINE, width - 4, _LINE, label, "centre")
        for row in range(size.rows):
            y = top + heading + row * size.height
            used = table.cells[row] if row < len(table.rows) else ()
            if used:
                _label_row(maker, left, y, size.label_width, size.height, table.rows[row])
            for column in range(size.columns):
                is_used = column < len(used) and used[column]
                maker.outline(left + column * width, y, width, size.height, shaded=not is_used)
        return top + heading + size.rows * size.height

    def _options(
        self, maker: CanvasMaker, top: float, size: FieldSize, field: b.OptionsBlock
    ) -> float:
        """Short options stand side by side, in rows of equal length."""
        left, line = 0.0, self._area.width
        pitch = _BESIDE_MARK + size.width + _BETWEEN_OPTIONS
        if size.heading:
            maker.wrapped_label(0, top, line, size.heading, field.label, "left")
            top += size.heading + 3
        elif size.label_width:
            maker.label(0, top, size.label_width, _MARK + 3, field.label)
            if size.label_width + pitch <= line:
                left = size.label_width + _GAP
            else:
                top += _LINE
        rows = ceil(size.rows / max(1, int((line - left + _BETWEEN_OPTIONS) / pitch)))
        columns = ceil(size.rows / rows)
        height = min(size.height, _TALLEST_FIELD * self._area.height / rows)
        for index, option in enumerate(field.options):
            row, column = divmod(index, columns)
            x, y = left + column * pitch, top + row * (height + 6)
            maker.outline(x, y + 1, _MARK, _MARK, is_round=not field.several)
            end, x = (line if column == columns - 1 else x + pitch - 4), x + _BESIDE_MARK
            letter, blocks = _letter_apart(option)
            if letter:
                lettering = self._flow(letter, self._area)
                maker.text(x, y, _BESIDE_LETTER, _LINE, lettering, strut=True)
                x += _BESIDE_LETTER
            text = self._flow(blocks, replace(self._area, width=end - x))
            maker.text(x, y, end - x, height + 4, text, strut=not letter)
        return top + rows * (height + 6) - 6


_KINDS: dict[type, str] = {
    b.Blank: "boxes",
    b.BlankTable: "table",
    b.OptionsBlock: "options",
    b.BlankArea: "area",
}


def _row_height(labels: Iterable[Line], reach: float) -> float:
    return max(_BOX_HEIGHT, wrapped_height(labels, reach - _BESIDE_BOX))


def _label_row(
    maker: CanvasMaker, x: float, y: float, reach: float, height: float, label: Line
) -> None:
    """To the left of the box at (x, y)."""
    width = reach - _BESIDE_BOX
    put = maker.wrapped_label if wrapped_height([label], width) else maker.label
    put(x - reach, y, width, height, label, "right")


def _letter_apart(option: Sequence[b.Block]) -> tuple[Sequence[b.Block], Sequence[b.Block]]:
    """An option's bold letter and the rest, where a matrix or a display would part them."""
    match option:
        case [b.Paragraph([Text(bold=True) as letter]), *rest] if rest:
            return [b.Paragraph((letter,))], rest
        case [b.Paragraph([Text(bold=True) as letter, *line]), *rest]:
            if Measured(tuple(line)).depth > _TALL_LINE:
                return [b.Paragraph((letter,))], [b.Paragraph(tuple(line)), *rest]
    return (), option


def _used_width(flow: p.Flow, line: float) -> float:
    widths = [0.0]
    for block in flow.blocks:
        if isinstance(block.item, p.Passage):
            widths.append(1.05 * block.item.text.width)
        elif isinstance(block.item, p.Shelf) and block.item.picture is None:
            widths.append(block.item.rows_width + 2)
        else:
            widths.append(line)
    return min(line, max(widths))
