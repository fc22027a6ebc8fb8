"""Sets a figure or a table to the right of the text that it explains, where that saves room."""

from collections.abc import Callable, Sequence

from derive.records import replace
from derive.rendering import blocks as b
from derive.rendering.writers.printing import laid_out as p
from derive.rendering.writers.printing.galleries import lone_panel
from derive.rendering.writers.printing.laid_out import BLOCK_GAP, PANEL_GAP, Placed, TextArea

_WIDEST = 0.56  # of the line
_WIDEST_PICTURE = 0.5
_PICTURE_SCALES = (0.85, 0.64)  # the usual one, and the least at which labels can be read
_TALLEST = 0.45  # of the page, since the pair cannot be split between pages

_TEXT = (b.Paragraph, b.Items, b.Equations, b.Boxed)

Flowing = Callable[[Sequence[b.Block], TextArea], p.Flow]


def set_aside(
    before: Sequence[b.Block],
    item: b.Table | b.Figure,
    area: TextArea,
    flow: Flowing,
    may_shrink: bool,
) -> tuple[int, Placed] | None:
    """How many of the blocks before the item stand beside it, and the pair; or else None."""
    if item.aside is None or (panel := _panel(item, area)) is None:
        return None
    narrow = area.narrowed(panel.width + PANEL_GAP + 1)
    count, text = 0, p.Flow(())
    for block in reversed(before):
        if not isinstance(block, _TEXT) or count == item.aside > 0:
            break
        if not item.aside and text.height > panel.height - 2 * BLOCK_GAP:
            break
        longer = flow(before[-count - 1 :], narrow)
        if _is_shrunk(longer):
            break
        count, text = count + 1, longer
    panel = _no_taller(panel, text.height) if may_shrink else panel
    height = max(text.height, panel.height + BLOCK_GAP)
    stacked = flow(before[len(before) - count :], area).height + panel.height + BLOCK_GAP
    if not count or height >= stacked or height > _TALLEST * area.height:
        return None
    return count, Placed(p.Beside(text, narrow.width, panel), height, height)


def _panel(item: b.Table | b.Figure, area: TextArea) -> p.Panel | None:
    panel = lone_panel(item, area)
    if panel and isinstance(picture := panel.body, p.Picture):
        usual, least = _PICTURE_SCALES
        usual = min(usual, max(least, picture.scale)) if area.is_compact else usual
        scale = min(usual, _WIDEST_PICTURE * area.width / max(picture.drawing.width, 1))
        width, height = scale * picture.drawing.width, scale * picture.drawing.height
        smaller = p.Panel(replace(picture, scale=scale), panel.caption, width, height)
        return smaller if scale >= least else None
    return panel if panel and panel.width <= _WIDEST * area.width else None


def _no_taller(panel: p.Panel, height: float) -> p.Panel:
    """A picture shrinks toward the height of its text, as far as it stays legible."""
    picture = panel.body
    if not isinstance(picture, p.Picture) or panel.height <= height:
        return panel
    scale = min(picture.scale, max(_PICTURE_SCALES[1], picture.scale * height / panel.height))
    share = scale / picture.scale
    smaller = replace(picture, scale=scale)
    return p.Panel(smaller, panel.caption, share * panel.width, share * panel.height)


def _is_shrunk(flow: p.Flow) -> bool:
    items = (block.item for block in flow.blocks)
    return any(
        (isinstance(item, p.Display) and item.scale < 1)
        or (isinstance(item, p.Frame) and (item.long or _is_shrunk(item.flow)))
        for item in items
    )
