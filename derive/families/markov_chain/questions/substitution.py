"""Linear equations as a person solves them: isolate an unknown, and substitute it into the next."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from derive.exact.expressions import Equation, Named, Node, State, Value, add, equation, mul
from derive.exact.values import MOST_SYMBOLS_TIDIED, ONE, ZERO, Exact, tidy
from derive.solvers.posteriors import is_short

MOST_UNKNOWNS_SUBSTITUTED = 5
MOST_EQUATIONS_SHOWN = 12
CONSTANT = ""  # the key of a constant term; no state has this name

Sum = Mapping[str, Exact]  # each state's coefficient


class LinearSystem(Struct, frozen=True):
    letter: str
    rows: Mapping[str, Sum]  # each unknown equals its sum
    decimal: bool

    def name(self, state: str) -> Named:
        return Named(self.letter, (State(state),))

    def written(self, row: Sum, instead: Mapping[str, Node] | None = None) -> Node:
        """The sum, with something `instead` of some of its unknowns."""
        terms: list[Node] = []
        for state, coefficient in row.items():
            number = [] if coefficient == 1 else [Value(coefficient, self.decimal)]
            unknown = [] if state == CONSTANT else [(instead or {}).get(state) or self.name(state)]
            terms.append(mul([*number, *unknown]))
        return add(terms)

    def equations(self) -> list[Equation]:
        return [equation(self.name(s), self.written(row)) for s, row in self.rows.items()]

    @property
    def is_small(self) -> bool:
        entries = [entry for row in self.rows.values() for entry in row.values()]
        symbols = {symbol for entry in entries for symbol in entry.free_symbols}
        plain = all(entry.is_Rational or entry.free_symbols for entry in entries)
        return (
            plain
            and len(self.rows) <= MOST_UNKNOWNS_SUBSTITUTED
            and len(symbols) <= MOST_SYMBOLS_TIDIED
        )

    def substitution(self, solution: Mapping[str, Sum]) -> tuple[list[Equation], list[Equation]]:
        """The lines that eliminate one unknown after another, and those that go back up.

        A line is left out if it would only repeat an equation. Both lists are empty if the
        system is too large to follow.
        """
        if not self.is_small or not all(
            is_short(v) for row in solution.values() for v in row.values()
        ):
            return [], []
        down, isolated = self.elimination()
        known = {state: self.written(row) for state, row in solution.items()}
        up = [
            equation(self.name(state), self.written(row, known), known[state])
            for state, row in reversed(isolated.items())
            if row.keys() & isolated.keys()
        ]
        return down, up

    def elimination(self) -> tuple[list[Equation], dict[str, Sum]]:
        """The lines that put each unknown in terms of the later ones, and what they come to."""
        isolated: dict[str, Sum] = {}
        return [line for state in self.rows for line in self._isolate(state, isolated)], isolated

    def _isolate(self, state: str, isolated: dict[str, Sum]) -> Iterator[Equation]:
        row, sides = self.rows[state], []
        for earlier, replacement in isolated.items():
            if earlier in row:
                sides.append(self.written(row, {earlier: self.written(replacement)}))
                row = _substituted(row, earlier, replacement)
                sides.append(self.written(row))
        if sides:
            yield equation(self.name(state), *sides)
        if state in row:
            rest = tidy(ONE - row[state])
            row = {s: tidy(c / rest) for s, c in row.items() if s != state}
            yield equation(self.name(state), self.written(row))
        isolated[state] = row


def _substituted(row: Sum, state: str, replacement: Sum) -> Sum:
    keys = sorted(dict.fromkeys([*row, *replacement]), key=lambda key: key != CONSTANT)
    return {
        key: tidy(row.get(key, ZERO) + row[state] * replacement.get(key, ZERO))
        for key in keys
        if key != state
    }
