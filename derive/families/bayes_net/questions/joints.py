"""The sum of products that enumeration, elimination and belief propagation each work out."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from msgspec import Struct

from derive.exact.events import Assignment, Variable, events_for
from derive.exact.expressions import (
    Equation,
    Frac,
    Mul,
    Node,
    Over,
    Prob,
    Value,
    equation,
    integer,
    mul,
    summed,
)
from derive.models.factors import Factor, size_of
from derive.models.networks.factor_graph import FactorGraph, Potential
from derive.models.networks.network import Network
from derive.models.tables import ProbabilityTable
from derive.solvers.derivation import Step, deferred

MOST_FACTORS_SHOWN = 14


def lacks_entries(tables: Iterable[ProbabilityTable | Potential]) -> bool:
    """Whether so many entries were left out that the work is done in the factors' names."""
    return sum(size_of(table.scope) for table in tables if table.blank) > 2


@dataclass(frozen=True)
class Sum(ABC):
    """A product of tables, summed over its hidden variables: what a method has to work out."""

    network: Network | FactorGraph
    free: tuple[Variable, ...]
    known: Assignment

    @property
    @abstractmethod
    def tables(self) -> Sequence[ProbabilityTable | Potential]: ...

    @property
    @abstractmethod
    def hidden(self) -> tuple[Variable, ...]: ...

    @abstractmethod
    def factors(self) -> list[Factor]:
        """The tables, cut down to the known states."""

    @abstractmethod
    def named(self, case: Assignment, bound: tuple[Variable, ...]) -> Node:
        """The name of the sum, with some states filled in and some variables bound."""

    def prob(self, case: Assignment | None = None) -> Node:
        return self.named(case or {}, ())

    @property
    def letter(self) -> str:
        """What the factors that elimination makes are called."""
        return "f"

    @cached_property
    def by_name(self) -> bool:
        return lacks_entries(self.tables)

    @property
    def is_bare(self) -> bool:
        """Whether there is no entry at all to put in."""
        return all(table.blank for table in self.tables)

    def terms(self, at: Assignment, bound: tuple[Variable, ...] = ()) -> list[Node]:
        """Each table by name, as P(variable | parents)."""
        known = {**at, **self.known}
        return [table.term(known, bound) for table in self.tables]

    def entries(self, at: Assignment) -> list[Value]:
        """The numbers for `terms(at)`, in the same order."""
        known = {**at, **self.known}
        return [table.entry(known) for table in self.tables]

    def formula(self) -> Equation:
        return equation(self.prob(), summed(self.hidden, mul(self.terms({}, self.hidden))))


@dataclass(frozen=True)
class Joint(Sum):
    """P(free, known) in a network."""

    network: Network

    @cached_property
    def relevant(self) -> tuple[Variable, ...]:
        return self.network.relevant([*self.free, *self.known])

    @cached_property
    def tables(self) -> Sequence[ProbabilityTable]:
        return [self.network.tables[variable] for variable in self.relevant]

    @cached_property
    def hidden(self) -> tuple[Variable, ...]:
        return tuple(v for v in self.relevant if v not in self.free and v not in self.known)

    def factors(self) -> list[Factor]:
        return [self.network.factor(variable).restrict(self.known) for variable in self.relevant]

    def named(self, case: Assignment, bound: tuple[Variable, ...]) -> Prob:
        return Prob(events_for([*self.free, *self.known], {**case, **self.known}, bound))


class Worked(Struct, frozen=True):
    steps: Sequence[Step]
    factor: Factor  # over the free variables, in their order

    named: Callable[[Assignment, tuple[Variable, ...]], Node] | None = None
    """If the tables were left out: the final formula, for given states and bound variables."""

    def over_total(self, case: Assignment, free: tuple[Variable, ...]) -> Node:
        """One case of the sum, divided by all of them together."""
        assert self.named is not None
        each = self.named({}, free)
        inner, body = (each.variables, each.body) if isinstance(each, Over) else ((), each)
        above = self.named(case, ())
        if isinstance(above, Mul) and isinstance(body, Mul):  # a factor in every case cancels
            common = set(above.factors) & set(body.factors)
            above, body = (mul(f for f in x.factors if f not in common) for x in (above, body))
        return Frac(above, summed([*free, *inner], body))


def pruning(joint: Joint) -> list[Step]:
    """Drops what is no ancestor of the query or the evidence, leaves first."""
    if len(joint.relevant) == len(joint.network.variables):
        return []
    return [deferred("bayes_net/probability.prune", partial(_pruned, joint))]


def _pruned(joint: Joint) -> dict[str, object]:
    relevant, tables = set(joint.relevant), joint.network.tables
    dropped = [variable for variable in reversed(joint.network.order) if variable not in relevant]
    sums = [
        equation(summed([v], tables[v].term(bound=(v,))), integer(1))
        for v in (dropped if len(dropped) <= 4 else ())
    ]
    return {"dropped": dropped, "sums": sums}
