"""A network in which some variables are chosen, and some tables say what outcomes are worth."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

import sympy
from msgspec import Struct

from derive.errors import InputError
from derive.exact.chance import Chance
from derive.exact.events import (
    Assignment,
    Variable,
    events_for,
)
from derive.exact.expressions import Named, Node, Value
from derive.exact.values import ONE, Exact, typed_text
from derive.models.model import Model
from derive.models.networks.network import Network, redrawn_section
from derive.models.redrawing import Given, is_kept
from derive.models.tables import ProbabilityTable, keyed_body, keyed_rows
from derive.reading.places import Data


class Utility(Struct, frozen=True, eq=False):
    name: str
    parents: tuple[Variable, ...]
    values: Mapping[tuple[str, ...], Exact]  # in the order of `assignments(parents)`
    decimal: bool
    otherwise: frozenset[tuple[str, ...]] = frozenset()  # rows that the file gave as one

    @property
    def node(self) -> Variable:
        """What stands for it in a graph."""
        return Variable(self.name, ())

    def term(self, known: Assignment | None = None, bound: tuple[Variable, ...] = ()) -> Named:
        return Named(self.name, (), events_for(self.parents, known, bound))

    def entry(self, at: Assignment) -> Value:
        return Value(self.values[tuple(at[parent] for parent in self.parents)], self.decimal)

    def body(self) -> list[list[Node]]:
        rows = {key: [Value(value, self.decimal)] for key, value in self.values.items()}
        return keyed_body(self.parents, rows, self.otherwise)

    def redrawn(self, chance: Chance) -> Data:
        """Values of about the same size, in the same order. Zeros and symbols stay."""
        old = sorted({value for value in self.values.values() if value.is_Rational} | {0 * ONE})
        unit = sympy.gcd(old) / 2 if len(old) > 1 else ONE
        new = {value: value for value in old}
        given = Given((self.name,), tuple(self.values.values()), ("utilities",))
        for index, value in enumerate([] if is_kept(chance, given) else old):
            near = old[max(0, index - 1) : index + 2]
            gap = min((abs(value - other) for other in near if other != value), default=0)
            room = int(min(gap / 2 - unit / 2, abs(value) / 3) / unit) if value else 0
            new[value] = value + unit * chance.integer(-room, room)
        rows = {key: typed_text(new.get(x, x), self.decimal) for key, x in self.values.items()}
        return keyed_rows(rows, self.otherwise)


class DecisionNetwork(Model):
    kind = "decision-network"
    views = ("legend", "graph", "tables", "utilities")
    default_views = views

    def __init__(
        self,
        tables: Sequence[ProbabilityTable],
        decisions: Mapping[Variable, tuple[Variable, ...]],
        utilities: Sequence[Utility],
        source: dict[str, Data],
    ) -> None:
        """`decisions` are in the order in which they are made, each with what it observes."""
        self.decisions, self.utilities, self.source = decisions, tuple(utilities), source
        # With a 1 for every action, a product of tables is the chance of an outcome if so chosen.
        choices = [ProbabilityTable(d, (), {(): (ONE,) * len(d.states)}) for d in decisions]
        self.network = Network([*tables, *choices])
        self.variables = self.network.variables
        self.tables = {t.variable: t for t in self.network.ordered_tables if t not in choices}
        self.decimal = self.network.decimal and all(utility.decimal for utility in utilities)

    @cached_property
    def parents(self) -> dict[Variable, tuple[Variable, ...]]:
        """Every arrow of the picture."""
        utilities = {utility.node: utility.parents for utility in self.utilities}
        return {**self.network.parents, **self.decisions, **utilities}

    @property
    def shapes(self) -> dict[Variable, str]:
        diamonds = {utility.node: "diamond" for utility in self.utilities}
        return dict.fromkeys(self.decisions, "box") | diamonds

    def decisions_behind(self, variables: Iterable[Variable]) -> list[Variable]:
        """The decisions that can change the chances of these variables."""
        ancestors = self.network.relevant(v for v in variables if v in self.tables)
        return [decision for decision in self.decisions if decision in ancestors]

    def require_decided(self, variables: Iterable[Variable], decided: Collection[Variable]) -> None:
        for variable in variables:
            for decision in self.decisions_behind([variable]):
                if decision not in decided:
                    raise InputError(
                        f"{variable.name} depends on the decision {decision.name}. Give that too, "
                        f"as in {decision.name}={decision.states[0]}."
                    )

    def probability(self, known: Assignment) -> Exact:
        """The chance of the chance variables' states, if the decisions are made so."""
        self.require_decided(known, known)
        return self.network.probability(known)

    def granted(self, given: Sequence[Variable], others: Sequence[Variable]) -> list[Variable]:
        return [variable for variable in given if variable in self.decisions]

    def probabilities(self) -> Iterable[Exact]:
        return (entry for table in self.tables.values() for entry in table.entries())

    def amounts(self) -> Iterable[Exact]:
        return (value for utility in self.utilities for value in utility.values.values())

    def tables_for(self, variables: Iterable[Variable]) -> Sequence[ProbabilityTable]:
        """The actions are equally likely, which changes no chance that is given the actions."""
        even = {d: (ONE / len(d.states),) * len(d.states) for d in self.decisions}
        return [
            *self.tables.values(),
            *(ProbabilityTable(d, (), {(): row}) for d, row in even.items()),
        ]

    def redrawn(self, chance: Chance) -> dict[str, Data]:
        variables: dict[str, Data] = {
            variable.name: redrawn_section(self.tables[variable], chance)
            for variable in self.variables
            if variable in self.tables
        }
        utilities: dict[str, Data] = {
            utility.name: {
                "parents": [parent.name for parent in utility.parents],
                "values": utility.redrawn(chance),
            }
            for utility in self.utilities
        }
        return self.source | {"variables": variables, "utilities": utilities}
