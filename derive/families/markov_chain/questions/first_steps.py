"""The working of a first-step analysis: boundary values, and an equation for every other state."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from msgspec import Struct

from derive.exact.expressions import Equation, Named, State, Value, equation, result
from derive.exact.values import Exact, exact_sum
from derive.families.markov_chain.communicating_classes import arrows
from derive.families.markov_chain.questions.substitution import (
    CONSTANT,
    MOST_EQUATIONS_SHOWN,
    LinearSystem,
)
from derive.models.sequences.chain import Chain
from derive.slow_imports import networkx
from derive.solvers.derivation import Step, step
from derive.solvers.posteriors import is_short


def on_the_way(chain: Chain, stopped: Collection[str], start: str) -> list[str]:
    """The states that can come up; no other needs an equation.

    The farthest come first. Eliminating in this order ends at the start, with the answer.
    """
    away = networkx.single_source_shortest_path_length(arrows(chain, stopped), start)
    return sorted((state for state in chain.states if state in away), key=lambda s: -away[s])


class FirstSteps(Struct, frozen=True):
    """The working for a value at each state, such as the chance h_s of reaching a target."""

    chain: Chain
    letter: str
    values: Mapping[str, Exact]
    costs: Mapping[str, Exact] = {}  # what being in a state adds

    def boundary(self, states: Iterable[str]) -> list[Equation]:
        return [equation(self._name(state), Value(self.values[state])) for state in states]

    def final(self, start: str) -> Equation:
        return equation(self._name(start), *result(self.values[start], self.chain.decimal))

    def steps(self, unknown: Sequence[str], wants_all: bool = False) -> list[Step]:
        """As far as the last of the states, unless all are wanted."""
        if not unknown:
            return []
        if len(unknown) > MOST_EQUATIONS_SHOWN:
            return [step("markov_chain/hitting.summary")]
        whole = self._system({s: self._row(s) for s in unknown})
        reduced = self._system({s: self._with_boundary(whole.rows[s], unknown) for s in unknown})
        lines = [
            equation(self._name(s), whole.written(whole.rows[s]), reduced.written(reduced.rows[s]))
            for s in unknown
        ]
        counting = len(self.costs) == len(self.chain.states)
        steps = [step("markov_chain/hitting.first_step", lines=lines, counting=counting)]
        if not (reduced.is_small and all(is_short(self.values[state]) for state in unknown)):
            return [*steps, step("markov_chain/hitting.summary")]
        if wants_all:
            down, up = reduced.substitution({s: {CONSTANT: self.values[s]} for s in unknown})
        else:
            down, up = reduced.elimination()[0], []
        solving = {"lines": down, "back": up, "is_one": len(unknown) == 1}
        return [*steps, step("markov_chain/hitting.solve", **solving)]

    def _name(self, state: str) -> Named:
        return Named(self.letter, (State(state),))

    def _system(self, rows: Mapping[str, Mapping[str, Exact]]) -> LinearSystem:
        return LinearSystem(self.letter, rows, self.chain.decimal)

    def _row(self, state: str) -> dict[str, Exact]:
        cost = {CONSTANT: self.costs[state]} if state in self.costs else {}
        return cost | dict(self.chain.transition[state])

    def _with_boundary(self, row: Mapping[str, Exact], unknown: Sequence[str]) -> dict[str, Exact]:
        known = (p * self.values.get(s, 1) for s, p in row.items() if s not in unknown)
        constant = exact_sum(known)
        kept = {s: p for s, p in row.items() if s in unknown}
        return {CONSTANT: constant} | kept if constant != 0 else kept
