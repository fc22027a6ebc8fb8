"""Whether two sides agree: exactly, to the digits shown, or up to a constant."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Literal, TypeAlias

import sympy

from derive.answers.answer_values import TOLERANCE
from derive.checker.judging.rounded_decimals import (
    Readings,
    Span,
    WrittenNumber,
    figure_of,
    is_near,
    overlap,
    ranges,
    size,
)
from derive.checker.judging.side_values import Cell, Member, Sheet, StepFrame, aligned
from derive.checker.meaning.arrays import array_of
from derive.checker.meaning.definitions import all_used_by
from derive.checker.meaning.evaluation import Evaluator
from derive.checker.nodes import parts
from derive.errors import InputError
from derive.exact import expressions as tree
from derive.exact.arithmetic import is_undefined
from derive.exact.expressions import Node
from derive.exact.values import Exact, equal, is_zero
from derive.records import replace

Fit: TypeAlias = Literal["correct", "rounded"] | None


@dataclass
class Side:
    """A member under one reading of its names."""

    frame: StepFrame
    member: Member
    evaluator: Evaluator
    point: Mapping[Exact, Exact]  # values for symbols
    factor: Exact | None = None

    @cached_property
    def sheet(self) -> Sheet:
        return self.sheet_with({})

    @cached_property
    def as_written(self) -> Sheet:
        """Without any values for its symbols."""
        return self.frame.sheet(self.member, self.evaluator)

    def sheet_with(self, figures: Mapping[Node, Exact]) -> Sheet:
        sheet = self.frame.sheet(
            self.member, replace(self.evaluator, figures={**figures, **self.evaluator.figures})
        )
        if self.point:
            sheet = {cell: _at(self.point, value) for cell, value in sheet.items()}
        return sheet if self.factor is None else {c: v * self.factor for c, v in sheet.items()}

    @cached_property
    def figures(self) -> dict[Cell, WrittenNumber | None] | None:
        """If the member is one number, or a list of them, the figure that each cell shows."""
        node = self.member.node
        rows = getattr(node, "rows", None) or [getattr(node, "items", None) or [node]]
        cells = [cell for row in rows for cell in row]
        if not all(figure_of(cell) or isinstance(cell, tree.Frac) for cell in cells):
            return None
        if any(len(list(parts(cell))) > 3 or not _is_literal(cell) for cell in cells):
            return None
        written = array_of(cells, [len(rows), len(rows[0])])
        return {
            cell: figure_of(item)
            for number in range(len(self.frame.cases))
            for cell, item in self.frame.spread(written, number).items()
        }

    def nodes(self, own: bool = True) -> Iterator[Node]:
        """Its parts, and those of the definitions that it uses."""
        yield from parts(self.member.node) if own else ()
        for definition in all_used_by(self.member.node, self.evaluator.definitions):
            yield from parts(definition.body)


def _is_literal(node: Node) -> bool:
    """A decimal, or a fraction of whole numbers."""
    if not isinstance(node, tree.Frac):
        return True
    return all(
        isinstance(n, tree.Value) and n.exact.is_Integer for n in (node.numerator, node.denominator)
    )


def compared(left: Side, right: Side) -> tuple[Sheet, Sheet]:
    """Both sides' cells, without those that condition on something impossible."""
    if all(value == 0 for value in right.sheet.values()) and len(right.sheet) < len(left.sheet):
        theirs, ours = left.sheet, aligned(right.sheet, left.sheet)
    else:
        theirs, ours = aligned(left.sheet, right.sheet), right.sheet
    cells = [c for c in ours if not (is_undefined(theirs[c]) or is_undefined(ours[c]))]
    if not cells:
        raise InputError("this divides by zero, or conditions on something impossible.")
    return {cell: theirs[cell] for cell in cells}, {cell: ours[cell] for cell in cells}


@dataclass
class Comparison:
    about: bool  # the sign is ≈
    readings: Callable[[], Readings]
    is_final: bool = True  # no finer figure follows, so that one digit may be a rounding
    is_own: bool = False  # nothing in the model says what the left side's figures stand for

    def equal(self, left: Side, right: Side, is_first: bool = False) -> Fit:
        """Only a chain's first member may hold rounded figures that the right side undoes."""
        theirs, ours = compared(left, right)
        differing = [cell for cell in ours if not equal(theirs[cell], ours[cell])]
        if not differing:
            return "correct"
        plain = right.figures
        if plain is not None and all(
            self.shows(plain.get(c), ours[c], theirs[c]) for c in differing
        ):
            return "rounded"
        for lefts in self._ranges(left, is_first or self.is_own, self.is_own):
            for rights in self._written(right):
                if all(
                    c in lefts and c in rights and overlap(lefts[c], rights[c]) for c in differing
                ):
                    return "rounded"
        return None

    def shows(self, figure: WrittenNumber | None, written: Exact, value: Exact) -> bool:
        if figure is None:
            return self.about and value.is_number and is_near(written, value, TOLERANCE)
        if self.about and value.is_number and figure.roughened.rounds(size(value)):
            return True
        may_cut = figure.digits >= 2 or self.about
        if not (may_cut or self.is_final):
            return False
        return value.is_number and (figure.shows if may_cut else figure.rounds)(size(value))

    def _written(self, side: Side) -> Iterator[dict[Cell, Span]]:
        if side.figures is None:
            yield from self._ranges(side, True, True)
            return
        yield _points(side.sheet) | {
            cell: figure.span if figure.digits >= 2 or self.about else figure.rounding_span
            for cell, figure in side.figures.items()
            if figure
            and figure.number
            and (self.about or figure.digits >= 2 or (self.is_final and not figure.is_certainty))
        }

    def _ranges(self, side: Side, own: bool, guessing: bool) -> Iterator[dict[Cell, Span]]:
        nodes = list(side.nodes(own))
        has_figures = any(
            isinstance(n, tree.Digits) or ((f := figure_of(n)) and f.digits + self.about > 1)
            for n in nodes
        )
        readings = self.readings().spans(nodes, guessing) if has_figures else []
        yield from (ranges(side.sheet_with, spans) for spans in readings)
        if not readings:
            yield _points(side.sheet)

    def proportional(self, left: Side, right: Side) -> Fit:
        """Whether one constant, for all cells with the same evidence, turns left into right."""
        theirs, ours = compared(left, right)
        groups = left.frame.groups(ours)
        if all(_is_multiple(theirs, ours, group) for group in groups):
            return "correct"
        for spans in self._written(right):
            if all(_fits_a_multiple(theirs, spans, group) for group in groups):
                return "rounded"
        return None

    def constants(self, left: Side, right: Side) -> Span | None:
        """The range of the constant that turns one value into the other."""
        ((cell, value),) = compared(left, right)[0].items()
        divisor, spans = size(value), next(self._written(right)).get(cell)
        return _ordered(spans[0] / divisor, spans[1] / divisor) if divisor and spans else None


def _points(sheet: Sheet) -> dict[Cell, Span]:
    return {cell: (n, n) for cell, value in sheet.items() if (n := size(value)) is not None}


def _ordered(first: Decimal, second: Decimal) -> Span:
    return min(first, second), max(first, second)


def _is_multiple(theirs: Sheet, ours: Sheet, group: list[Cell]) -> bool:
    pivot = next((cell for cell in group if not is_zero(theirs[cell])), None)
    if pivot is None:
        return all(is_zero(ours[cell]) for cell in group)
    crossed = (equal(ours[cell] * theirs[pivot], ours[pivot] * theirs[cell]) for cell in group)
    return not is_zero(ours[pivot]) and all(crossed)


def _fits_a_multiple(theirs: Sheet, spans: Mapping[Cell, Span], group: list[Cell]) -> bool:
    ratios = []
    for cell in group:
        divisor = size(theirs[cell])
        if cell not in spans or divisor is None or bool(divisor) != any(spans[cell]):
            return False
        ratios += [_ordered(*(end / divisor for end in spans[cell]))] if divisor else []
    return all(overlap(first, second) for first in ratios for second in ratios)


def is_ordered(sign: str, left: Exact, right: Exact) -> bool | None:
    """Whether an inequality holds; nothing if that depends on the symbols."""
    if equal(left, right):
        return sign in "≤≥"
    if sign == "≠":
        return True
    gap = left - right
    points = [sympy.Rational(n, 1000) for n in (1, 130, 480, 870, 999)]
    symbols = sorted(gap.free_symbols, key=str)
    trials = [
        gap.xreplace({s: points[(n + step * k) % 5] for k, s in enumerate(symbols)}).evalf(30)
        for n in range(5 if symbols else 1)
        for step in range(3 if len(symbols) > 1 else 1)
    ]
    signs = {bool(trial > 0) for trial in trials if trial.is_comparable}
    return signs == {sign in ">≥"} if len(signs) == 1 else None


def _at(point: Mapping[Exact, Exact], value: Exact) -> Exact:
    """Inside an exponential, sympy turns a root with `c log a` into a**c, which may never end."""
    if value.has(sympy.exp):
        point = {
            symbol: sympy.Rational(str(root.evalf(60))) if _is_root_of_log(root) else root
            for symbol, root in point.items()
        }
    return value.xreplace(point)


def _is_root_of_log(root: Exact) -> bool:
    has_log = any(power.has(sympy.log) for power in root.atoms(sympy.Pow))
    return bool(has_log and root.is_number and root.evalf().is_real)
