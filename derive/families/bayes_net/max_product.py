"""The largest entries of a product of factors, with every tie, by max-product elimination.

Koller and Friedman, §13.2.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from heapq import merge, nsmallest
from itertools import islice

from msgspec import Struct

from derive.answers.answer_values import MOST_TIES_LISTED
from derive.exact.events import Variable
from derive.exact.values import equal
from derive.models.elimination import Stage, choose_order, plan, run
from derive.models.factors import WHOLE_NUMBERS, Cell, Factor
from derive.records import replace


@dataclass(slots=True)
class _Best:
    """A largest value, how many assignments reach it, and the first of them by number.

    Adding two keeps the better, so the ordinary elimination maximizes where it would sum.
    """

    value: Cell
    count: int = 1
    numbers: Sequence[int] = (0,)  # an assignment's number is its place in `assignments`

    def __mul__(self, other: "_Best") -> "_Best":
        sums = (ours + theirs for ours in self.numbers for theirs in other.numbers)
        value = self.value * other.value
        # An impossible case never wins, so its ties are not kept.
        return _Best(
            value, self.count * other.count, nsmallest(MOST_TIES_LISTED, sums) if value else ()
        )

    def __add__(self, other: "_Best") -> "_Best":
        whole = isinstance(self.value, int)
        if self.value == other.value or (not whole and equal(self.value, other.value)):
            numbers = list(islice(merge(self.numbers, other.numbers), MOST_TIES_LISTED))
            return _Best(self.value, self.count + other.count, numbers)
        return self if self.value > other.value else other


class Maximum(Struct, frozen=True):
    cases: list[dict[Variable, str]]  # the first ties, in the order of `assignments`
    ties: int
    stages: Sequence[Stage]


def maximize(factors: Sequence[Factor], variables: Sequence[Variable]) -> Maximum:
    """The factors hold numbers, and are over these variables, each of which is in some factor."""
    lifted = [_lifted(factor) for factor in factors]
    units, unit = {}, 1
    for variable in reversed(variables):
        units[variable], unit = unit, unit * len(variable.states)
        ranks = [_Best(1, 1, (rank * units[variable],)) for rank in range(len(variable.states))]
        lifted.append(Factor((variable,), ranks, 1, WHOLE_NUMBERS))
    scopes = [factor.scope for factor in lifted]
    stages = plan(scopes, choose_order(scopes, variables))
    best: _Best = run(lifted, stages)[-1].cells[0]
    cases = [
        {v: v.states[number // units[v] % len(v.states)] for v in variables}
        for number in best.numbers
    ]
    return Maximum(cases, best.count, stages[:-1])


def _lifted(factor: Factor) -> Factor:
    values = factor.cells if factor.arithmetic is WHOLE_NUMBERS else factor.values()
    return replace(factor, cells=[*map(_Best, values)], arithmetic=WHOLE_NUMBERS)
