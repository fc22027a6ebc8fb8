"""Variable elimination: plan on scopes alone, refuse what is too large, then do the sums."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from math import prod
from typing import TypeAlias

from derive.errors import InputError
from derive.exact.events import Variable
from derive.exact.values import integer_text
from derive.models.factors import NESTED, WHOLE_NUMBERS, Factor, product, size_of

LARGEST_FACTOR = 2_000_000  # entries, before summing out
MOST_SYMBOLIC_TERMS = 5_000  # in one value
MOST_SYMBOLIC_WORK = 500_000  # terms in a value, times entries in the largest factor

Scope: TypeAlias = tuple[Variable, ...]


@dataclass(frozen=True)
class Stage:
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
    neighbours: dict[Variable, set[Variable]] = {variable: set() for variable in hidden}
    for scope in scopes:
        for variable in scope:
            if variable in neighbours:
                neighbours[variable].update(v for v in scope if v != variable)
    cost = {variable: size_of(around) for variable, around in neighbours.items()}
    order = []
    while cost:
        chosen = min(cost, key=cost.__getitem__)
        order.append(chosen)
        del cost[chosen]
        for other in neighbours[chosen]:
            if other in cost:
                neighbours[other] = (neighbours[other] | neighbours[chosen]) - {other, chosen}
                cost[other] = size_of(neighbours[other])
    return order


def plan(scopes: Sequence[Scope], order: Iterable[Variable]) -> list[Stage]:
    """A stage for each variable of the order, and a last one that multiplies what remains."""
    live = {number: dict.fromkeys(scope) for number, scope in enumerate(scopes)}
    stages = []
    for number, variable in enumerate([*order, None], start=len(scopes)):
        uses = tuple(n for n, scope in live.items() if variable is None or variable in scope)
        left = {v: None for n in uses for v in live.pop(n) if v != variable}
        live[number] = left
        stages.append(Stage((variable,) if variable else (), uses, tuple(left), tuple(live)))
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
        terms = [int(not all(c.is_Rational for c in factor.cells.flat)) for factor in factors]
        for stage in stages:
            terms.append(size_of(stage.summed) * sum(terms[n] for n in stage.uses))
        return max(1, terms[-1])
    degrees: Counter[int] = Counter()
    for factor in factors:
        highest: Counter[int] = Counter()
        for cell in filter(None, factor.cells.flat):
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
