"""Glyphs and what is built from them, and how they form rows with scripts.

Distances are in ems: multiples of the size of the type.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from derive.reading.hand_ins.characters import FUNCTIONS, as_mathematics, as_name
from derive.reading.hand_ins.hand_in import DAMAGED, Box
from derive.records import replace

AXIS = 0.26  # the height of a minus sign and of a fraction's rule, over the baseline
WORD_SPACE = 0.08  # a smaller gap in text is none
SPACE = 0.15  # likewise in a formula
CELL = 0.45  # a gap that separates the entries of a matrix
WIDE = 0.9  # one that separates formulas or columns
TALL = 1.15  # a bracket that is taller was made to fit what it holds
SMALLER = 0.88  # a script's size, at most
LARGE_OPERATORS = tuple("∑∏∫⋃⋂⋀⋁")
RELATIONS = tuple("=≈∝≃≅≡≠<>≤≥")
OPERATORS = tuple("+−-×⋅·∗*/")
LABEL = re.compile(r"[•◦▪■●○–]|\(?(?:\d{1,2}|[a-zA-Z]|[ivx]+)[.)]")  # of an item of a list

_SMALLEST_TYPE = 6.2  # in points; its scripts are no smaller
# TeX sets these signs as several glyphs.
_COMPOUNDS = {
    r"⇐ ?[=⇒]": "⇔",
    r"= ?⇒": "⇒",
    r"−+→": "→",
    r"([.·⋅]) \1 \1": "…",
    r"\^\{(′+)\}": r"\1",
}


@dataclass(eq=False)
class Piece:
    """A glyph or a word. One that was built from several has no `ink`, and its text is LaTeX."""

    text: str
    box: Box
    axis: float
    size: float
    is_math: bool = True
    is_word: bool = False  # in upright letters, or in those of the text
    is_code: bool = False
    is_italic: bool = False
    ink: Box | None = None
    scripts: dict[str, list["Piece"]] = field(default_factory=dict)  # by "_" and "^"
    is_damaged: bool = False

    @property
    def extent(self) -> Box:
        """With its scripts."""
        if not self.scripts:
            return self.box
        return Box.around([self.box, *(p.extent for own in self.scripts.values() for p in own)])

    @property
    def suffix(self) -> str:
        marks = (mark for mark in "_^" if mark in self.scripts)
        scripts = "".join(f"{mark}{{{formula(self.scripts[mark])}}}" for mark in marks)
        return scripts + DAMAGED * self.is_damaged

    def moved(self, shift: float) -> "Piece":
        box = self.box._replace(left=self.box.left + shift, right=self.box.right + shift)
        scripts = {mark: [p.moved(shift) for p in own] for mark, own in self.scripts.items()}
        return replace(self, box=box, scripts=scripts)

    def is_smaller_than(self, other: "Piece") -> bool:
        return self.size < SMALLER * other.size


def around(pieces: Iterable[Piece]) -> Box:
    return Box.around(piece.extent for piece in pieces)


def letters(row: Iterable[Piece]) -> str:
    return "".join(piece.text for piece in row)


def from_left(pieces: Iterable[Piece]) -> list[Piece]:
    return sorted(pieces, key=lambda piece: piece.extent.left)


def gap(before: Piece, after: Piece) -> float:
    return (after.extent.left - before.extent.right) / max(before.size, after.size)


def split(row: Sequence[Piece], width: float) -> list[list[Piece]]:
    """The row, cut at each gap of that width."""
    runs = [list(row[:1])]
    for before, piece in pairwise(row):
        if gap(before, piece) >= width:
            runs.append([])
        runs[-1].append(piece)
    return runs


def levels(pieces: Iterable[Piece], tolerance: float = 0.22) -> list[list[Piece]]:
    """The pieces that share an axis, from the top down."""
    rows: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.axis):
        is_apart = not rows or piece.axis - rows[-1][0].axis > tolerance * piece.size
        if not rows or (is_apart and piece.axis - rows[-1][-1].axis > 0.05 * piece.size):
            rows.append([])
        rows[-1].append(piece)
    return list(map(from_left, rows))


def rows_of(pieces: Iterable[Piece]) -> list[list[Piece]]:
    return with_collisions_marked(levels(with_scripts(pieces)))


def with_collisions_marked(rows: list[list[Piece]]) -> list[list[Piece]]:
    """Rows too close together to be lines are a structure that was not rebuilt, so damaged."""
    boxes = list(map(around, rows))
    for index, row in enumerate(rows):
        for lower, box in zip(rows[index + 1 : index + 5], boxes[index + 1 :], strict=False):
            if boxes[index].gap_down(box) < 0.4 * row[0].size:
                for first, second in ((a, b) for a in row for b in lower if _collide(a, b)):
                    first.is_damaged = second.is_damaged = True
    return rows


def _collide(upper: Piece, lower: Piece) -> bool:
    size = min(upper.size, lower.size)
    is_close = lower.axis - upper.axis < 0.8 * size or upper.box.gap_down(lower.box) < -0.4 * size
    return is_close and upper.extent.gap_across(lower.extent) < 0.8 * size


def with_scripts(pieces: Iterable[Piece]) -> list[Piece]:
    """Each small piece that stands off the axis, just after a larger one, becomes its script."""
    bases: list[Piece] = []
    reachable: list[tuple[Piece, float]] = []  # each with its right edge
    for piece in from_left(pieces):
        left = piece.extent.left
        reachable = [(base, right) for base, right in reachable if left - right < 0.4 * base.size]
        hosts = [
            (abs(base.axis - piece.axis), index, mark)
            for index, (base, _) in enumerate(reachable)
            if piece.size < 1.01 * base.size and (mark := _script_mark(base, piece))
        ]
        is_in_line = any(
            abs(base.axis - piece.axis) < 0.1 * base.size and left - right < SPACE * base.size
            for base, right in reachable
        )
        if hosts and not is_in_line:
            _, index, mark = min(hosts, key=lambda host: (round(host[0]), -host[1]))
            base = reachable[index][0]
            base.scripts.setdefault(mark, []).append(piece)
            reachable[index] = base, base.extent.right
        else:
            bases.append(piece)
            reachable.append((piece, piece.extent.right))
    return bases


def _script_mark(base: Piece, piece: Piece) -> str:
    is_smallest = base.size < _SMALLEST_TYPE and abs(piece.axis - base.axis) < 0.6 * base.size
    is_after = piece.box.left > base.box.right - (1 if base.text == "∫" else 0.4) * base.size
    if not (is_after and (piece.is_smaller_than(base) or is_smallest)):
        return ""
    for mark, script in base.scripts.items():  # the script of a script, as in x_{t_1}
        last = script[-1]
        is_next = abs(gap(last, piece)) < 0.2 and abs(last.axis - piece.axis) < 0.55 * last.size
        if is_next and piece.is_smaller_than(last):
            return mark
    is_beside = base.box.top - 0.5 * base.size < piece.axis < base.box.bottom + 0.3 * base.size
    if not is_beside or abs(piece.axis - base.axis) < 0.11 * base.size:
        return ""
    return "_" if piece.axis > base.axis else "^"


def formula(pieces: Iterable[Piece]) -> str:
    """The LaTeX of pieces that ought to make one row."""
    return DAMAGED.join(map(latex, rows_of(pieces)))


def latex(row: Sequence[Piece]) -> str:
    text = "".join(_spelt(row))
    for compound, sign in _COMPOUNDS.items():
        text = re.sub(compound, sign, text)
    # TeX puts a space after every comma, even after a decimal one.
    return re.sub(r"(?<![\d.,])(?<!, )(\d+), (?=\d+(?![\d.]|, ?\d))", _comma, text).strip()


def _comma(found: re.Match[str]) -> str:
    before = found.string[: found.start()]
    is_listed = sum(map(before.count, "([⟨")) > sum(map(before.count, ")]⟩"))
    return found[0] if is_listed and found[1] != "0" else f"{found[1]},"


def _spelt(row: Sequence[Piece]) -> Iterator[str]:
    words: list[str] = []
    depth = 0
    for index, piece in enumerate(row):
        after = row[index + 1] if row[index + 1 :] else None
        depth += (piece.text in ("(", "[")) - (piece.text in (")", "]"))
        space = _space(piece, after, depth > 0) if after else ""
        if not piece.is_word or piece.is_italic:  # Times has no italics of its own for formulas
            yield (as_mathematics(piece.text) if piece.ink else piece.text) + piece.suffix + space
            continue
        words.append(piece.text)
        is_plain = not (piece.suffix or piece.text in FUNCTIONS) and len(space) < 2
        if (
            is_plain
            and after
            and after.is_word
            and not (after.is_italic or is_called(row, index + 1))
        ):
            continue
        # With a space in it, as in \text{if }, the checker takes a word for a remark.
        is_remark = is_plain and space and after and after.text not in (*RELATIONS, *OPERATORS, "|")
        padding = " " * bool(is_remark and depth <= 0 and len(piece.text) > 1)
        yield as_name(" ".join(words) + padding) + piece.suffix + space
        words = []


def is_called(row: Sequence[Piece], index: int) -> bool:
    """Whether a bracket follows at once, as after the P of P(a)."""
    return any(p.text[0] in "([" and gap(row[index], p) < SPACE for p in row[index + 1 : index + 2])


def _space(before: Piece, after: Piece, is_in_brackets: bool) -> str:
    width, ends = gap(before, after), {before.text, after.text}
    if width >= CELL and not ends & {*RELATIONS, *OPERATORS}:
        if is_in_brackets and not (ends & {*",;|()[]"} or before.is_word or after.is_word):
            return ", "  # between the entries of a row vector
        if width >= WIDE:
            return r" \quad "
    # A space of the text, after a result: a second equation starts there, not a factor.
    is_result = before.text.isdecimal() or before.text.startswith("\\frac")
    if is_result and after.is_word and after.text in ("P", "Pr") and width > 0.33:
        return r" \quad "
    is_in_number = before.text.isdecimal() and after.text.isdecimal() and not before.scripts
    return "" if width < SPACE else r"\," if is_in_number and width < 0.2 else " "
