"""An exam's pages, with everything at a fixed place.

Places are worked out from the page plan, never from one paper's text, and neither engine moves
them. That is what lets a scanner read every paper against one template.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import ceil

from derive.assignments.page_plan import PagePlan, PartPlan, ProblemPlan
from derive.assignments.scan_forms import PageCode, PartPlaces, ScanForm
from derive.records import replace
from derive.rendering import blocks as b
from derive.rendering.inlines import Line, Text
from derive.rendering.writers.printing import laid_out as p
from derive.rendering.writers.printing.answer_boxes import AnswerBoxLayout
from derive.rendering.writers.printing.canvases import CanvasMaker
from derive.rendering.writers.printing.flows import PART_INDENT, flow
from derive.rendering.writers.printing.for_scanners import (
    ID_DIGITS,
    LAST_DIGITS,
    digit_grid,
    digits_on_sheet,
    on_sheet,
    page_codes,
)
from derive.rendering.writers.printing.laid_out import CENTIMETRE, Placed, TextArea

_NO_PART = b.ExamPart(b.PartBlock("", "", ()), 0, b.AnswerBoxes(()))
_AFTER_PART = 14.0
_AFTER_PROBLEM = 10.0
_MOST_STRETCH = 200.0  # what one room to work may gain from a page that is not full
_ENTRY_HEIGHT = 32.0  # of the boxes for the name and the ID
_SCORE_ROW = 21.0
_MOST_SCORE_ROWS = 14
_SMALL = 9.0
_BESIDE_ENTRY = 64.0  # the room for its label
_HEADER_GRID_TOP = -42.0
_DIGIT_PITCH = 23  # wide enough that each digit plainly belongs to the circle after it


def needed_plan(exam: b.Exam, area: TextArea, title_height: float) -> PagePlan:
    """The room that this one paper needs."""

    def height(blocks: Sequence[b.Block]) -> float:
        return ceil(_text(blocks, area).height)

    def part_plan(part: b.ExamPart) -> PartPlan:
        room = round(part.room * CENTIMETRE)
        return PartPlan(height([part.question]), room, _boxes(part, area).sizes())

    problems = (
        ProblemPlan(height(problem.statement), tuple(map(part_plan, problem.parts)))
        for problem in exam.problems
    )
    return PagePlan(height(exam.rules), tuple(problems), title_height)


def exam_pages(
    document: b.Document, exam: b.Exam, area: TextArea, title_height: float, running_title: str
) -> tuple[tuple[p.Canvas, ...], ScanForm | None]:
    """An even number of pages, so that a paper printed on both sides gains no blank one."""
    plan = exam.plan or needed_plan(exam, area, title_height)
    pages = _Pages(area)
    pages.put(_Slot(plan.title or title_height))
    pages.put(_Slot(2 * _ENTRY_HEIGHT + 24, fixed=_name_and_id(document, exam, area)))
    has_id_grid = bool(exam.codes and exam.codes.has_id_grid and not document.student)
    grid = _id_grid(exam, area) if has_id_grid else None
    if grid:
        pages.put(grid_slot := _Slot(grid.height + 10, fixed=grid))
    table = _score_table(exam, area)
    scores = _Slot(table.height + 16, fixed=table)
    if plan.rules + scores.height <= pages.free:
        pages.put_text(exam.rules, plan.rules)
        pages.put(scores)
    else:  # long rules go on overleaf, so that the scores stay on the cover
        pages.put(scores)
        pages.put_text(exam.rules, plan.rules)
    pages.turn()
    for number, (problem, planned) in enumerate(zip(exam.problems, plan.problems, strict=True), 1):
        pages.put_problem(number, problem, planned)
    pages.turn()
    if len(pages.done) % 2:
        pages.done.append(_Page(note=exam.words.scratch))
    last_digits = digit_grid(LAST_DIGITS, (0, 12.5), (_DIGIT_PITCH, 0)) if grid else None
    canvases = []
    for number, page in enumerate(pages.done, 1):
        maker = page.drawn(area)
        if number > 1 and last_digits:
            _add_header_with_grid(maker, document, exam, area, page.note, last_digits)
        elif number > 1:
            _add_header(maker, document, exam, area, page.note)
        _add_footer(maker, area, running_title, f"Page {number} of {len(pages.done)}")
        canvases.append(maker.canvas(area.width, area.height))
    if not exam.codes:
        return tuple(canvases), None
    form = ScanForm(document.paper, len(canvases), tuple(_places(pages.done, area)))
    if grid and last_digits:
        form = replace(
            form,
            id_grid=digits_on_sheet(grid, 0, grid_slot.drawn_at),
            last_digits=digits_on_sheet(
                last_digits, area.width - last_digits.width, _HEADER_GRID_TOP
            ),
        )
    for index, canvas in enumerate(canvases):
        code = PageCode(exam.codes.number, form.number, index + 1, document.paper)
        canvases[index] = replace(canvas, codes=tuple(page_codes(code)))
    return tuple(canvases), form


def _places(pages: Sequence["_Page"], area: TextArea) -> Iterator[PartPlaces]:
    """Of pages that are drawn. A page's first part takes in the problem's statement above it."""

    def span(top: float, bottom: float) -> tuple[float, float]:
        return round(top + p.TOP_MARGIN, 1), round(bottom + p.TOP_MARGIN, 1)

    for number, page in enumerate(pages, 1):
        top = 0.0
        slots = [slot for slot in page.slots if slot.asked]
        for slot in slots:
            assert slot.asked and slot.drawn
            y, end = slot.drawn_at, slot.drawn_at + slot.drawn.height
            room = (end, end + slot.room) if slot.room_comes_last else (y - slot.room, y)
            outlines = [each for each in slot.drawn.outlines if not each.shaded]
            captions = [
                replace(label, width=min(label.width, 1.1 * label.text.width))
                for label in slot.drawn.labels
                if any(
                    0 < label.x - o.x < o.width and 0 < label.y - o.y < o.height for o in outlines
                )
            ]
            bottom = area.height if slot is slots[-1] else max(end, room[1]) + _AFTER_PART
            yield PartPlaces(
                number,
                span(top, bottom),
                span(*room),
                tuple(on_sheet(each, PART_INDENT, y) for each in outlines),
                tuple(on_sheet(each, PART_INDENT, y) for each in captions),
                slot.asked.options,
            )
            top = bottom


def _text(blocks: Sequence[b.Block], area: TextArea) -> p.Flow:
    return flow(blocks, replace(area, breaks_pages=False))


def _boxes(part: b.ExamPart, area: TextArea) -> AnswerBoxLayout:
    return AnswerBoxLayout(part.boxes, area.narrowed(PART_INDENT), _text)


@dataclass
class _Slot:
    """A stretch of a page: text, then room to work, then the boxes that hold the answer."""

    text_height: float
    text: Sequence[Placed] = ()
    fixed: p.Canvas | None = None  # stands at the foot of the slot, in place of text
    part: PartPlan | None = None
    boxes: AnswerBoxLayout | None = None
    room: float = 0
    boxes_height: float = 0
    asked: b.ExamPart | None = None  # none where only other papers have a part
    drawn: p.Canvas | None = None  # its boxes, once the page is drawn
    drawn_at: float = 0  # their top, or that of what is fixed

    @property
    def height(self) -> float:
        return self.text_height + self.room + self.boxes_height + _AFTER_PART * bool(self.part)

    @property
    def stretches(self) -> bool:
        return self.room > 0 or self.is_written_in_box

    @property
    def room_comes_last(self) -> bool:
        return self.part is not None and self.part.room_comes_last

    @property
    def is_written_in_box(self) -> bool:
        return self.part is not None and not self.room and "area 1" in self.part.fields


@dataclass
class _Page:
    slots: list[_Slot] = field(default_factory=list)
    note: str = ""  # for its header

    @property
    def used(self) -> float:
        return sum(slot.height for slot in self.slots)

    def drawn(self, area: TextArea) -> CanvasMaker:
        """All the text between two sets of boxes is one piece, so that it has no gaps in it."""
        stretching = sum(slot.stretches for slot in self.slots)
        stretch = min(_MOST_STRETCH, max(0, area.height - self.used) // max(stretching, 1))
        maker, y = CanvasMaker(), 0.0
        text: list[Placed] = []
        text_top = 0.0
        for slot in self.slots:
            slot.room = room = slot.room + min(stretch, slot.room)
            above = 0 if slot.room_comes_last else room
            if slot.part and text and not above:  # or the statement's slack would part the two
                maker.text(0, text_top, area.width, y - text_top, p.Flow(tuple(text)))
                text, text_top = [], y
            text += slot.text
            y += slot.text_height + above
            if slot.fixed:
                slot.drawn_at = bottom = y - slot.fixed.height - 10
                maker.text(0, text_top, area.width, bottom - text_top, p.Flow(tuple(text)))
                maker.include(0, bottom, slot.fixed)
            elif slot.part and slot.boxes:
                maker.text(0, text_top, area.width, y - text_top - 2, p.Flow(tuple(text)))
                boxes = slot.boxes.canvas(slot.part.fields, stretch * slot.is_written_in_box)
                maker.include(PART_INDENT, y, boxes)
                slot.drawn, slot.drawn_at = boxes, y
                y += boxes.height + room - above + _AFTER_PART
            else:
                continue
            text, text_top = [], y
        maker.text(0, text_top, area.width, area.height - text_top, p.Flow(tuple(text)))
        return maker


class _Pages:
    """Fills pages with slots, from the top down."""

    def __init__(self, area: TextArea) -> None:
        self._area = area
        self._page = _Page()
        self._continued = ""
        self.done: list[_Page] = []

    @property
    def free(self) -> float:
        return self._area.height - self._page.used

    def turn(self) -> None:
        if self._page.slots:
            self.done.append(self._page)
        self._page = _Page(note=self._continued)

    def put(self, slot: _Slot) -> None:
        if self._page.used + slot.height > self._area.height + _AFTER_PART * bool(slot.part):
            self.turn()
        self._page.slots.append(slot)

    def put_text(self, blocks: Sequence[b.Block], planned: float) -> None:
        """Text that the plan gives more than the rest of this page goes on over the next ones."""
        waiting = list(_text(blocks, self._area).blocks)
        while planned > 1.1 * (free := self.free):
            count = 1
            while count < len(waiting) and p.Flow(tuple(waiting[: count + 1])).height <= free:
                count += 1
            self._page.slots.append(_Slot(free, waiting[:count]))
            self.turn()
            # A block is not split, so the plan allows for a page that ends early.
            waiting, planned = waiting[count:], planned - 0.75 * free
        self.put(_Slot(min(planned, free), waiting))

    def put_problem(self, number: int, problem: b.ExamProblem, plan: ProblemPlan) -> None:
        """A problem starts a page, unless all of it fits below the one before."""
        parts = [*problem.parts, *[_NO_PART] * (len(plan.parts) - len(problem.parts))]
        slots = list(map(self._part_slot, parts, plan.parts))
        whole = _AFTER_PROBLEM + plan.statement + sum(slot.height for slot in slots)
        if self._page.used + whole > self._area.height:
            self.turn()
        self._continued = f"Problem {number}, continued"
        self.put_text(problem.statement, plan.statement)
        for slot in slots:
            self.put(slot)
        self._continued = ""

    def _part_slot(self, part: b.ExamPart, plan: PartPlan) -> _Slot:
        """A part has one page at most: its room gives way first, and then its text shrinks."""
        boxes = _boxes(part, self._area)
        boxes_height = boxes.canvas(plan.fields).height
        question = min(plan.question, max(40, self._area.height - boxes_height))
        room = max(0, min(plan.room, self._area.height - question - boxes_height))
        asked = None if part is _NO_PART else part
        text = _text([part.question], self._area).blocks if asked else ()
        return _Slot(question, text, None, plan, boxes, room, boxes_height, asked)


def _plain(text: str, *, bold: bool = False, muted: bool = False) -> Line:
    return (Text(text, bold=bold, tone="muted" if muted else "plain"),)


def _name_and_id(document: b.Document, exam: b.Exam, area: TextArea) -> p.Canvas:
    """A paper made for a named student has both printed. Any other has them to fill in."""
    maker, left, right = CanvasMaker(), _BESIDE_ENTRY, 0.72 * area.width
    entries = (
        (exam.words.name, document.student),
        (exam.words.id, document.variant if document.student else ""),
    )
    for row, (label, printed) in enumerate(entries):
        y = row * (_ENTRY_HEIGHT + 6)
        maker.label(0, y, left - 6, _ENTRY_HEIGHT, _plain(label))
        maker.outline(left, y, right - left, _ENTRY_HEIGHT)
        maker.label(
            left + 8, y, right - left - 16, _ENTRY_HEIGHT, _plain(printed, bold=True), size=12
        )
    if not document.student:
        version = _plain(f"{exam.words.version} {document.variant}", bold=True)
        maker.label(right + 10, 0, area.width - right - 10, _ENTRY_HEIGHT, version, "right", 17)
    return maker.canvas(area.width, 2 * _ENTRY_HEIGHT + 6)


def _id_grid(exam: b.Exam, area: TextArea) -> p.Canvas:
    maker, grid = CanvasMaker(), digit_grid(ID_DIGITS, (_DIGIT_PITCH, 0), (0, 14))
    maker.include(_BESIDE_ENTRY, 0, grid)
    left = _BESIDE_ENTRY + grid.width + 24
    advice = _text([b.Paragraph(_plain(exam.words.id_grid))], area.narrowed(left))
    maker.text(left, 0, area.width - left, grid.height, advice)
    return maker.canvas(area.width, grid.height)


def _score_table(exam: b.Exam, area: TextArea) -> p.Canvas:
    """One row for each problem. A long exam has several tables side by side, without titles."""
    header, *rows = exam.scores
    tables = min(4, ceil(len(rows) / _MOST_SCORE_ROWS))
    length = ceil(len(rows) / tables)
    pitch = min(area.width / tables, 370)
    score = min(70, 0.3 * pitch)
    widths = (pitch - 10 - 1.8 * score, 0.8 * score, score)
    maker = CanvasMaker()
    for table in range(tables):
        for index, cells in enumerate([header, *rows[table * length : (table + 1) * length]]):
            x, y = (area.width - tables * pitch + 10) / 2 + table * pitch, index * _SCORE_ROW
            for column, (cell, width) in enumerate(zip(cells, widths, strict=True)):
                maker.outline(x, y, width, _SCORE_ROW)
                shown = cell if tables == 1 else cell[:1]
                maker.label(x + 5, y, width - 10, _SCORE_ROW, shown, "centre" if column else "left")
                x += width
    return maker.canvas(area.width, (length + 1) * _SCORE_ROW)


def _add_header(
    maker: CanvasMaker, document: b.Document, exam: b.Exam, area: TextArea, note: str
) -> None:
    top, height, width = -34.0, 22.0, 150.0
    left = area.width - width
    maker.label(0, top, left - 150, height, _plain(note, muted=True), size=_SMALL)
    version = "" if document.student else f"{exam.words.version} {document.variant} · "
    maker.label(left - 145, top, 140, height, _plain(version + exam.words.id), "right", _SMALL)
    maker.outline(left, top, width, height)
    if document.student:
        maker.label(left + 6, top, width - 12, height, _plain(document.variant, bold=True))


def _add_header_with_grid(
    maker: CanvasMaker,
    document: b.Document,
    exam: b.Exam,
    area: TextArea,
    note: str,
    grid: p.Canvas,
) -> None:
    """Many students sit this version, so its code cannot tell whose a loose page is."""
    top, width = _HEADER_GRID_TOP, 140.0
    left = area.width - grid.width - 10 - width
    maker.label(
        0, top, left - 8, 12, _plain(f"{exam.words.version} {document.variant}"), size=_SMALL
    )
    maker.label(0, top + 17, left - 8, 14, _plain(note, muted=True), size=_SMALL)
    maker.label(left, top, width, 12, _plain(exam.words.last_digits), size=_SMALL)
    maker.outline(left, top + 14, width, grid.height - 14)
    maker.include(area.width - grid.width, top, grid)


def _add_footer(maker: CanvasMaker, area: TextArea, title: str, page: str) -> None:
    y, split = area.height + 18, 0.7 * area.width
    maker.label(0, y, split, 14, _plain(title, muted=True), size=_SMALL)
    maker.label(split, y, area.width - split, 14, _plain(page, muted=True), "right", _SMALL)
