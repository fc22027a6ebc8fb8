"""The forward and backward algorithms: a column of values for each time along a chain.

Rabiner (1989), §III.A; Russell and Norvig (3rd ed.), §15.2. After two days of umbrellas:

>>> from derive.models.loading import load_model
>>> hmm = load_model("umbrella")
>>> seen = {hmm.variable("E1"): "U", hmm.variable("E2"): "U"}
>>> forward_values(hmm, seen, 1)
{'rain': 9/20, 'dry': 1/10}
>>> backward_values(hmm, seen, 1)
{'rain': 69/100, 'dry': 41/100}
"""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from itertools import islice
from math import lcm
from typing import TYPE_CHECKING, TypeAlias

import sympy
from msgspec import Struct

from derive.errors import InputError
from derive.exact.events import Assignment, Variable
from derive.exact.values import Exact
from derive.models.factors import WHOLE_NUMBERS, Cell, arithmetic_for

if TYPE_CHECKING:
    from derive.models.sequences.chain import Chain


MOST_SYMBOLIC_STEPS = 50
MOST_SYMBOLIC_TERMS = 2_000
MOST_CASES = 4_096
MOST_WORK = 2 * 10**11  # multiplications, times the bits of what they multiply
_OVERHEAD_BITS = 20_000  # a multiplication of small numbers takes as long as this many bits do

# The states of some free variables, in order of time.
Case: TypeAlias = tuple[str, ...]


class Cells:
    """A chain's entries in their quickest form: whole numbers over one scale, or polynomials."""

    def __init__(self, chain: Chain) -> None:
        entries = set(chain.probabilities())
        self.arithmetic = arithmetic_for(entries)
        self.numeric = self.arithmetic is WHOLE_NUMBERS
        self.scale: int = lcm(*(entry.q for entry in entries)) if self.numeric else 1
        (self.zero, self.one), _ = self.arithmetic.lift([sympy.S.Zero, sympy.S.One])
        # Row by row, on demand: a question visits few of a long text's states.
        self.moves = cache(lambda state: self.lifted(chain.transition[state]))
        self.emitted = cache(lambda state: self.lifted(chain.emitted(state)))

    def lifted(self, row: Mapping[str, Exact]) -> dict[str, Cell]:
        cells, _ = self.arithmetic.lift([entry * self.scale for entry in row.values()])
        return dict(zip(row, cells, strict=True))


class TrellisColumn(Struct, frozen=True):
    """The values at one time. A state's value is `cells[state] / scale`; zeros are left out."""

    time: int
    cells: Mapping[str, Cell]
    scale: int = 1


class Trellis:
    """The recursions along a chain, given the `known` states and observations.

    An `origin` is a time and a state. With one, every value is conditional on that state.
    """

    def __init__(
        self, chain: Chain, known: Assignment, origin: tuple[int, str] | None = None
    ) -> None:
        self.chain, self.known, self.origin = chain, known, origin
        self.first = origin[0] if origin else chain.start
        self.last = max([self.first, *map(chain.time_of, known)])
        self._cells = chain.cells
        self._work = 0

    def value(self, cell: Cell, scale: int) -> Exact:
        return self._cells.arithmetic.lower(cell, scale)

    def values(self, column: TrellisColumn) -> dict[str, Exact]:
        cells, zero = column.cells, self._cells.zero
        return {s: self.value(cells.get(s, zero), column.scale) for s in self.chain.states}

    def nonzero(self, column: TrellisColumn) -> dict[str, Exact]:
        cells = column.cells
        return {s: self.value(cells[s], column.scale) for s in self.chain.states if s in cells}

    def summed(self, column: TrellisColumn) -> Exact:
        return self.value(sum(column.cells.values(), self._cells.zero), column.scale)

    def certain(self, time: int, state: str) -> TrellisColumn:
        return TrellisColumn(time, {state: self._cells.one})

    def opening(self) -> TrellisColumn:
        """The first column, before anything known at that time is weighed in."""
        if self.origin:
            return self.certain(*self.origin)
        initial = self._cells.lifted(self.chain.needed_initial())
        return TrellisColumn(self.first, initial, self._cells.scale)

    def moved(self, column: TrellisColumn) -> TrellisColumn:
        """The column one step later, after the transition and before any observation."""
        cells: dict[str, Cell] = {}
        for source, cell in column.cells.items():
            for target, move in self._cells.moves(source).items():
                cells[target] = cells.get(target, 0) + cell * move
        return self._checked(
            TrellisColumn(column.time + 1, cells, column.scale * self._cells.scale)
        )

    def weighted(self, column: TrellisColumn) -> TrellisColumn:
        """With what is known at the column's time weighed in."""
        for variable in self.chain.variables_at(column.time):
            if variable in self.known:
                column = self._seen(column, variable, self.known[variable])
        return column

    def forward(self, last: int) -> Iterator[TrellisColumn]:
        """P(state, what is known so far) at each time from the first to `last`."""
        yield (column := self.weighted(self.opening()))
        while column.time < last:
            yield (column := self.weighted(self.moved(column)))

    def backward(self, first: int) -> Iterator[TrellisColumn]:
        """P(what is known later | state) at each time from the last back to `first`."""
        states, moves = self.chain.states, self._cells.moves
        yield (
            column := TrellisColumn(max(first, self.last), dict.fromkeys(states, self._cells.one))
        )
        while column.time > first:
            later = self.weighted(column)
            cells = {
                source: sum(terms)
                for source in states
                if (
                    terms := [
                        m * later.cells[s] for s, m in moves(source).items() if s in later.cells
                    ]
                )
            }
            scale = later.scale * self._cells.scale
            yield (column := self._checked(TrellisColumn(column.time - 1, cells, scale)))

    def total(self) -> Exact:
        """The probability of all that is known."""
        return self.summed(final(self.forward(self.last)))

    def branches(
        self, column: TrellisColumn, last: int, free: Collection[Variable]
    ) -> dict[Case, TrellisColumn]:
        """Runs forward to `last`, with one column for each case of the free variables.

        What is known at the first column's own time is weighed in here.
        """
        branches: dict[Case, TrellisColumn] = {(): column}
        for time in range(column.time, last + 1):
            if time > column.time:
                branches = {case: self.moved(c) for case, c in branches.items()}
            branches = {case: self.weighted(c) for case, c in branches.items()}
            for variable in self.chain.variables_at(time):
                if variable in free:
                    branches = self._split(branches, variable)
        return branches

    def joint(self, free: Collection[Variable]) -> dict[Case, Exact]:
        """P(free, known), for the cases that are possible."""
        last = max([self.first, *map(self.chain.time_of, free)])
        branches = self.branches(self.opening(), last, free)
        if last >= self.last:
            return {case: self.summed(column) for case, column in branches.items()}
        rest = final(self.backward(last))
        return {case: self.summed(_product(column, rest)) for case, column in branches.items()}

    def _split(
        self, branches: Mapping[Case, TrellisColumn], variable: Variable
    ) -> dict[Case, TrellisColumn]:
        split = {}
        for case, column in branches.items():
            if self.chain.is_state(variable):
                groups: dict[str, dict[str, Cell]] = {}
                for state, cell in column.cells.items():
                    groups.setdefault(self.chain.shown_as(state), {})[state] = cell
                parts = {
                    v: TrellisColumn(column.time, cells, column.scale)
                    for v, cells in groups.items()
                }
            elif variable in self.known:
                parts = {self.known[variable]: column}
            else:
                parts = {value: self._seen(column, variable, value) for value in variable.states}
            split.update({(*case, value): part for value, part in parts.items() if part.cells})
            if len(split) > max(MOST_CASES, len(variable.states)):
                raise InputError(
                    f"this needs more than {MOST_CASES:,} cases to be worked out one by one, "
                    "which is the limit. Ask about fewer variables."
                )
        return split

    def _seen(self, column: TrellisColumn, variable: Variable, value: str) -> TrellisColumn:
        if self.chain.is_state(variable):
            kept = {s: c for s, c in column.cells.items() if self.chain.shown_as(s) == value}
            return TrellisColumn(column.time, kept, column.scale)
        emitted = self._cells.emitted
        cells = {s: c * emitted(s)[value] for s, c in column.cells.items() if value in emitted(s)}
        return TrellisColumn(column.time, cells, column.scale * self._cells.scale)

    def _checked(self, column: TrellisColumn) -> TrellisColumn:
        if self._cells.numeric:
            moves = sum(len(self._cells.moves(state)) for state in column.cells)
            words = 1 + self._cells.scale.bit_length() // 64
            self._work += moves * (_OVERHEAD_BITS + column.scale.bit_length() * words)
            if self._work > MOST_WORK:
                raise InputError(
                    "working this out exactly takes too many steps over too many states. "
                    "Ask about an earlier time, or about fewer variables."
                )
        elif column.time - self.first > MOST_SYMBOLIC_STEPS or any(
            _terms(cell) > MOST_SYMBOLIC_TERMS for cell in column.cells.values()
        ):
            raise InputError(
                f"with symbols, the limits are {MOST_SYMBOLIC_STEPS} steps and "
                f"{MOST_SYMBOLIC_TERMS:,} terms in a value. "
                "Give the symbols values with --set or a part's 'set', "
                "or ask about an earlier time."
            )
        return column


def supports(chain: Chain, known: Assignment) -> Iterator[set[str]]:
    """The states that are possible at each time, given what is known so far."""
    possible = set(chain.initial or chain.states)
    onward = cache(lambda states: {s for source in states for s in chain.transition[source]})
    for time in range(chain.start, max(map(chain.time_of, known)) + 1):
        if time > chain.start:
            possible = onward(frozenset(possible))
        state, *observations = chain.variables_at(time)
        if state in known:
            possible = {s for s in possible if chain.shown_as(s) == known[state]}
        for seen in (known[v] for v in observations if v in known):
            possible = {s for s in possible if seen in chain.emitted(s)}
        yield possible


def final(columns: Iterator[TrellisColumn]) -> TrellisColumn:
    """The last column, without keeping the others."""
    return deque(columns, maxlen=1).pop()


def _product(left: TrellisColumn, right: TrellisColumn) -> TrellisColumn:
    cells = {s: cell * right.cells[s] for s, cell in left.cells.items() if s in right.cells}
    return TrellisColumn(left.time, cells, left.scale * right.scale)


def _terms(cell: Cell) -> int:
    if isinstance(cell, sympy.Expr):
        nodes = islice(sympy.preorder_traversal(cell), 4 * MOST_SYMBOLIC_TERMS + 4)
        return sum(1 for _ in nodes) // 4
    return len(cell.numer) + len(cell.denom) if hasattr(cell, "numer") else len(cell)


def forward_values(chain: Chain, known: Assignment, time: int) -> dict[str, Exact]:
    """Alpha: P(the state at this time, what is known up to it)."""
    trellis = Trellis(chain, known)
    return trellis.values(final(trellis.forward(time)))


def backward_values(chain: Chain, known: Assignment, time: int) -> dict[str, Exact]:
    """Beta: P(what is known after this time | the state at it)."""
    trellis = Trellis(chain, known)
    return trellis.values(final(trellis.backward(time)))
