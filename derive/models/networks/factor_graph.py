"""Factor graphs: a distribution in proportion to a product of tables of weights."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import ClassVar

import sympy
from msgspec import Struct

from derive.errors import InputError
from derive.exact.chance import Chance
from derive.exact.events import Assignment, Variable, assignments, events_for
from derive.exact.expressions import Named, Node, Value, mul
from derive.exact.values import Exact, is_zero, tidy, typed_text
from derive.models.elimination import marginal
from derive.models.factors import Factor, arithmetic_for
from derive.models.model import Model
from derive.models.naming import bare
from derive.models.networks.undirected import UndirectedGraph
from derive.models.redrawing import Given, is_kept
from derive.reading.places import Data
from derive.reading.state_lists import join_states


class Potential(Struct, frozen=True, eq=False):
    """One of a factor graph's own factors."""

    name: str
    scope: tuple[Variable, ...]
    weights: Mapping[tuple[str, ...], Exact]  # in the order of `assignments(scope)`
    decimal: bool = True
    blank: bool = False  # the file left its weights out

    @property
    def label(self) -> Named:
        return Named(self.name)

    def term(self, known: Assignment | None = None, bound: tuple[Variable, ...] = ()) -> Named:
        return Named(self.name, (), events_for(self.scope, known, bound))

    def entry(self, at: Assignment) -> Value:
        return Value(self.weights[tuple(at[variable] for variable in self.scope)], self.decimal)

    def named_symbols(self) -> list[tuple[Exact, Node]]:
        named = ((self.entry(at).exact, self.term(at)) for at in assignments(self.scope))
        return [(weight, name) for weight, name in named if weight.is_Symbol]

    def body(self) -> list[list[Node]]:
        return [[*events_for(at, at), self.entry(at)] for at in assignments(self.scope)]


class FactorGraph(Model):
    kind = "factor-graph"
    views = ("legend", "graph", "undirected", "tables", "joint")
    default_views: ClassVar[tuple[str, ...]] = ("legend", "joint", "graph", "tables")

    def __init__(
        self,
        variables: Iterable[Variable],
        potentials: Sequence[Potential],
        source: dict[str, Data],
    ) -> None:
        self.variables = tuple(variables)
        self.potentials = tuple(potentials)
        self.scopes = {potential.label: potential.scope for potential in potentials}
        self.source = source
        self.decimal = all(potential.decimal for potential in potentials)
        if source.get("edges") and not source.get("factors"):
            self.default_views = ("legend", "undirected")  # type: ignore[misc]

    @cached_property
    def undirected(self) -> UndirectedGraph:
        return UndirectedGraph.joining(self.variables, self.scopes.values())

    @cached_property
    def factors(self) -> list[Factor]:
        arithmetic = arithmetic_for(self.positives())
        return [arithmetic.factor(p.scope, list(p.weights.values())) for p in self.potentials]

    @cached_property
    def partition(self) -> Exact:
        """The total weight of all assignments."""
        total = self._weight({})
        if is_zero(total):
            raise InputError(
                "the factors give every assignment the weight 0, so the partition function is "
                "zero and they define no distribution."
            )
        return total

    def probability(self, known: Assignment) -> Exact:
        return tidy(self._weight(known) / self.partition)

    def _weight(self, known: Assignment) -> Exact:
        return marginal([factor.restrict(known) for factor in self.factors]).value({})

    def probabilities(self) -> Iterable[Exact]:
        return ()

    def positives(self) -> Iterable[Exact]:
        return (weight for potential in self.potentials for weight in potential.weights.values())

    def find_potential(self, name: str) -> Potential | None:
        return next((p for p in self.potentials if bare(p.name) == bare(name)), None)

    def product(self) -> Node:
        return mul(potential.term() for potential in self.potentials)

    def spare_name(self, *choices: str) -> str:
        """The first of these that no factor or variable is named after."""
        names = [p.name for p in self.potentials] + [v.name for v in self.variables]
        taken = {bare(name).rstrip("0123456789") for name in names}
        return next((choice for choice in choices if choice not in taken), choices[-1])

    def redrawn(self, chance: Chance) -> dict[str, Data]:
        factors: list[Data] = [
            {
                "name": potential.name,
                "over": [variable.name for variable in potential.scope],
                "values": _redrawn_weights(potential, chance),
            }
            for potential in self.potentials
        ]
        variables: dict[str, Data] = {
            v.name: {"name": v.label, "states": list(v.states)} for v in self.variables
        }
        if self.source.get("edges"):
            return {"kind": self.kind, "variables": variables, "factors": factors}
        return self.source | {"factors": factors}


def _redrawn_weights(potential: Potential, chance: Chance) -> Data:
    """Equal weights stay equal, so a factor that rewards agreement still does."""
    new = {weight: weight for weight in potential.weights.values()}
    if not is_kept(chance, Given((potential.name,), tuple(new), ("tables",))):
        new = {weight: _redrawn(weight, chance) for weight in new}
    return {
        join_states(key): typed_text(new[weight], potential.decimal)
        for key, weight in potential.weights.items()
    }


def _redrawn(weight: Exact, chance: Chance) -> Exact:
    """A weight of about the same size, with one significant digit."""
    if not weight.is_Rational or weight in (0, 1):
        return weight
    unit = sympy.Integer(10) ** sympy.floor(sympy.log(weight, 10))
    digit = int(weight / unit)
    return unit * chance.integer(max(1 + (unit == 1), digit - 3), min(9, digit + 3))
