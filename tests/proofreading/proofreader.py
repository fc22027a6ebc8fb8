"""Holds a paper's finished pages against what it should say. Each check yields its complaints."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, pairwise

import numpy as np

from derive.assignments.scan_forms import CODE_SIZE, code_places
from derive.notation import formulas as f
from derive.records import fields_of
from derive.rendering import blocks as b
from derive.rendering.drawings import Drawing
from derive.rendering.inlines import Text
from derive.rendering.writers.printing.layout import text_area
from tests.proofreading.ink import NUMBER, Box, Glyph, Shape, numbers_in, spelling

_TOUCH = 0.6  # points by which the boxes around two pieces of ink may meet
_SAME_FORMULA = 4  # glyphs painted this soon after another may be its accent, script or bracket
_LEANING = 2.5  # points by which an italic letter or a line's own width may enter a margin
_DEPTH = 5.5  # by which TeX lets the last line hang below the text
_HEADER = 42  # of the margin above
_FARTHEST_LABEL = 14  # from its own mark
_SMALLEST_LABEL = 7.5  # points of type
_SAME_PLACE = 0.5
_TWO_LINES = 27  # by which a first part may stand lower after a statement that wraps otherwise
_NEARLY_SAME_PLACE = 3.5  # for text, since the engines' fonts differ a little


@dataclass
class Entry:
    """An outline to answer in, with one of its labels as that was found on the page."""

    page: object
    outline: Shape
    side: str  # of the outline, where the label belongs
    text: str
    glyphs: tuple[Glyph, ...]

    @property
    def box(self):
        return Box.around(glyph.box for glyph in self.glyphs)

    def __str__(self):
        return f"page {self.page.number}: the label '{self.text}' at {self.outline.box}"


class Proof:
    """One engine's pages of a document. `problems` are the drawn ones that it was made from."""

    def __init__(self, document, pages, problems=()):
        self.document, self.pages, self.problems = document, pages, problems
        area = text_area(document.paper)
        side, top = (pages[0].width - area.width) / 2, (pages[0].height - area.height) / 2
        self.body = Box(side, top, side + area.width, top + area.height)
        exam = document.exam
        self.content = (exam.rules, exam.problems) if exam else document.blocks
        self.wanted = [
            wanted
            for boxes in _all(self.content, b.AnswerBoxes)
            for field in boxes.fields
            for wanted in _outlines_of(field)
        ]
        # An exam's cover and headers have boxes too. A shaded box is not for an answer.
        self.outlines = [
            (page, outline)
            for page in pages[bool(exam) :]
            for outline in page.outlines
            if outline.box.bottom > top and not outline.is_filled
        ]
        self.has_its_outlines = [shape for shape, _ in self.wanted] == [
            _shape_of(outline) for _, outline in self.outlines
        ]
        self.entries = list(self._entries()) if self.has_its_outlines else []

    def _entries(self):
        for (page, outline), (_, labels) in zip(self.outlines, self.wanted, strict=True):
            for side, text in labels.items():
                if spelling(text):
                    found = (Entry(page, outline, side, text, run) for run in page.places_of(text))
                    absent = Entry(page, outline, side, text, ())
                    yield min(found, key=_remoteness, default=absent)

    def part_letters(self):
        """The page and the opening bracket of each (a), (b) and so on."""
        return [
            (page.number, opening)
            for page in self.pages
            for opening, closing in zip(page.glyphs, page.glyphs[2:], strict=False)
            if opening.text + closing.text == "()" and closing.box.right < self.body.left + 20
        ]

    def complaints(self):
        return [
            *self._astray_labels(),
            *(complaint for page in self.pages for complaint in _overlaps(page)),
            *self._text_in_boxes(),
            *self._overflows(),
            *self._missing_text(),
            *(
                f"page {page}: the part at {letter.box} is too small to read"
                for page, letter in self.part_letters()
                if letter.size < _SMALLEST_LABEL
            ),
        ]

    def _astray_labels(self):
        if not self.has_its_outlines:
            found = Counter(_shape_of(outline) for _, outline in self.outlines)
            yield f"the places to answer in are not those of the parts: {dict(found)}"
        for entry in self.entries:
            if not entry.glyphs:
                yield f"{entry} is missing"
                continue
            own = entry.outline.box.distance(entry.box)
            others = (each.box for each in entry.page.outlines if each is not entry.outline)
            if entry.side == "before":  # it names a whole row of options
                own = 0
            if entry.side not in ("inside", "before") and any(
                entry.box.distance(other) <= own for other in others
            ):
                yield f"{entry} is nearer another mark than its own"
            elif own > _FARTHEST_LABEL or not _is_on_its_side(entry):
                yield f"{entry} does not stand {entry.side} its mark"
            if max(glyph.size for glyph in entry.glyphs) < _SMALLEST_LABEL:
                yield f"{entry} is too small to read"

    def _text_in_boxes(self):
        captions = [e.box for e in self.entries if e.side == "inside" and e.glyphs]
        for page, outline in self.outlines:
            for glyph in page.glyphs:
                is_inside = outline.box.holds(glyph.box)
                if is_inside and all(glyph.box.distance(caption) > 12 for caption in captions):
                    yield f"page {page.number}: '{glyph.text}' overlaps the box at {outline.box}"
                    break

    def _overflows(self):
        """Only the footer, and an exam's header and codes, may stand above or below the text."""
        header = self.body._replace(top=self.body.top - _HEADER, bottom=self.body.top - 8)
        footer = self.body._replace(top=self.body.bottom + 18, bottom=self.body.bottom + 36)
        text = self.body._replace(bottom=self.body.bottom + _DEPTH)
        codes = [
            Box(x, y, x + CODE_SIZE, y + CODE_SIZE) for x, y in code_places(self.document.paper)
        ]
        allowed = [text, footer, *[header, *codes] * bool(self.document.exam)]
        for page in self.pages:
            ink = [(f"'{g.text}'", g.box) for g in page.glyphs]
            for name, box in ink + [("a line", shape.box) for shape in page.shapes]:
                if not any(place.holds(box, _LEANING) for place in allowed):
                    yield f"page {page.number}: {name} at {box} leaves the text's area"
                    break

    def _missing_text(self):
        glyphs = [g for page in self.pages for g in page.glyphs if self.body.distance(g.box) < 5]
        texts = list(_texts(self.content))
        printed = numbers_in(glyphs)
        for number in Counter(n for text in texts for n in NUMBER.findall(text)) - Counter(printed):
            yield f"the number {number} is missing"
        parts = [part for solved in self.problems for part in solved.record.parts]
        asked = {each.question for part in parts for each in part.statements if each}
        choices = [c for part in parts for c in part.choices if c not in asked]  # those are worded
        plain_choices = [choice for choice in choices if set(choice).isdisjoint("${\\")]
        whole = "".join(spelling(glyph.text) for glyph in glyphs)
        # A line may break after a hyphen, and the part's points then stand between the halves.
        words = Counter(spelling(w) for text in texts for w in text.replace("-", "- ").split())
        words |= Counter(map(spelling, plain_choices))
        for word, count in words.items():
            if whole.count(word) < count:
                yield f"the text '{word}' is missing"
        values = {Fraction(number) for number in printed}
        values |= {Fraction(a) / Fraction(b) for a, b in pairwise(printed) if Fraction(b)}
        for solved in self.problems:
            for value in _table_entries(solved):
                if abs(value) not in values and 1 - value not in values:
                    yield f"the entry {value} of the model of '{solved.record.id}' is missing"


def disagreements(one, other):
    """Homework flows, so its pages may break at other lines. An exam's may not."""
    is_exam = one.document.exam is not None
    if is_exam and len(one.pages) != len(other.pages):
        yield f"the engines make {len(one.pages)} and {len(other.pages)} pages"
    letters = zip(one.part_letters(), other.part_letters(), strict=True) if is_exam else ()
    for (page, ours), (their_page, theirs) in letters:
        if page != their_page or abs(ours.baseline - theirs.baseline) > _TWO_LINES:
            yield f"page {page}: the engines start a part at {ours.box} and at {theirs.box}"
    if not (one.has_its_outlines and other.has_its_outlines):
        return
    outlines = ([(p.number, o.box) for p in x.pages for o in p.outlines] for x in (one, other))
    for (page, ours), (their_page, theirs) in zip(*outlines, strict=True):
        shift = np.subtract(ours, theirs)
        if not is_exam:
            shift[[1, 3]] -= shift[1]
        if abs(shift).max() > _SAME_PLACE or (is_exam and page != their_page):
            yield f"page {page}: the engines put a box at {ours} and at {theirs}"
    for ours, theirs in zip(one.entries, other.entries, strict=True):
        if ours.glyphs and theirs.glyphs:
            shift = np.subtract(_anchor(ours), _anchor(theirs))
            if abs(shift).max() > _NEARLY_SAME_PLACE:
                yield f"{ours} is not in one place in the two engines: {shift.round(1)}"


def _anchor(entry):
    """Where a label stands from its outline's corner, by the end of it that is nearest that."""
    box = entry.box
    x = {"left of": box.right, "above": (box.left + box.right) / 2}.get(entry.side, box.left)
    y = box.top if entry.side == "right of" else (box.top + box.bottom) / 2
    return x - entry.outline.box.left, y - entry.outline.box.top


def _remoteness(entry):
    return not _is_on_its_side(entry), entry.box.distance(entry.outline.box)


def _is_on_its_side(entry):
    label, outline = entry.box, entry.outline.box
    if entry.side == "inside":
        return outline.holds(label)
    if entry.side == "before":
        return label.left < outline.right and -40 < label.bottom - outline.bottom < 5
    if entry.side == "above":
        return label.bottom <= outline.top and outline.left <= label.left <= outline.right
    is_level = label.top < outline.bottom and label.bottom > outline.top
    is_right = entry.side == "right of"
    return is_level and (label.left >= outline.right if is_right else label.right <= outline.left)


def _shape_of(outline):
    return "box" if not outline.is_mark else "circle" if outline.is_round else "square"


def _outlines_of(field):
    """A field's outlines in reading order, each with its labels by their sides."""
    match field:
        case b.OptionsBlock():
            for index, option in enumerate(field.options):
                labels = {"right of": _text(option), "before": "" if index else _text(field.label)}
                yield "square" if field.several else "circle", labels
        case b.Blank():
            yield "box", {"left of": _text(field.label)}
        case b.BlankArea():
            yield "box", {"inside": _text(field.label)}
        case b.BlankTable():
            for row, cells in enumerate(field.cells):
                for column in (column for column, is_used in enumerate(cells) if is_used):
                    left = "" if column else _text(field.rows[row])
                    above = "" if row else _text(field.columns[column])
                    yield "box", {"left of": left, "above": above}
        case _:
            raise NotImplementedError(f"the proofreader does not know a {type(field).__name__}")


def _all(value, kinds):
    """Everything of these kinds within some blocks."""
    if isinstance(value, kinds):
        yield value
    elif isinstance(value, Drawing):
        yield from _all(value.shapes, kinds)
    elif isinstance(value, tuple):
        for item in value:
            yield from _all(item, kinds)
    else:
        for held in fields_of(value).values():
            yield from _all(held, kinds)


def _texts(value):
    return (atom.text for atom in _all(value, (Text, f.Letters, f.Numeral, f.Words, f.Operator)))


def _text(value):
    return " ".join(_texts(value))


def _table_entries(solved):
    """From the model itself, so that an entry that the wording drops is missed too."""
    if solved.model is None or "tables" not in solved.record.show:
        return set()
    entries = (*solved.model.probabilities(), *solved.model.amounts())
    return {Fraction(entry.p, entry.q) for entry in entries if entry.is_Rational}


def _overlaps(page):
    boxes = np.array([glyph.box for glyph in page.glyphs]) + np.array([1, 1, -1, -1]) * _TOUCH / 2
    left, top, right, bottom = boxes.T
    meet = (left[:, None] < right) & (top[:, None] < bottom)
    for first, second in np.argwhere(np.triu(meet & meet.T, _SAME_FORMULA + 1))[:1]:
        one, other = page.glyphs[first], page.glyphs[second]
        yield f"page {page.number}: '{one.text}' overlaps '{other.text}' at {one.box}"
    for index, shape in enumerate(page.shapes):
        if shape.is_stroked or min(shape.box.size) < 1.5:  # a rule may be a thin filled box
            covers = [later.box for later in page.shapes[index + 1 :] if later.is_filled]
            for glyph in (page.glyphs[crossed] for crossed in _crossed(boxes, shape.lines)):
                is_covered = any(cover.holds(glyph.box, _TOUCH) for cover in covers)
                if spelling(glyph.text) and not is_covered:
                    yield f"page {page.number}: a line overlaps '{glyph.text}' at {glyph.box}"
                    break
    for one, other in combinations(page.shapes, 2):
        if (one.is_outline or other.is_outline) and _share_area(one.box, other.box):
            yield f"page {page.number}: a shape at {one.box} overlaps that at {other.box}"


def _share_area(one, other):
    across = min(one.right, other.right) - max(one.left, other.left)
    down = min(one.bottom, other.bottom) - max(one.top, other.top)
    return min(across, down) > _TOUCH or _is_rule_within(one, other) or _is_rule_within(other, one)


def _is_rule_within(rule, box):
    return min(rule.size) <= _TOUCH and box.holds(rule, -_TOUCH)


def _crossed(boxes, lines):
    """The indexes of the boxes that some of the straight lines pass through."""
    start, step = lines[:, None, :2], lines[:, None, 2:] - lines[:, None, :2] + 1e-9
    near, far = (boxes[:, :2] - start) / step, (boxes[:, 2:] - start) / step
    enters, leaves = np.minimum(near, far).max(2), np.maximum(near, far).min(2)
    return np.flatnonzero((enters.clip(0) <= leaves.clip(None, 1)).any(0))
