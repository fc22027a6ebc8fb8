"""A chain's members, and their values for every combination of the states that it leaves free."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, TypeAlias

import numpy
import sympy
from msgspec import Struct

from derive.checker.limits import MOST_CASES
from derive.checker.meaning.cases import picked
from derive.checker.meaning.definitions import Case, Definition, open_variables
from derive.checker.meaning.evaluation import Evaluator
from derive.checker.nodes import events_of, free_variables
from derive.errors import InputError
from derive.exact.events import Event, Variable, assignments
from derive.exact.expressions import Named, Node, Prob
from derive.exact.values import ONE, Exact, exact_sum, is_zero
from derive.models.factors import size_of
from derive.records import replace

Cell: TypeAlias = tuple[int, tuple[int, ...]]  # a case by its number, and a place in a vector
Sheet: TypeAlias = dict[Cell, Exact]


class MisfitError(InputError):
    """The sides were read, but their values cannot be paired."""


class Member(Struct, frozen=True):
    """One side of a step. If `scaled`, a normalizing constant stands in it."""

    node: Node
    scaled: bool = False
    alpha: Exact | None = None  # its value, where the states alone do not settle it


class StepFrame:
    def __init__(self, nodes: Sequence[Node], definitions: Sequence[Definition]) -> None:
        self.query = next((node for node in nodes[:2] if isinstance(node, Prob)), None)
        if self.query is not nodes[0] and not isinstance(nodes[0], Named):
            self.query = None
        found = [open_variables(node, definitions) for node in nodes]
        self.variables = tuple(dict.fromkeys(v for variables in found for v in variables))
        self.targets = free_variables(Prob(self.query.events)) if self.query else ()
        self._own = next(filter(None, found), ())
        self.count = size_of(self.variables)
        self.cases: list[Case] = list(
            assignments(self.variables) if self.is_whole else self._sample()
        )

    @property
    def is_whole(self) -> bool:
        return self.count <= MOST_CASES

    @property
    def fixed(self) -> list[Event]:
        """The query's targets that have a state."""
        return [e for e in events_of(self.query.events) if e.state] if self.query else []

    def _sample(self) -> list[Case]:
        random = Random(0)
        return [
            {v: random.choice(v.states) for v in self.variables} for _ in range(MOST_CASES // 4)
        ]

    def narrow_to_true(self, unless: bool) -> None:
        """Narrows the cases to those in which each Boolean variable is true."""
        booleans = [variable for variable in self.variables if variable.is_boolean]
        kept = [c for c in self.cases if all(c[v] == v.true_state for v in booleans)]
        self.cases = self.cases if unless else kept or self.cases

    def spread(self, value: Any, number: int) -> dict[Cell, Any]:
        """The cells of one case: a vector's entry for its states, or else every entry."""
        if isinstance(value, numpy.ndarray):
            rest = tuple(variable for variable in self._own if variable not in self.targets)
            for axes in (self.targets, (*rest, *self.targets), self.variables):
                if axes and size_of(axes) == value.size:
                    return {(number, ()): picked(value, axes, self.cases[number])}
            value = picked(value, (), {})
        if isinstance(value, numpy.ndarray):
            return {(number, place): cell for place, cell in numpy.ndenumerate(value)}
        return {(number, ()): value}

    def sheet(self, member: Member, evaluator: Evaluator) -> Sheet:
        if member.scaled:
            evaluator = replace(evaluator, alpha=ONE if member.alpha is None else member.alpha)
        sheet: Sheet = {}
        for number, case in enumerate(self.cases):
            sheet |= self.spread(evaluator.value(member.node, case), number)
        if not member.scaled or member.alpha is not None:
            return sheet
        totals = self.totals(sheet)
        return {
            cell: sympy.nan if is_zero(totals[cell]) else value / totals[cell]
            for cell, value in sheet.items()
        }

    def groups(self, sheet: Mapping[Cell, object]) -> list[list[Cell]]:
        """The cells that share one constant of proportionality: those with the same evidence."""
        others = [v for v in self.variables if v not in self.targets] if self.targets else []
        groups: dict[tuple[str, ...], list[Cell]] = {}
        for cell in sheet:
            groups.setdefault(tuple(self.cases[cell[0]][v] for v in others), []).append(cell)
        return list(groups.values())

    def totals(self, sheet: Sheet) -> Sheet:
        return {
            cell: total
            for group in self.groups(sheet)
            for total in [exact_sum(sheet[cell] for cell in group)]
            for cell in group
        }

    def states_of(self, cell: Cell, among: Sequence[Variable]) -> list[Event]:
        return [Event(v, state) for v, state in self.cases[cell[0]].items() if v in among]


def aligned(left: Sheet, right: Sheet) -> Sheet:
    """The left side's value for each cell of the right."""
    if left.keys() == right.keys():
        return left
    sizes = [sum(cell[0] == 0 for cell in side) for side in (left, right)]
    is_constant = len({*left.values(), *right.values()}) == 1  # as in β = 1 = ⟨1, 1⟩
    if sizes[0] == 1 and (is_constant or all(value == 0 for value in left.values())):
        return {cell: left[cell[0], ()] for cell in right}
    raise MisfitError(
        f"one side has {sizes[0]} value{'s' * (sizes[0] > 1)} and the other {sizes[1]}. A vector "
        "lists a value for each state of a variable in capitals, in the declared order."
    )
