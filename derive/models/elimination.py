"""Variable elimination: plan on scopes alone, refuse what is too large, then do the sums.

Russell and Norvig (3rd ed.), §14.4.2; Koller and Friedman, §9.3.
P(B, j, m) in the burglary network:

>>> from derive.models.loading import load_model
>>> network = load_model("burglary")
>>> calls = {network.variable("J"): "true", network.variable("M"): "true"}
>>> factors = [network.factor(variable).restrict(calls) for variable in network.variables]
>>> [round(float(value), 7) for value in marginal(factors, [network.variable("B")]).values()]
[0.0005922, 0.0014919]
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from math import prod
from typing import TypeAlias

from msgspec import Struct

from derive.errors import InputError
from derive.exact.events import Variable
from derive.exact.values import integer_text
from derive.models.factors import NESTED, WHOLE_NUMBERS, Factor, product, size_of

LARGEST_FACTOR = 2_000_000  # entries, before summing out
MOST_SYMBOLIC_TERMS = 5_000  # in one value
MOST_SYMBOLIC_WORK = 500_000  # terms in a value, times entries in the largest factor

Scope: TypeAlias = tuple[Variable, ...]


class Stage(Struct, frozen=True):
    """Multiplies some factors and sums out variables. Its result is numbered after all before."""

    summed: Scope
    uses: tuple[int, ...]
    scope: Scope  # what is left
    remaining: tuple[int, ...]  # the factors still in play afterwards, this one last

    @property
    def size(self) -> int:
        """Entries in the product, before summing out."""
        return size_of(self.scope) * size_of(self.summed)


def choose_order(scopes: Iterable[Scope], hidden: Sequence[Variable]) -> list[Variable]:
    """Each time, the variable that leaves the smallest factor; among equals, the first listed."""
    by_name = {variable.name: variable for variable in hidden}
    neighbours: dict[str, dict[str, int]] = {name: {} for name in by_name}
    for scope in scopes:
        sizes = {variable.name: len(variable.states) for variable in scope}
        for name in sizes.keys() & by_name.keys():
            neighbours[name] |= sizes
    for name, around in neighbours.items():
        around.pop(name, None)
    cost = {name: prod(around.values()) for name, around in neighbours.items()}
    order = []
    while cost:
        chosen = min(cost, key=cost.__getitem__)
        order.append(by_name[chosen])
        del cost[chosen]
        for other in neighbours[chosen].keys() & cost.keys():
            around = neighbours[other]
            around |= neighbours[chosen]
            del around[other], around[chosen]
            cost[other] = prod(around.values())
    return order


def plan(scopes: Sequence[Scope], order: Iterable[Variable]) -> list[Stage]:
    """A stage for each variable of the order, and a last one that multiplies what remains."""
    live = {number: {v.name: v for v in scope} for number, scope in enumerate(scopes)}
    stages = []
    for number, variable in enumerate([*order, None], start=len(scopes)):
        uses = tuple(n for n, names in live.items() if not variable or variable.name in names)
        left = {name: v for n in uses for name, v in live.pop(n).items()}
        if variable:
            left.pop(variable.name, None)
        live[number] = left
        summed = (variable,) if variable else ()
        stages.append(Stage(summed, uses, tuple(left.values()), tuple(live)))
    return stages


def run(factors: Sequence[Factor], stages: Sequence[Stage]) -> list[Factor]:
    """The given factors, followed by each stage's result."""
    _refuse_if_too_large(factors, stages)
    results = list(factors)
    for stage in stages:
        results.append(product(results[n] for n in stage.uses).sum_out(stage.summed))
    return results


def marginal(factors: Sequence[Factor], keep: Collection[Variable] = ()) -> Factor:
    """The product of the factors, with every variable but these summed out."""
    scopes = [factor.scope for factor in factors]
    hidden = list({v: None for scope in scopes for v in scope if v not in keep})
    return run(factors, plan(scopes, choose_order(scopes, hidden)))[-1].arranged(tuple(keep))


def symbolic_terms(factors: Sequence[Factor], stages: Sequence[Stage]) -> int:
    """A bound on the number of terms in one entry of the result."""
    arithmetic = factors[0].arithmetic
    if arithmetic is WHOLE_NUMBERS:
        return 1
    if arithmetic is NESTED:
        terms = [int(not all(c.is_Rational for c in factor.cells)) for factor in factors]
        for stage in stages:
            terms.append(size_of(stage.summed) * sum(terms[n] for n in stage.uses))
        return max(1, terms[-1])
    degrees: Counter[int] = Counter()
    for factor in factors:
        highest: Counter[int] = Counter()
        for cell in filter(None, factor.cells):
            for polynomial in (cell.numer, cell.denom) if hasattr(cell, "numer") else (cell,):
                highest |= Counter(dict(enumerate(polynomial.degrees())))
        degrees += highest
    return prod(degree + 1 for degree in degrees.values())


def _refuse_if_too_large(factors: Sequence[Factor], stages: Sequence[Stage]) -> None:
    largest = max(stage.size for stage in stages)
    if largest > LARGEST_FACTOR:
        raise InputError(
            f"this needs a factor with {_count(largest)} entries, and the limit is "
            f"{LARGEST_FACTOR:,}. Ask about fewer variables, or try another method or order."
        )
    terms = symbolic_terms(factors, stages) * size_of(stages[-1].scope)
    if factors[0].arithmetic is not WHOLE_NUMBERS and (
        terms > MOST_SYMBOLIC_TERMS or terms * largest > MOST_SYMBOLIC_WORK
    ):
        raise InputError(
            f"the symbolic result could have {_count(terms)} terms, from a factor with "
            f"{_count(largest)} entries. The limit is {MOST_SYMBOLIC_TERMS:,} terms, and "
            f"{MOST_SYMBOLIC_WORK:,} for the two multiplied. Give more of the entries as numbers."
        )


def _count(number: int) -> str:
    return f"{number:,}" if number < 10**30 else f"over 10^{len(integer_text(number)) - 1}"
