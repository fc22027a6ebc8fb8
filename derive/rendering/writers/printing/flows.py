"""From a document's blocks to placed ones: how wide each is, and what stays with what."""

import textwrap
from collections.abc import Iterator, Sequence
from copy import copy
from functools import lru_cache
from math import ceil
from typing import assert_never

from derive.records import replace
from derive.rendering import blocks as b
from derive.rendering.inlines import Line, Text
from derive.rendering.writers.printing import laid_out as p
from derive.rendering.writers.printing.answer_boxes import AnswerBoxLayout
from derive.rendering.writers.printing.asides import set_aside
from derive.rendering.writers.printing.displays import place_equations
from derive.rendering.writers.printing.galleries import place_gallery
from derive.rendering.writers.printing.laid_out import (
    BLOCK_GAP,
    BODY_SIZE,
    CENTIMETRE,
    LEADING,
    Placed,
    TextArea,
)
from derive.rendering.writers.printing.line_widths import CODE_EMS, Measured, clean, fit
from derive.rendering.writers.printing.recent_results import Recent

PART_INDENT = 24.0
_LINE = LEADING * BODY_SIZE
_HEADING_SIZES = {1: 12.0, 2: BODY_SIZE}
_ITEM_INDENT = 14.0
_NARROWEST = 150.0  # lists nested deeper than this allows are indented no further

# Shares of the page's height.
_MOST_KEPT = 0.92
_MOST_KEPT_FOR_LOOKS = 0.4
_MOST_KEPT_WITH_ANSWER = 0.25
_MOST_KEPT_ON_A_SHEET = 0.15
_TALLEST_STATEMENT = 0.7
_TALLEST_FRAME = 0.42
_TALLEST_ROOM = 0.75

_galleries: Recent[list[Placed]] = Recent()


def flow(blocks: Sequence[b.Block], area: TextArea, lead: Placed | None = None) -> p.Flow:
    placed = [lead] if lead else []
    paired = _with_asides(blocks, area, may_shrink=lead is not None)
    placed += [piece for block in paired for piece in _place(block, area)]
    _keep_together(placed, area, is_question=lead is not None)
    return p.Flow(tuple(placed))


def _with_asides(
    blocks: Sequence[b.Block], area: TextArea, may_shrink: bool
) -> list[b.Block | Placed]:
    """A part's picture may shrink to fit its text. A problem's own is read closely, and may not."""
    done: list[b.Block | Placed] = []
    start = 0  # of the blocks that no earlier figure has taken
    for index, block in enumerate(blocks):
        if isinstance(block, b.Table | b.Figure) and (
            pair := set_aside(blocks[start:index], block, area, flow, may_shrink)
        ):
            done[len(done) - pair[0] :] = [pair[1]]
            start = index + 1
        else:
            done.append(block)
    return done


def _plain(text: str) -> Line:
    return (Text(text.strip()),)


def _place(block: b.Block | Placed, area: TextArea) -> Iterator[Placed]:
    match block:
        case Placed():
            yield block
        case b.Heading():
            yield _headline(block, area)
        case b.Paragraph():
            if text := fit(block.content, area.width, BODY_SIZE):
                yield _paragraph(p.Passage(text))
        case b.PartBlock():
            yield _hanging(block.label, block.note, block.blocks, area, is_part=True)
        case b.Items():
            for number, item in enumerate(block.items, 1):
                yield _hanging(f"{number}." if block.numbered else "•", "", item, area)
        case b.Verbatim():
            yield _listing(block.text, area)
        case b.Equations():
            yield from place_equations(block, area)
        case b.Table() | b.Figure():
            yield from place_gallery([block], area)
        case b.Gallery():
            shelves = _galleries.get(block, area, lambda: list(place_gallery(block.items, area)))
            yield from map(copy, shelves)  # what stays with what is decided afresh
        case b.Boxed():
            yield from _frame(block, area)
        case b.Space():
            yield from _rooms(block.centimetres * CENTIMETRE, area)
        case b.AnswerBoxes():
            yield from _answer_boxes(block, area)
        case _:
            assert_never(block)


def _note(note: str, area: TextArea) -> tuple[p.Prose, float]:
    text = Measured(_plain(note)).unbroken(p.TABLE_SIZE)
    return text, min(text.width + 14, 0.4 * area.width) if text else 0


def _headline(heading: b.Heading, area: TextArea) -> Placed:
    note, note_width = _note(heading.note, area)
    text = fit(heading.content, area.width - note_width, 1.16 * _HEADING_SIZES[heading.level])
    height = text.height + 3 * BLOCK_GAP
    return Placed(
        p.Headline(text, heading.level, note, note_width, area.width, heading.starts_page),
        height,
        height,
    )


def _paragraph(item: p.Passage | p.Prompt) -> Placed:
    height = max(item.text.height, _LINE) + BLOCK_GAP
    return Placed(item, height, min(height, p.WHOLE_PARAGRAPH + BLOCK_GAP))


def _hanging(
    label: str, note: str, blocks: Sequence[b.Block], area: TextArea, *, is_part: bool = False
) -> Placed:
    measured = Measured((Text(label, bold=is_part),))
    indent = max(PART_INDENT if is_part else _ITEM_INDENT, ceil(measured.ems * BODY_SIZE) + 5)
    indent = min(indent if label else 0, 0.25 * area.width, max(0, area.width - _NARROWEST))
    inside = area.narrowed(indent)
    note_text, note_width = _note(note, inside)
    opening: Line = ()
    if blocks and isinstance(blocks[0], b.Paragraph):
        opening, blocks = blocks[0].content, blocks[1:]
    text = fit(opening, inside.width - note_width, BODY_SIZE)
    prompt = p.Prompt(measured.unbroken(), text, note_text, note_width, indent, inside.width)
    inner = flow(blocks, inside, lead=_paragraph(prompt))
    return _container(p.Hanging(indent, is_part, inner))


def _frame(boxed: b.Boxed, area: TextArea) -> Iterator[Placed]:
    inner = flow(boxed.blocks, replace(area.narrowed(2 * p.FRAME_PADDING + 2), math_indent=0))
    if not inner.blocks:
        return
    if inner.height > _TALLEST_FRAME * area.height or _holds_long_table(inner):
        yield _container(p.Frame(flow(boxed.blocks, area), long=True))
        return
    height = inner.height + 2 * p.FRAME_PADDING
    width = max(_width(block.item, area) for block in inner.blocks) + 2 * p.FRAME_PADDING + 4
    snug = width if width < 0.9 * area.width else 0
    yield Placed(p.Frame(inner, long=False, snug=snug), height, height)


def _width(item: p.Item, area: TextArea) -> float:
    if isinstance(item, p.Passage):
        return item.text.width
    return item.used if isinstance(item, p.Display) else area.width


def _holds_long_table(inner: p.Flow) -> bool:
    return any(
        isinstance(block.item, p.Tabular)
        or (isinstance(block.item, p.Hanging | p.Frame) and _holds_long_table(block.item.flow))
        for block in inner.blocks
    )


def _container(item: p.Hanging | p.Frame) -> Placed:
    """A container needs the room at the foot of a page that its first block would need."""
    first = item.flow.blocks[0]
    placed = replace(first, item=item, height=item.flow.height, keep=False)
    first.reserve = False
    return placed


def _listing(text: str, area: TextArea) -> Placed:
    columns = int(area.width / (CODE_EMS * p.TABLE_SIZE))
    lines = tuple(
        piece
        for line in text.expandtabs(4).splitlines()
        for piece in textwrap.wrap("".join(map(clean, line)), columns) or [""]
    )
    height = len(lines) * LEADING * p.TABLE_SIZE + BLOCK_GAP
    return Placed(p.Listing(lines), height, min(height, p.WHOLE_PARAGRAPH))


def _rooms(height: float, area: TextArea) -> Iterator[Placed]:
    """Room for more than a page's writing goes on over the next pages."""
    while height > 0:
        piece = min(height, _TALLEST_ROOM * area.height)
        yield Placed(p.Room(piece / CENTIMETRE), piece + BLOCK_GAP, piece + BLOCK_GAP)
        height -= piece


def _answer_boxes(boxes: b.AnswerBoxes, area: TextArea) -> Iterator[Placed]:
    if boxes.fields:
        canvas = _canvas_of(boxes, area)
        yield Placed(canvas, canvas.height + BLOCK_GAP, canvas.height + BLOCK_GAP)


@lru_cache(maxsize=256)  # most papers have the same boxes
def _canvas_of(boxes: b.AnswerBoxes, area: TextArea) -> p.Canvas:
    layout = AnswerBoxLayout(boxes, replace(area, breaks_pages=False), flow)
    return layout.canvas(layout.sizes())


def _keep_together(placed: list[Placed], area: TextArea, *, is_question: bool) -> None:
    """Works upwards, so that each block knows how tall the run is that it would join."""
    above_room, statements = False, {} if area.is_compact else _statements(placed, area)
    overflows = is_question and sum(block.height for block in placed) > _MOST_KEPT * area.height
    for index in range(len(placed) - 2, -1, -1):
        block, following = placed[index], placed[index + 1]
        above_room = isinstance(following.item, p.Room | p.Canvas) or (above_room and is_question)
        together = block.height + following.head
        most = _most_kept(block.item, following.item, above_room) * area.height
        if overflows and isinstance(block.item, p.Room):
            most = 0  # the room stays with the question, and the boxes go overleaf
        if index in statements and not _is_worked(following.item):
            most = _MOST_KEPT * area.height - statements[index]
        if area.is_compact and not isinstance(block.item, p.Headline | p.Prompt):
            most = min(most, _MOST_KEPT_ON_A_SHEET * area.height)
        if isinstance(block.item, p.Headline) and _is_part(following.item):
            most = area.height  # or a tall question would leave its heading behind
        if together <= most:
            block.keep, block.head = True, together
            block.reserve, following.reserve = following.reserve or block.reserve, False


def _statements(placed: list[Placed], area: TextArea) -> dict[int, float]:
    """A problem's title, story and model stay on one page, if need be without its first question.

    For each of their blocks, this gives the height of those above it.
    """
    found: dict[int, float] = {}
    run: dict[int, float] = {}
    height = 0.0
    for index, block in enumerate(placed):
        if _is_part(block.item) and height <= _TALLEST_STATEMENT * area.height:
            found |= run
        if isinstance(block.item, p.Headline):
            run, height = {index: 0}, block.height
        elif _is_part(block.item) or isinstance(block.item, p.Tabular):
            run = {}
        elif run:
            run[index] = height
            height += block.height
    return found


def _most_kept(item: p.Item, following: p.Item, above_room: bool) -> float:
    """The share of a page that it is worth moving to keep these two together."""
    if {type(item), type(following)} == {p.Room, p.Canvas}:
        return _MOST_KEPT
    if isinstance(item, p.Room | p.Tabular | p.Canvas):
        return 0
    if above_room or isinstance(item, p.Headline):
        return _MOST_KEPT
    if _is_part(following) and not _is_part(item):
        # A problem's model stays with its first question, but need not with a worked solution.
        return 0 if _is_worked(following) else _MOST_KEPT
    if isinstance(item, p.Prompt) or (isinstance(item, p.Passage) and item.caption):
        return _MOST_KEPT
    if isinstance(item, p.Passage):
        return 0 if _starts_afresh(following) else _MOST_KEPT_FOR_LOOKS
    return _MOST_KEPT_WITH_ANSWER if isinstance(following, p.Frame) else 0


def _is_worked(item: p.Item) -> bool:
    inner = item.flow.blocks if isinstance(item, p.Hanging) else ()
    return any(isinstance(block.item, p.Beside | p.Frame) for block in inner)


def _starts_afresh(item: p.Item) -> bool:
    """Whether it can do without the paragraph above it, which introduces anything else."""
    if isinstance(item, p.Passage):
        return not item.caption
    return isinstance(item, p.Headline) or _is_part(item)


def _is_part(item: p.Item) -> bool:
    return isinstance(item, p.Hanging) and item.is_part
