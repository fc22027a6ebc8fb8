"""The one factor algebra: tables over variables that can be restricted, multiplied and summed.

Cells are whatever is quickest and still exact: whole numbers over a shared scale, polynomials in a
few symbols, or SymPy expressions, which stay nested. NumPy has no exact
arithmetic, and takes longer to import than a textbook's network takes to solve.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, reduce
from math import lcm, prod
from operator import add, mul
from typing import Any, TypeAlias

import sympy
from msgspec import Struct

from derive.exact.events import Assignment, Variable
from derive.exact.values import MOST_SYMBOLS_TIDIED, Exact, tidy

Cell: TypeAlias = Any

_FEW_AXES = 6  # the runs of a larger factor would fill a cache


class Arithmetic(Struct, frozen=True):
    """How exact values become cells and a scale, and back."""

    lift: Callable[[Sequence[Exact]], tuple[list[Cell], int]]
    lower: Callable[[Cell, int], Exact]

    def factor(self, scope: Sequence[Variable], values: Sequence[Exact]) -> Factor:
        """The values are in the order of `assignments(scope)`."""
        return Factor(tuple(scope), *self.lift(values), self)


def _scaled(values: Sequence[Exact]) -> tuple[list[Cell], int]:
    scale = lcm(*(value.q for value in values))
    return [value.p * (scale // value.q) for value in values], scale


WHOLE_NUMBERS = Arithmetic(_scaled, sympy.Rational)
NESTED = Arithmetic(lambda values: (list(values), 1), lambda cell, _: tidy(cell))


def arithmetic_for(values: Iterable[Exact]) -> Arithmetic:
    """The arithmetic that suits these values. Factors can be combined if they share one."""
    others = {value for value in values if not value.is_Rational}
    if not others:
        return WHOLE_NUMBERS
    symbols = sorted({symbol for value in others for symbol in value.free_symbols}, key=str)
    plain = all(
        node.is_Atom or node.is_Add or node.is_Mul or (node.is_Pow and node.exp.is_Integer)
        for value in others
        for node in sympy.preorder_traversal(value)
    ) and not any(value.has(sympy.NumberSymbol) for value in others)
    if not plain or len(symbols) > MOST_SYMBOLS_TIDIED:
        return NESTED
    polynomial = all(value.is_polynomial() for value in others)
    domain = (sympy.ring if polynomial else sympy.field)(symbols, sympy.QQ)[0]
    return Arithmetic(
        lambda values: ([domain(value) for value in values], 1),
        lambda cell, _: tidy(cell.as_expr()),
    )


def size_of(scope: Iterable[Variable]) -> int:
    """How many entries a table over these variables has."""
    return prod(len(variable.states) for variable in scope)


class Factor(Struct, frozen=True, eq=False):
    scope: tuple[Variable, ...]
    cells: Sequence[Cell]  # in the order of `assignments(scope)`; a value is a cell over the scale
    scale: int
    arithmetic: Arithmetic

    def value(self, at: Assignment) -> Exact:
        """The entry for these states; those of other variables are ignored."""
        place = 0
        for variable in self.scope:
            place = place * len(variable.states) + variable.states.index(at[variable])
        return self.arithmetic.lower(self.cells[place], self.scale)

    def values(self) -> list[Exact]:
        """All entries, in the order of `assignments(scope)`."""
        return [self.arithmetic.lower(cell, self.scale) for cell in self.cells]

    def restrict(self, known: Assignment) -> Factor:
        """The part that agrees with the known states, without their variables."""
        fixed = tuple(v for v in self.scope if v in known)
        if not fixed:
            return self
        scope, strides = tuple(v for v in self.scope if v not in fixed), self._strides()
        first = sum(v.states.index(known[v]) * strides[v.name] for v in fixed)
        return Factor(scope, self._spread(scope, first), self.scale, self.arithmetic)

    def times(self, other: Factor) -> Factor:
        scope = tuple({v.name: v for v in self.scope + other.scope}.values())
        cells = list(map(mul, self._spread(scope), other._spread(scope)))
        return Factor(scope, cells, self.scale * other.scale, self.arithmetic)

    def sum_out(self, variables: Iterable[Variable]) -> Factor:
        summed = tuple(variables)
        if not summed:
            return self
        names = {variable.name for variable in summed}
        scope = tuple(v for v in self.scope if v.name not in names)
        terms, count = self._spread(scope + summed), size_of(summed)
        cells = terms[::count]
        for place in range(1, count):
            cells = list(map(add, cells, terms[place::count]))
        return Factor(scope, cells, self.scale, self.arithmetic)

    def arranged(self, scope: Sequence[Variable]) -> Factor:
        """The same factor with its variables in another order."""
        return Factor(tuple(scope), self._spread(tuple(scope)), self.scale, self.arithmetic)

    def _strides(self) -> dict[str, int]:
        """By a variable's name, how far apart the cells of its consecutive states are."""
        strides, stride = {}, 1
        for variable in reversed(self.scope):
            strides[variable.name] = stride
            stride *= len(variable.states)
        return strides

    def _spread(self, scope: tuple[Variable, ...], first: int = 0) -> Sequence[Cell]:
        """A cell for each assignment of another scope, counting places from the `first`."""
        if scope == self.scope:
            return self.cells
        cells, strides = self.cells, self._strides()
        axes = tuple([(len(v.states), strides.get(v.name, 0)) for v in scope])
        length, step, gap, starts = (_runs if len(axes) > _FEW_AXES else _known_runs)(axes, first)
        spread: list[Cell] = [None] * (length * len(starts))
        for start, target in starts:
            run = cells[start : start + length * step : step] if step else [cells[start]] * length
            spread[target : target + length * gap : gap] = run
        return spread


def _runs(
    axes: Sequence[tuple[int, int]], first: int
) -> tuple[int, int, int, list[tuple[int, int]]]:
    """Cells are copied in evenly spaced runs, as slices. An axis is a size and a source's stride.

    Gives the length of a run, its steps in the source and the target, and where each run starts.
    """
    merged, gap = [(1, 1, 1)], 1
    for size, stride in reversed(axes):
        length, step, inner_gap = merged[-1]
        if stride == length * step:  # this axis carries on where the last one ends
            merged[-1] = (size * length, step, inner_gap)
        else:
            merged.append((size, stride, gap))
        gap *= size
    *others, longest = sorted(merged)
    starts = [(first, 0)]
    for size, step, gap in others:
        starts = [(a + n * step, b + n * gap) for a, b in starts for n in range(size)]
    return *longest, starts


_known_runs = lru_cache(maxsize=1024)(_runs)


def product(factors: Iterable[Factor]) -> Factor:
    """The product of one or more factors; the small ones first, which saves multiplications."""
    return reduce(Factor.times, sorted(factors, key=lambda factor: len(factor.cells)))
