"""A student's answer to an earlier part, in the shape of the right one."""

from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from typing import Any

import sympy
from msgspec import Struct

from derive.answers.answer_values import Answer, within
from derive.answers.typed.amounts import Amount
from derive.assignments.key import KeyPart
from derive.exact.expressions import Mul, Node, Prob
from derive.exact.values import ONE, Exact, equal, exact_sum
from derive.solvers.derivation import Derivation
from derive.solvers.working import (
    Asked,
    WorkedLine,
    asked_values,
    identity,
    results_of,
)

OF_VALUES = ("number", "numbers", "table", "diagram", "tables", "distributions", "samples")
OF_GRAPHS = ("graph", "product", "undirected-graph")
CARRIED_KINDS = (*OF_VALUES, *OF_GRAPHS, "scopes")


class WorkedPart(Struct, frozen=True, eq=False, dict=True):
    """A part with its solution."""

    part: KeyPart
    derivation: Derivation

    @cached_property
    def results(self) -> list[WorkedLine]:
        return results_of(self.derivation)

    @cached_property
    def asked(self) -> list[Asked]:
        return asked_values(self.derivation, self.results)


class AnsweredPart(Struct, frozen=True, eq=False):
    """An earlier part as the student answered it."""

    worked: WorkedPart
    answer: Answer  # the right one, if theirs could not be read
    is_wrong: bool
    is_read: bool = True

    @property
    def label(self) -> str:
        return self.worked.part.label

    @property
    def right(self) -> Answer:
        return self.worked.derivation.answer


def own_answer(part: KeyPart, entry: Any, right: Any) -> Answer:
    """The parsed entry. A value that is left out, or is right, becomes the exact right one."""
    match part.kind:
        case "graph":
            return {child: [p for p in right if (p, child) in entry] for child in right}
        case "undirected-graph":
            return {a: [b for b in right if (a, b) in entry or (b, a) in entry] for a in right}
        case "product":
            factors = {child: given for heads, given in entry for child in heads}
            is_one_each = len(entry) == len(factors) == len(right)
            return (
                {c: [p for p in right if p in factors[c]] for c in right} if is_one_each else None
            )
        case "scopes":
            spelt = {frozenset(scope): scope for scope in right}
            return [spelt.get(scope) or sorted(scope) for scope in entry]
        case "samples":
            given = map(entry.get, range(1, len(right) + 1))
            entry = [each and {"states": each.states, "weight": each.amount} for each in given]
        case "distributions":
            entry = [max(entry, key=lambda row: _mass_on(row, shares)) for shares in right]
    return _merged(entry, right, part.exact_tolerance)


def _mass_on(row: Mapping[str, Amount], shares: Mapping[str, Exact]) -> int:
    return sum(bool(amount.value) and shares[state] != 0 for state, amount in row.items())


def _merged(given: Any, right: Any, tolerance: Exact) -> Answer:
    if isinstance(given, Amount):
        is_wrong = None not in (given.value, right) and not within(given.value, right, tolerance)
        return given.value if is_wrong else right
    if isinstance(given, str):
        return given
    if given is None or right is None:
        return right
    if isinstance(right, Sequence):
        return [_merged(*pair, tolerance) for pair in zip(given, right, strict=True)]
    cells = given if isinstance(given, Mapping) else given.values  # a row of a table
    merged = {key: _merged(cells.get(key), item, tolerance) for key, item in right.items()}
    missing = [key for key, item in right.items() if key not in cells and item != 0]
    if len(missing) == 1 and sums_to_one(right):
        merged[missing[0]] = ONE - exact_sum(v for k, v in merged.items() if k != missing[0])
    return merged


def sums_to_one(row: Mapping[str, Any]) -> bool:
    values = row.values()
    return all(isinstance(v, sympy.Basic) for v in values) and equal(exact_sum(values), ONE)


def value_at(answer: Any, path: Sequence[str | int]) -> Any:
    for key in path:
        answer = answer[key]
    return answer


def entries_multiplied(line: WorkedLine | None) -> Hashable:
    """What tells the same weight in two parts that number their samples differently."""
    formula: Node | None = line.sides[0] if line else None
    factors = formula.factors if isinstance(formula, Mul) else (formula,)
    terms = [factor for factor in factors if isinstance(factor, Prob)]
    return frozenset(map(identity, terms)) if len(terms) == len(factors) else None
