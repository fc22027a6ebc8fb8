"""Markov chains, and hidden Markov models, whose states show only through observations."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import ClassVar, TypeAlias

from msgspec import Struct

from derive.errors import InputError
from derive.exact.chance import Chance
from derive.exact.events import Assignment, Event, Variable
from derive.exact.expressions import (
    Equation,
    Node,
    Prob,
    State,
    Value,
    factored_joint,
)
from derive.exact.values import ONE, ZERO, Exact, exact_sum, is_zero, tidy, typed_text
from derive.models.model import Model, Records
from derive.models.naming import bare
from derive.models.redrawing import Given, first_numbers, is_kept, redraw
from derive.models.sequences.forward_backward import Cells, Trellis
from derive.models.tables import BlankRows, ProbabilityTable
from derive.reading.places import Data
from derive.reading.state_lists import join_states

MOST_STEPS = 10_000

# The entries that are not zero, in declared order.
Distribution: TypeAlias = Mapping[str, Exact]

MOST_STATES_LISTED = 100  # on a page
MOST_SEQUENCES_LISTED = 40


class ChainTable(Struct, frozen=True):
    name: str  # its key in the model file
    headings: Sequence[str]
    table: Mapping[str, Mapping[str, Exact]]
    decimal: bool
    term: Prob | None = None  # what a lone row is the distribution of

    @property
    def values(self) -> list[Exact]:
        return [entry for row in self.table.values() for entry in row.values()]

    @property
    def columns(self) -> list[Node]:
        return [State(heading) for heading in self.headings]

    @property
    def rows(self) -> list[list[Node]]:
        return [
            [
                *([] if self.term else [State(state)]),
                *(Value(row.get(h, ZERO), self.decimal) for h in self.headings),
            ]
            for state, row in self.table.items()
        ]

    def entries(self) -> list[tuple[str, str, Value]]:
        """Those that are not zero, for a table too wide for the page."""
        return [
            (state, heading, Value(entry, self.decimal))
            for state, row in self.table.items()
            for heading, entry in row.items()
        ]


def distribution(names: Iterable[str], row: Iterable[Exact]) -> Distribution:
    return {name: entry for name, entry in zip(names, row, strict=True) if not is_zero(entry)}


def dense(names: Iterable[str], row: Distribution) -> tuple[Exact, ...]:
    return tuple(row.get(name, ZERO) for name in names)


@dataclass(eq=False, repr=False, kw_only=True)
class Chain(Model):
    kind: ClassVar[str] = "markov-chain"
    views: ClassVar[tuple[str, ...]] = (
        "diagram",
        "graph",
        "tables",
        "other-tables",
        "joint",
        "data",
    )
    default_views: ClassVar[tuple[str, ...]] = ("diagram", "tables")

    source: dict[str, Data]
    decimal: bool
    states: tuple[str, ...]
    start: int  # the time that `initial` describes
    initial: Distribution | None
    transition: Mapping[str, Distribution]  # keyed by the state that is left
    state_name: str = "X"
    observed_from: int = 0  # before this time, a hidden state emits nothing
    order: int = 1  # how many of the latest state variables make up the state
    variables: tuple[Variable, ...] = ()
    data: tuple[tuple[str | None, ...], ...] = ()  # sequences of what is seen, from the start on
    smoothing: Exact = ZERO  # added to each count of the data

    def __post_init__(self) -> None:
        if 0 < len(self.data) <= MOST_SEQUENCES_LISTED:
            self.default_views = (*self.default_views, "data")  # type: ignore[misc]

    def records(self) -> Records:
        def known(sequence: Sequence[str | None]) -> Assignment:
            timed = enumerate(sequence, self.first_seen)
            return {self.variables_at(time)[-1]: x for time, x in timed if x}

        return [(known(sequence), times) for sequence, times in Counter(self.data).items()]

    def state_at(self, time: int) -> Variable:
        return Variable(f"{self.state_name}{time}", self.states)

    def variables_at(self, time: int) -> tuple[Variable, ...]:
        """The state variable, then any observation."""
        return (self.state_at(time),)

    @property
    def first_seen(self) -> int:
        """The time at which a sequence of data begins."""
        return max(self.start, self.observed_from)

    def nodes_at(self, time: int) -> tuple[Variable, ...]:
        """Those of `variables_at` that the model has: the first state may emit nothing."""
        return self.variables_at(time)[: 1 if time < self.observed_from else None]

    def time_of(self, variable: Variable) -> int:
        return int(variable.name.removeprefix(variable.name.rstrip("0123456789")))

    def is_state(self, variable: Variable) -> bool:
        return variable.name.rstrip("0123456789") == self.state_name

    def in_time_order(self, variables: Iterable[Variable]) -> list[Variable]:
        return sorted(variables, key=lambda v: (self.time_of(v), not self.is_state(v)))

    def shown_as(self, state: str) -> str:
        """The state variable's value when the chain is in this state."""
        return state

    def after(self, state: str, value: str) -> str:
        """The next state, if the next state variable has this value."""
        return value

    def emitted(self, state: str) -> Distribution:
        """What this state may be observed as."""
        return {}

    def entry(self, source: str, target: str) -> Exact:
        return self.transition[source].get(target, ZERO)

    def matrix(self) -> tuple[tuple[Exact, ...], ...]:
        return tuple(dense(self.states, self.transition[state]) for state in self.states)

    @property
    def process_states(self) -> tuple[str, ...]:
        return self.states

    def find_variable(self, name: str) -> Variable | None:
        parts = re.fullmatch(r"(.*\D)([0-9]{1,9})", bare(name))
        if parts is None or not 0 <= int(parts[2]) - self.start <= MOST_STEPS:
            return None
        wanted = f"{parts[1]}{int(parts[2])}"
        return next((v for v in self.nodes_at(int(parts[2])) if v.name == wanted), None)

    def variable(self, name: str) -> Variable:
        if variable := self.find_variable(name):
            return variable
        rows = ([v.name for v in row if v] for row in self.rows_until(self.start + 2))
        names = " and ".join(f"{first}, {second}, …" for first, second, *_ in rows)
        raise InputError(
            f"the model has no variable '{name}'. Its variables are {names}: time starts at "
            f"{self.start} and may run for {MOST_STEPS:,} steps."
        )

    @cached_property
    def cells(self) -> Cells:
        return Cells(self)

    def needed_initial(self) -> Distribution:
        if self.initial is None:
            first = self.state_at(self.start)
            raise InputError(
                "this question needs the initial distribution. Add 'initial' to the model, "
                f"or give the first state after the bar, as in {first.name}={first.states[0]}."
            )
        return self.initial

    @cached_property
    def opening(self) -> Distribution:
        """The initial distribution or, if the file has none, one in symbols."""
        if self.initial is not None:
            return self.initial
        variable = self.state_at(self.start)
        return distribution(self.states, BlankRows(variable, (), f"theta_{variable.name}")[()])

    def probability(self, known: Assignment) -> Exact:
        if not known:
            return ONE
        if self.initial is not None:
            return Trellis(self, known).total()
        terms = (
            share * Trellis(self, known, (self.start, state)).total()
            for state, share in self.opening.items()
        )
        return tidy(exact_sum(terms))

    def granted(self, given: Sequence[Variable], others: Sequence[Variable]) -> list[Variable]:
        """A known state with nothing before it is where the work starts."""
        first = self.in_time_order([*others, *given])[0]
        return [first] if self.is_state(first) and first in given else []

    def probabilities(self) -> Iterable[Exact]:
        rows = (self.initial or {}, *self.transition.values(), *map(self.emitted, self.states))
        return (entry for row in rows for entry in row.values())

    def parents_until(self, last: int) -> dict[Variable, tuple[Variable, ...]]:
        """The graph, unrolled from the start to this time."""
        parents = {}
        for time in range(self.start, last + 1):
            state, *observations = self.nodes_at(time)
            earlier = range(max(self.start, time - self.order), time)
            parents[state] = tuple(map(self.state_at, earlier))
            parents.update(dict.fromkeys(observations, (state,)))
        return parents

    def rows_until(self, last: int) -> list[list[Variable | None]]:
        """The unrolled graph as it is drawn: states above, any observations below."""
        columns = map(self.nodes_at, range(self.start, last + 1))
        return [list(row) for row in zip_longest(*columns)]

    def factorization(self, steps: int) -> Equation:
        return factored_joint(self.parents_until(self.start + steps - 1))

    def edges(self) -> dict[tuple[str, str], Value]:
        rows = self.transition.items()
        return {(a, b): Value(p, self.decimal) for a, row in rows for b, p in row.items()}

    def grids(self) -> list[ChainTable]:
        first = Prob((Event(self.state_at(self.start)),))
        initial = (
            [ChainTable("initial", self.states, {"": self.initial}, self.decimal, first)]
            if self.initial
            else []
        )
        return [*initial, ChainTable("transition", self.states, self.transition, self.decimal)]

    def tables_for(self, variables: Iterable[Variable]) -> Sequence[ProbabilityTable] | None:
        last = max(map(self.time_of, variables), default=self.start)
        return [self._table(*family) for family in self.parents_until(last).items()]

    def table_name(self, variable: Variable) -> str:
        if not self.is_state(variable):
            return "emission"
        return "initial" if self.time_of(variable) == self.start else "transition"

    def _table(self, variable: Variable, parents: tuple[Variable, ...]) -> ProbabilityTable:
        rows: dict[tuple[str, ...], tuple[Exact, ...]]
        if parents:
            row_of = self.transition.__getitem__ if self.is_state(variable) else self.emitted
            rows = {(state,): dense(variable.states, row_of(state)) for state in self.states}
        else:
            rows = {(): dense(self.states, self.opening)}
        blank = self.blanks.cover(entry for row in rows.values() for entry in row)
        return ProbabilityTable(variable, parents, rows, self.decimal, unrolled_blank=blank)

    def redrawn(self, chance: Chance) -> dict[str, Data]:
        drawn = {"transition": self._redrawn_table("transition", self.states, chance)}
        if self.initial is not None:
            drawn["initial"] = self._redrawn_row("initial", self.states, self.initial, chance)
        return self.source | drawn

    def _redrawn_table(self, key: str, names: tuple[str, ...], chance: Chance) -> Data:
        row_of = self.transition.__getitem__ if key == "transition" else self.emitted
        before = Variable(self.state_name, self.states)
        return {
            join_states([state]): self._redrawn_row(
                key, names, row_of(state), chance, {before: state}
            )
            for state in self.states
        }

    def _redrawn_row(
        self,
        key: str,
        names: tuple[str, ...],
        row: Distribution,
        chance: Chance,
        at: Assignment | None = None,
    ) -> Data:
        """A table that the file left out gets its first numbers."""
        views = ("tables", "diagram" if key == "transition" else "other-tables")
        given = Given(
            (key,),
            dense(names, row),
            views * (len(self.states) <= MOST_STATES_LISTED),
            at or {},
            True,
        )
        if self.source.get(key) is None:
            entries = first_numbers(len(names), self.decimal, chance)
        elif is_kept(chance, given):
            entries = given.values
        else:
            entries = redraw(given.values, self.decimal, chance)
        return [typed_text(entry, self.decimal) for entry in entries]


@dataclass(eq=False, repr=False, kw_only=True)
class Hmm(Chain):
    kind: ClassVar[str] = "hmm"
    default_views: ClassVar[tuple[str, ...]] = ("graph", "tables")

    observations: tuple[str, ...]
    emission: Mapping[str, Distribution]
    observation_name: str = "E"
    paths: tuple[tuple[str | None, ...], ...] = ()  # the states behind each sequence, if known

    def records(self) -> Records:
        if not self.paths:
            return super().records()

        def known(path: Sequence[str | None], seen: Sequence[str | None]) -> Assignment:
            states = {self.state_at(time): x for time, x in enumerate(path, self.start) if x}
            timed = enumerate(seen, self.first_seen)
            return states | {self.observation_at(time): x for time, x in timed if x}

        both = Counter(zip(self.paths, self.data, strict=True))
        return [(known(*pair), times) for pair, times in both.items()]

    def observation_at(self, time: int) -> Variable:
        return Variable(f"{self.observation_name}{time}", self.observations)

    def variables_at(self, time: int) -> tuple[Variable, ...]:
        return self.state_at(time), self.observation_at(time)

    def emitted(self, state: str) -> Distribution:
        return self.emission[state]

    def grids(self) -> list[ChainTable]:
        return [
            *super().grids(),
            ChainTable("emission", self.observations, self.emission, self.decimal),
        ]

    def redrawn(self, chance: Chance) -> dict[str, Data]:
        emission = self._redrawn_table("emission", self.observations, chance)
        return super().redrawn(chance) | {"emission": emission}
