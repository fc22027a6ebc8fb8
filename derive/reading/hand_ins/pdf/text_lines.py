"""Writes the rows of a PDF's pages as text, with the formulas between dollar signs.

Typeset work becomes LaTeX, in which the checker takes all else for prose. Other work becomes
Markdown, since its authors type steps as plain text too.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from math import inf

from derive.reading.hand_ins.characters import FUNCTIONS, as_text, table_lines
from derive.reading.hand_ins.hand_in import DAMAGED, Box, Line
from derive.reading.hand_ins.pdf.glyph_rows import (
    CELL,
    LABEL,
    OPERATORS,
    RELATIONS,
    SPACE,
    WIDE,
    WORD_SPACE,
    Piece,
    around,
    gap,
    is_called,
    latex,
    letters,
    split,
)
from derive.reading.hand_ins.pdf.ink import InkedPage
from derive.reading.hand_ins.pdf.reading_order import Block, Row, blocks_of
from derive.records import replace

_EQUATION_NUMBER = re.compile(r"\((?!0\.\d+\))\d+(?:\.\d+)*[a-z]?\)")
_PAGE_NUMBER = re.compile(r"(?i)(?:page|p\.)?[-–]?(\d+)(?:(?:of|/)\d+)?[-–]?")
_ARITHMETIC = re.compile(r"\d[\d+()]*=\d[\d+()=]*")
_DISPLAY = "$$"
_SIGNS = (*OPERATORS, *RELATIONS)


def lines_of(pages: Sequence[InkedPage], is_latex: bool) -> list[Line]:
    sizes = Counter(round(g.size, 1) for page in pages for g in page.glyphs if not g.is_code)
    usual_size = max(sizes, key=sizes.__getitem__, default=inf)
    # Beside typeset mathematics, typewriter type is a program or its output.
    has_listings = any(glyph.is_math for page in pages for glyph in page.glyphs)
    blocks = _without_running_heads(list(blocks_of(pages)), pages)
    lines: list[Line] = []
    for number, (page, own) in enumerate(zip(pages, blocks, strict=True), start=1):
        kept = (b for b in own if not (has_listings and _is_code(_pieces(b))))
        kept = (b for b in kept if not _is_equation_number(_pieces(b), page))
        lines += _page_lines(page, number, list(kept), usual_size, is_latex)
    if is_latex:  # where a per cent sign starts a comment
        lines = [replace(line, text=re.sub(r"(?<!\\)%", r"\\%", line.text)) for line in lines]
    return _with_displays_joined(list(_with_pictures_joined(lines)))


def _page_lines(
    page: InkedPage, number: int, blocks: list[Block], usual_size: float, is_latex: bool
) -> Iterator[Line]:
    boxes = [around(_pieces(block)) for block in blocks]
    pictures = sorted(page.pictures, key=lambda picture: picture.y)
    wrapped: list[Row] = []  # the rows of a sentence so far
    for index, (block, box) in enumerate(zip(blocks, boxes, strict=True)):
        above = [p for p in pictures if p.y < box.top and p.gap_across(box) < 0]
        # A figure that floats into the middle of a chain is reported after it.
        for picture in () if wrapped or _pieces(block)[0].text in _SIGNS else above:
            yield Line(DAMAGED, number, picture, picture=page.pictures[picture])
            pictures.remove(picture)
        if block[1:]:
            yield from (Line("", number), *_table(block, number, is_latex), Line("", number))
            continue
        wrapped.append(row := _pieces(block))
        following = blocks[index + 1] if blocks[index + 1 :] else []
        size = max(piece.size for piece in row)
        is_near = bool(following) and -5 < boxes[index + 1].top - box.bottom < 1.5 * size
        column = (b for b in boxes[max(index - 4, 0) : index + 5] if abs(b.left - box.left) < 30)
        margin = max(box.left + page.size[0] / 3, *(other.right for other in column))
        if is_near and not following[1:] and _wraps(row, _pieces(following), margin):
            continue
        is_heading = min(piece.size for piece in row) > 1.15 * usual_size
        whole = around(piece for each in wrapped for piece in each)
        text = _line(_unwrapped(wrapped))
        if is_heading and not set(text) & {"$", *RELATIONS}:
            text = f"\\section*{{{text}}}" if is_latex else f"# {text}"
        yield Line(text, number, whole)
        yield from [Line("", number)] * (bool(following) and not is_near)
        wrapped = []
    yield from (Line(DAMAGED, number, box, picture=page.pictures[box]) for box in pictures)


def _wraps(row: Row, following: Row, margin: float) -> bool:
    """Whether a sentence goes on in the following row only because this one is full."""
    last, first = row[-1], following[0]
    is_full = last.extent.right + around(split(following, SPACE)[0]).width + 2 * last.size > margin
    ends_in_words, goes_on_in_words = (
        len(pair) == 2 and all(piece.is_word for piece in pair)
        for pair in (row[-2:], following[:2])
    )
    is_cut = ends_in_words or (goes_on_in_words and first.text.islower() and last.text != ".")
    is_cut |= last.text in (*_SIGNS, ",", "|", "(")
    is_item = last.text not in _SIGNS and LABEL.fullmatch(letters(split(following, 0.3)[0]))
    is_indented = first.extent.left > row[0].extent.left + 3 * last.size
    is_apart = len(split(row, 2 * WIDE)) > 1 or around(following).gap_down(around(row)) > last.size
    is_apart |= bool(_EQUATION_NUMBER.fullmatch(letters(split(row, CELL)[-1])))
    is_apart |= last.is_word and first.is_word and last.size > 1.1 * first.size  # after a title
    return is_full and is_cut and not (is_item or is_indented or is_apart)


def _unwrapped(rows: Sequence[Row]) -> Row:
    """The rows end to end, as if the page were wide enough."""
    whole = list(rows[0])
    for row in rows[1:]:
        is_hyphenated = whole[-1].text == "-" and row[0].is_word and len(whole) > 1
        start = whole.pop().box.left if is_hyphenated else whole[-1].extent.right + row[0].size / 3
        whole += (piece.moved(start - row[0].extent.left) for piece in row)
    return whole


def _pieces(block: Block) -> Row:
    return [piece for cells in block for cell in cells for piece in cell]


def _is_equation_number(row: Row, page: InkedPage) -> bool:
    """On a line of its own. At the left margin, (1) is rather the label of a part."""
    is_apart = row[0].box.left > page.size[0] / 3 or "." in letters(row)
    return is_apart and bool(_EQUATION_NUMBER.fullmatch(letters(row)))


def _is_code(row: Row) -> bool:
    """A listing may number its lines, and take some signs from a mathematical font."""
    words = [piece for piece in row if piece.text.isalpha()]
    return all(piece.is_code for piece in words) and 2 * sum(p.is_code for p in row) >= len(row)


def _without_running_heads(
    blocks: list[list[Block]], pages: Sequence[InkedPage]
) -> list[list[Block]]:
    """Otherwise a formula that goes on overleaf would take the page's number for a factor."""

    def words(block: Block) -> tuple[int, str]:
        row = _pieces(block[:1])
        runs = (letters(run) for run in split(row, WIDE))
        return round(row[0].axis), "".join(run for run in runs if not _PAGE_NUMBER.fullmatch(run))

    downwards = [sorted(own, key=lambda block: words(block)[0]) for own in blocks]
    counts = Counter(key for own in downwards for key in set(map(words, own[:2] + own[-2:])))

    def is_running(block: Block, page: InkedPage) -> bool:
        height, text = words(block)
        is_repeated = counts[height, text] > 1 and not set(text) & set(RELATIONS)
        is_outside = not 0.12 < height / page.size[1] < 0.82
        return not block[1:] and is_outside and (is_repeated or not text)

    return [
        [b for b in own if not (b in (ordered[0], ordered[-1]) and is_running(b, page))]
        for own, ordered, page in zip(blocks, downwards, pages, strict=True)
    ]


def _table(block: Block, page: int, is_latex: bool) -> Iterator[Line]:
    for index, text in table_lines([list(map(_inline, cells)) for cells in block], is_latex):
        yield Line(text, page, around(piece for cell in block[index] for piece in cell))


def _line(row: Row) -> str:
    *rest, last = split(row, CELL)
    if rest and _EQUATION_NUMBER.fullmatch(letters(last)) and rest[-1][-1].text not in _SIGNS:
        row = row[: -len(last)]
    first, *rest = split(row, 2 * WIDE)
    if rest and _EQUATION_NUMBER.fullmatch(letters(first)):
        row = row[len(first) :]
    # A list sets its label well apart. One that is typed has a mere space, as has an operator.
    for space, signs in ((0.3, RELATIONS), (0.2, _SIGNS)):
        first, *rest = split(row, space)
        if rest and LABEL.fullmatch(letters(first)) and rest[0][0].text not in signs:
            return f"{letters(first)} {_inline(row[len(first) :])}"
    start = split(row, WIDE)[0]
    is_math = _in_formulas(row)[: len(start) - (start[-1].text in (".", ","))]
    if is_math and all(is_math):
        return _DISPLAY + latex(row) + _DISPLAY
    return _inline(row)


def _inline(row: Row) -> str:
    text, before = "", None
    for is_math, group in groupby(zip(_in_formulas(row), row, strict=True), lambda pair: pair[0]):
        run = [piece for _, piece in group]
        for piece in run[:1] if is_math else run:
            width = gap(before, piece) if before else 0
            text += "   " if width >= WIDE else " " * (width >= WORD_SPACE)
            text += f"${latex(run)}$" if is_math else as_text(piece.text) + piece.suffix
            before = run[-1] if is_math else piece
    return text


def _in_formulas(row: Row) -> list[bool]:
    """For each piece, whether it is mathematics.

    TeX takes digits, brackets and some signs from the font of the text. So a formula is a stretch
    between words that has some glyph from a mathematical font, or is a sum of whole numbers.
    """
    is_prose = [piece.is_word and piece.text not in FUNCTIONS for piece in row]
    openings: list[int] = []
    variables: list[Piece] = []
    for index, piece in enumerate(row):
        before, after = row[max(index - 1, 0)], row[min(index + 1, len(row) - 1)]
        is_operand = before.text in RELATIONS or {before.text, after.text} <= {*_SIGNS}
        # Times has no italics of its own for formulas, so a lone italic letter is a variable.
        is_emphasis = any(p.is_italic and len(p.text) > 2 for p in (before, piece, after))
        variables += [piece] * (piece.is_word and piece.is_italic and not is_emphasis)
        if is_called(row, index) or is_operand or piece in variables or piece.scripts:
            is_prose[index] = False
        elif len(piece.text) == 1 and piece.is_word:  # a bold P, or an upright x for "times"
            is_prose[index] = before.is_word and after.is_word if 0 < index < len(row) - 1 else True
            is_prose[index] &= not (index == 0 and after.text in RELATIONS)
            is_prose[index] |= piece.text in "aAI" and after.text not in RELATIONS
        if piece.text in ("(", "[", "{"):
            openings.append(index)
        elif piece.text in (")", "]", "}") and openings:
            start = openings.pop()
            if start and not is_prose[start - 1] and gap(row[start - 1], row[start]) < 0.25:
                is_prose[start:index] = [False] * (index - start)  # as in P(wet grass)
            elif any(is_prose[start:index]):
                is_prose[start] = is_prose[index] = True
    for index, piece in enumerate(row):  # a sentence's own punctuation
        is_last = index == len(row) - 1 or is_prose[index + 1]
        is_after_word = index > 0 and is_prose[index - 1]
        is_prose[index] |= (is_last or is_after_word) and piece.text in tuple(".,:;?'’")
    found: list[bool] = []
    for prose, group in groupby(zip(is_prose, row, strict=True), lambda pair: pair[0]):
        run: list[Piece] = [piece for _, piece in group]
        is_arithmetic = bool(_ARITHMETIC.fullmatch(letters(run)))
        is_math = is_arithmetic or any(_has_math(p) or p in variables for p in run)
        found += [is_math and not prose] * len(run)
    return found


def _has_math(piece: Piece) -> bool:
    return piece.is_math or any(_has_math(p) for own in piece.scripts.values() for p in own)


def _with_pictures_joined(lines: Sequence[Line]) -> Iterator[Line]:
    """The strokes of a diagram, or of a page of handwriting, are reported once."""
    for (_, picture), group in groupby(lines, lambda line: (line.page, line.picture)):
        run = list(group)
        boxes = [line.box for line in run if line.box]
        yield from [replace(run[0], box=Box.around(boxes))] if picture else run


def _with_displays_joined(lines: list[Line]) -> list[Line]:
    """Formulas on successive lines are rows of one display, so a bracket may span them."""
    written = [index for index, line in enumerate(lines) if line.text]
    is_display = {index: lines[index].text.startswith(_DISPLAY) for index in written}
    for first, second in pairwise(written):
        if is_display[first] and is_display[second] and second == first + 1:
            lines[first] = replace(lines[first], text=lines[first].text[:-2] + r" \\")
            lines[second] = replace(lines[second], text=lines[second].text[2:])
    return lines
