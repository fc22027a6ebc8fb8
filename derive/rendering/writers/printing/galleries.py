"""Packs tables and figures side by side."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from derive.records import replace
from derive.rendering.blocks import Figure, Table
from derive.rendering.inlines import Line, Text
from derive.rendering.writers.printing.laid_out import (
    BLOCK_GAP,
    PANEL_GAP,
    TABLE_SIZE,
    Illustration,
    Panel,
    Passage,
    Picture,
    Placed,
    Prose,
    Shelf,
    Tabular,
    TextArea,
)
from derive.rendering.writers.printing.line_widths import SAFETY, Measured, clean
from derive.rendering.writers.printing.table_fitting import fit_table

_TALLEST_PICTURE = 0.72  # these two are shares of the page's height
_TALLEST_PANEL = 0.45
_COMPACT_SCALE = 0.68
_OVERHANG = 110.0  # how much taller than a picture the rows beside it may be, if they all fit
_CAPTION_WIDTH = 170.0  # a caption may widen a narrow table's panel to this
_MORE_ROWS = 50.0  # a long table starts only where this much fits after its first row


def place_gallery(items: Sequence[Table | Figure], area: TextArea) -> Iterator[Placed]:
    pieces = [piece for item in items for piece in _pieces(item, area)]
    for are_panels, run in groupby(pieces, key=lambda piece: isinstance(piece, Panel)):
        if are_panels:
            yield from _shelves([piece for piece in run if isinstance(piece, Panel)], area)
        else:
            yield from (piece for piece in run if isinstance(piece, Placed))


def lone_panel(item: Table | Figure, area: TextArea) -> Panel | None:
    """The item as one box, unless it is a table that must be split."""
    first, *others = _pieces(item, area)
    return first if isinstance(first, Panel) and not others else None


def _pieces(item: Table | Figure, area: TextArea) -> Iterator[Panel | Placed]:
    if isinstance(item, Figure):
        width, height = max(item.drawing.width, 1), max(item.drawing.height, 1)
        largest = _COMPACT_SCALE if area.is_compact and not item.drawing.image else 1
        scale = min(largest, (area.width - 1) / width, _TALLEST_PICTURE * area.height / height)
        picture = Picture(item.drawing, clean(item.alt), scale)
        if item.drawing.image:
            picture = Illustration(item.drawing, picture.alt, scale, item.drawing.image.file_name)
        yield Panel(picture, Prose(), width * scale, height * scale)
        return
    for index, tabular in enumerate(fit_table(item, area.width * 0.98, area.is_compact)):
        continued = Text(" (continued)" if item.caption else "(continued)", tone="muted")
        caption = (*item.caption, continued) if index else item.caption
        if area.breaks_pages and tabular.height > _TALLEST_PANEL * area.height:
            yield from _long_table(tabular, caption, area)
        else:
            yield _table_panel(tabular, caption, area)


def _table_panel(tabular: Tabular, caption: Line, area: TextArea) -> Panel:
    measured = Measured(caption)
    wanted = TABLE_SIZE * measured.narrowest(_CAPTION_WIDTH / TABLE_SIZE) / SAFETY
    width = min(area.width - 1, max(tabular.width + 1, wanted))
    text = measured.fitted(width, TABLE_SIZE)
    return Panel(tabular, text, width, tabular.height + (text.height + 3 if text else 0))


def _long_table(tabular: Tabular, caption: Line, area: TextArea) -> Iterator[Placed]:
    if text := Measured(caption).fitted(area.width, TABLE_SIZE):
        yield Placed(Passage(text, caption=True), text.height, text.height)
    head = sum(row.height for row in (*tabular.header, *tabular.rows[:1])) + _MORE_ROWS
    yield Placed(replace(tabular, long=True), tabular.height, head, reserve=True)


def _shelves(panels: list[Panel], area: TextArea) -> Iterator[Placed]:
    if isinstance(panels[0].body, Picture) and (rows := _rows_beside(panels[0], panels[1:], area)):
        yield _shelf(panels[0], rows)
        panels = panels[1 + sum(map(len, rows)) :]
    for row in _even_rows(panels, area.width):
        yield _shelf(None, [row])


def _rows_beside(picture: Panel, others: list[Panel], area: TextArea) -> list[tuple[Panel, ...]]:
    room = area.width - picture.width - 1.5 * PANEL_GAP
    fitting = next((i for i, panel in enumerate(others) if panel.width > room), len(others))
    rows = list(_rows(others[:fitting], room))
    if fitting == len(others) and _height(rows) <= picture.height + _OVERHANG:
        return _even_rows(others, room)
    count = 1
    while count < len(rows) and _height(rows[: count + 1]) <= 1.15 * picture.height:
        count += 1
    return rows[:count]


def _even_rows(panels: Sequence[Panel], width: float) -> list[tuple[Panel, ...]]:
    """The narrowest rows that take no more height, so that no table is left over on its own."""
    rows = list(_rows(panels, width))
    while len(rows) > 1:
        widest = max(map(_width, rows))
        narrower = list(_rows(panels, widest))
        if max(map(_width, narrower)) >= widest or _height(narrower) > _height(rows):
            break
        rows = narrower
    return rows


def _rows(panels: Sequence[Panel], width: float) -> Iterator[tuple[Panel, ...]]:
    row: tuple[Panel, ...] = ()
    for panel in panels:
        if row and _width((*row, panel)) > width - 1:
            yield row
            row = ()
        row = (*row, panel)
    if row:
        yield row


def _width(row: Sequence[Panel]) -> float:
    return sum(panel.width + PANEL_GAP for panel in row) - PANEL_GAP


def _height(rows: Sequence[Sequence[Panel]]) -> float:
    return sum(max(panel.height for panel in row) + BLOCK_GAP for row in rows)


def _shelf(picture: Panel | None, rows: list[tuple[Panel, ...]]) -> Placed:
    height = max(_height(rows), picture.height if picture else 0) + 2 * BLOCK_GAP
    return Placed(Shelf(picture, tuple(rows), max(map(_width, rows)) + 0.5), height, height)
