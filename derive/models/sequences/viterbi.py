"""Viterbi's algorithm: the likeliest states of any variables of a chain, with every tie.

Once the state at some time is fixed, what comes before it and what comes after are independent.
So the maximum is taken stage by stage, from one state that is asked for or known to the next,
with the variables in between summed out.

Rabiner (1989), §III.B; Russell and Norvig (3rd ed.), §15.2.3.

>>> from derive.models.loading import load_model
>>> hmm = load_model("umbrella")
>>> seen = {hmm.observation_at(time): sign for time, sign in enumerate("UUNUU", start=1)}
>>> decoder = Decoder(Trellis(hmm, seen), [hmm.state_at(time) for time in range(1, 6)])
>>> [list(path.values()) for path in decoder.best_cases()]
[['rain', 'rain', 'dry', 'rain', 'rain']]
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from derive.errors import InputError
from derive.exact.events import Assignment, Variable
from derive.exact.values import ZERO, Exact
from derive.models.factors import Cell
from derive.models.sequences.chain import Chain
from derive.models.sequences.forward_backward import Case, Trellis, TrellisColumn

_OUTSIDE = ""  # where every path begins and ends; no state has this name


class Edge(NamedTuple):
    source: str
    target: str
    case: Case  # the states that it gives to the variables of its stage
    weight: Cell


class ViterbiStage(Struct, frozen=True):
    best: TrellisColumn  # of the paths into each state
    pointers: Sequence[Edge]  # the last edges of those paths, with every tie


class Decoder:
    def __init__(self, trellis: Trellis, targets: Sequence[Variable]) -> None:
        chain = trellis.chain
        if not all(entry.is_number for entry in chain.probabilities()):
            raise InputError(
                "which path is likeliest depends on the symbols. "
                "Give them values with --set or a part's 'set'."
            )
        self._trellis, self._free = trellis, frozenset(targets)
        self.variables = chain.in_time_order(targets)
        self._last = max([trellis.last, *map(chain.time_of, targets)])
        self.stages: list[ViterbiStage] = []
        best = TrellisColumn(trellis.first - 1, {_OUTSIDE: chain.cells.one})
        for time in self._cuts():
            self.stages.append(self._stage(best, time, closing=False))
            best = self.stages[-1].best
        self.stages.append(self._stage(best, self._last, closing=True))

    def values(self, stage: ViterbiStage) -> dict[str, Exact]:
        """For each state that can be reached, the probability of the best path into it."""
        best = stage.best
        return {state: self._trellis.value(cell, best.scale) for state, cell in best.cells.items()}

    @property
    def joint(self) -> Exact:
        """P(a best case, what is known)."""
        return self._trellis.summed(self.stages[-1].best)

    def count(self) -> int:
        """How many cases tie for the best."""
        counts = {_OUTSIDE: 1}
        for stage in self.stages:
            counts, before = dict.fromkeys(stage.best.cells, 0), counts
            for edge in stage.pointers:
                counts[edge.target] += before[edge.source]
        return counts.get(_OUTSIDE, 0)

    def best_cases(self) -> Iterator[dict[Variable, str]]:
        """The ties, in the declared order of the states, earliest time first."""
        onward = self._winning_edges()
        path: list[Edge] = []
        waiting = [(0, edge) for edge in reversed(onward[0].get(_OUTSIDE, []))]
        while waiting:
            depth, edge = waiting.pop()
            path[depth:] = [edge]
            if depth + 1 < len(onward):
                waiting += [(depth + 1, e) for e in reversed(onward[depth + 1][edge.target])]
            else:
                yield dict(zip(self.variables, (s for e in path for s in e.case), strict=True))

    def _winning_edges(self) -> list[dict[str, list[Edge]]]:
        """For each stage, by their source, the edges that lie on a best path."""
        ranks = {v.states: {s: i for i, s in enumerate(v.states)} for v in self.variables}
        onward: list[dict[str, list[Edge]]] = []
        wanted, end = {_OUTSIDE}, len(self.variables)
        for stage in reversed(self.stages):
            edges = [edge for edge in stage.pointers if edge.target in wanted]
            begin = end - (len(edges[0].case) if edges else 0)
            orders = [ranks[v.states] for v in self.variables[begin:end]]
            keyed = [([o[s] for o, s in zip(orders, e.case, strict=True)], e) for e in edges]
            onward.append({})
            for _, edge in sorted(keyed, key=lambda pair: pair[0]):
                onward[-1].setdefault(edge.source, []).append(edge)
            wanted, end = set(onward[-1]), begin
        return onward[::-1]

    def _cuts(self) -> Iterator[int]:
        """The times at which the variables asked for or known fix the chain's state."""
        chain, run = self._trellis.chain, 0
        for time in range(self._trellis.first, self._last + 1):
            variable = chain.state_at(time)
            run = run + 1 if variable in self._free or variable in self._trellis.known else 0
            if run >= min(chain.order, time - self._trellis.first + 1):
                yield time

    def _stage(self, before: TrellisColumn, time: int, closing: bool) -> ViterbiStage:
        top: dict[str, Cell] = {}
        pointers: dict[str, list[Edge]] = {}
        scale = 1
        for source, reached in before.cells.items():
            for case, column in self._onward(source, before.time, time).items():
                scale = column.scale
                ends = {_OUTSIDE: sum(column.cells.values())} if closing else column.cells
                for target, weight in ends.items():
                    value = reached * weight
                    if not value:
                        continue
                    gain = _sign(value - top[target]) if target in top else 1
                    if gain > 0:
                        top[target], pointers[target] = value, []
                    if gain >= 0:
                        pointers[target].append(Edge(source, target, case, weight))
        edges = [edge for group in pointers.values() for edge in group]
        return ViterbiStage(TrellisColumn(time, top, before.scale * scale), edges)

    def _onward(self, source: str, since: int, until: int) -> dict[Case, TrellisColumn]:
        trellis = self._trellis
        if source == _OUTSIDE:
            return trellis.branches(trellis.opening(), until, self._free)
        here = trellis.certain(since, source)
        if since == until:
            return {(): here}
        return trellis.branches(trellis.moved(here), until, self._free)


def _sign(difference: Cell) -> int:
    """Entries such as sqrt(2)/2 are SymPy's, and cancel only when multiplied out."""
    exact = difference if isinstance(difference, int) else difference.expand()
    return 0 if exact == 0 else 1 if exact > 0 else -1


def viterbi_values(
    chain: Chain, known: Assignment, time: int, first: int | None = None
) -> dict[str, Exact]:
    """Delta: the largest P(a path that ends in the state, what is known up to this time).

    Paths begin at `first`, by default the time of the first observation; earlier states are
    summed out.
    """
    first = min([time, *map(chain.time_of, known)]) if first is None else first
    if not chain.start <= first <= time:
        raise InputError(f"there is no Viterbi value at time {time}.")
    so_far = {v: state for v, state in known.items() if chain.time_of(v) <= time}
    trellis = Trellis(chain, so_far)
    decoder = Decoder(trellis, [chain.state_at(t) for t in range(first, time + 1)])
    return dict.fromkeys(chain.states, ZERO) | decoder.values(decoder.stages[time - first])
