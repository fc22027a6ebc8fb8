"""A whole document, laid out for its paper."""

from derive.assignments.page_plan import PagePlan
from derive.assignments.scan_forms import PAPER_SIZES
from derive.records import replace
from derive.rendering import blocks as b
from derive.rendering.inlines import Line, Text
from derive.rendering.writers.printing import laid_out as p
from derive.rendering.writers.printing.exam_pages import exam_pages, needed_plan
from derive.rendering.writers.printing.flows import flow
from derive.rendering.writers.printing.laid_out import BODY_SIZE, TextArea
from derive.rendering.writers.printing.line_widths import Measured, clean, fit, shortened

_LOGO_ROOM = 110.0
_LOGO_HEIGHT = 48.0


def text_area(paper: b.Paper, is_compact: bool = False) -> TextArea:
    (width, height), (side, top) = PAPER_SIZES[paper], _margins(is_compact)
    return TextArea(width - 2 * side, height - 2 * top, is_compact=is_compact)


def _margins(is_compact: bool) -> tuple[float, float]:
    return (p.COMPACT_MARGIN, p.COMPACT_MARGIN) if is_compact else (p.SIDE_MARGIN, p.TOP_MARGIN)


def lay_out(document: b.Document) -> p.Page:
    area = text_area(document.paper, document.is_compact)
    course, title, subtitle = _title_block(document, area)
    variant = document.variant and f"variant {document.variant}"
    named = (document.student, document.course, document.title)
    running_title = shortened(clean(" · ".join(filter(None, named))), 0.64 * area.width / 9)
    page = p.Page(
        document,
        clean(", ".join(filter(None, (document.title, document.subtitle, variant)))),
        *_margins(document.is_compact),
        area.width,
        course=course,
        title=title,
        subtitle=subtitle,
        student=fit(_plain(document.student), 0.5 * area.width, BODY_SIZE),
        variant=Measured(_plain(document.variant)).unbroken(),
        running_title=Measured(_plain(running_title)).unbroken(),
        body=flow(() if document.exam else document.blocks, area),
    )
    if document.exam is None:
        return page
    title_height = _title_height(document, area)
    sheets, form = exam_pages(document, document.exam, area, title_height, running_title)
    page = replace(page, sheets=sheets, scan_form=form)
    # The cover has its own boxes for the name and the ID, so the title block leaves them out.
    unnamed = replace(document, name_line=False)
    return replace(page, document=unnamed, student=p.Prose(), variant=p.Prose())


def plan_of(document: b.Document) -> PagePlan:
    """The room that this one paper of an exam needs."""
    assert document.exam
    area = text_area(document.paper)
    return needed_plan(document.exam, area, _title_height(document, area))


def _title_block(document: b.Document, area: TextArea) -> list[p.Prose]:
    sizes = ((document.course, BODY_SIZE), (document.title, 20), (document.subtitle, 12))
    return [fit(_plain(text), area.width - _LOGO_ROOM, size) for text, size in sizes]


def _title_height(document: b.Document, area: TextArea) -> float:
    return max(_LOGO_HEIGHT, sum(line.height for line in _title_block(document, area))) + 16


def _plain(text: str) -> Line:
    return (Text(text.strip()),)
