"""Chances and mean times to reach a state, from the first-step equations.

Norris, Markov Chains, examples 1.3.3 and 1.3.4. In a fair game:

>>> N = sympy.Symbol("N")
>>> fair = RandomWalk(ONE / 2, ONE / 2, N, (ZERO, ZERO))
>>> chance_between(fair, Barrier(ZERO, "rival"), Barrier(N, "target")).formula
k/N
>>> time_between(fair, Barrier(ZERO, "target"), Barrier(N, "target")).formula
k*(N - k)
"""

from functools import lru_cache
from typing import Literal, NamedTuple

import sympy
from msgspec import Struct

from derive.exact.counting import put_in
from derive.exact.values import ONE, ZERO, Exact
from derive.families.birth_death.convergence import SymbolCondition, converges, unless_one
from derive.families.birth_death.simplifying import simplified
from derive.families.birth_death.terms import HypergeometricTerm, product_of
from derive.families.birth_death.verifying import points_for, require_equal, tested_states
from derive.families.birth_death.walk import K, RandomWalk
from derive.records import replace


class Barrier(NamedTuple):
    """What bounds the walk below or above. It comes back from an `open` end, which may be oo."""

    state: Exact
    role: Literal["target", "rival", "open"]


class RuinSolution(Struct, frozen=True):
    formula: Exact
    gaps: HypergeometricTerm | None = None  # γ_k; none if the answer needs no equations
    condition: SymbolCondition | None = None

    def at(self, state: Exact) -> Exact:
        value = put_in(self.formula, {K: state})
        return simplified(value) if value.is_number or value.is_rational_function() else value


@lru_cache(maxsize=256)
def chance_between(walk: RandomWalk, low: Barrier, high: Barrier) -> RuinSolution:
    """The chance of a target before a rival, from the states between the two sides."""
    roles, is_endless = {low.role, high.role}, high.state is sympy.oo
    points_for(walk, None)
    if "target" not in roles or not ("rival" in roles or is_endless):
        return RuinSolution(ONE * int("target" in roles))
    gaps, condition = _gaps(walk, low)
    if is_endless:
        escapes = converges(walk.down / walk.up, walk)
        if escapes is False:
            return RuinSolution(ONE, gaps)
        condition = None if escapes is True else escapes
    upward = simplified(gaps.total(low.state, K - 1) / gaps.total(low.state, high.state - 1))
    formula = upward if high.role == "target" else 1 - upward
    formula = formula if formula.has(sympy.Sum) else simplified(formula)
    return _verified(RuinSolution(formula, gaps, condition), walk, low, high)


@lru_cache(maxsize=256)
def time_between(walk: RandomWalk, low: Barrier, high: Barrier) -> RuinSolution:
    """The mean time to a target, from the states between the two sides."""
    points_for(walk, None)
    if "rival" in (low.role, high.role) or "target" not in (low.role, high.role):
        return RuinSolution(sympy.oo)
    gaps, condition = _gaps(walk, low)
    if high.state is sympy.oo:
        returns = converges(walk.up.subs(K, K - 1) / walk.down, walk)
        if returns is False:
            return RuinSolution(sympy.oo, gaps)
        condition = None if returns is True else returns
    formula = _time(walk, gaps, low, high)
    formula = simplified(formula) if formula.is_rational_function() else formula
    return _verified(RuinSolution(formula, gaps, condition), walk, low, high, cost=ONE)


def _time(walk: RandomWalk, gaps: HypergeometricTerm, low: Barrier, high: Barrier) -> Exact:
    """t_(k+1) − t_k is γ_k × (a constant − the sum of the delays up to k)."""
    delays, first, top = gaps.times(walk.up).reciprocal(), low.state + 1, high.state
    if low.role == "open":
        constant = -1 / walk.moves(ZERO)[0]
    elif top is sympy.oo:
        constant = delays.total(first, top, "l")
    elif high.role == "open":
        constant = 1 / (walk.moves(top)[1] * gaps.at(top - 1)) + delays.total(first, top - 1, "l")
    else:
        constant = None
    if whole := delays.antidifference:  # the sum falls into a multiple of the gaps and a rest
        constant = None if constant is None else simplified(constant + whole.at(first))
        bends = simplified(gaps.rational * whole.base * whole.rational.subs(K, K + 1))
        rest = HypergeometricTerm(-bends).total(low.state, K - 1)
    elif constant is None:
        rest = -_weighted(gaps, delays.total(first, K, "l")).total(low.state, K - 1)
    elif low.role == "open":
        return _weighted(gaps, delays.total(first, K, "l") - constant).total(K, top - 1)
    else:
        return _weighted(gaps, constant - delays.total(first, K, "l")).total(low.state, K - 1)
    if constant is None:
        constant = -put_in(rest, {K: top}) / gaps.total(low.state, top - 1)
    if low.role == "open":
        return simplified(rest - put_in(rest, {K: top})) - simplified(
            constant * gaps.total(K, top - 1)
        )
    return rest + simplified(constant * gaps.total(low.state, K - 1))


def _weighted(gaps: HypergeometricTerm, factor: Exact) -> HypergeometricTerm:
    return replace(gaps, core=gaps.core * factor)


def _gaps(walk: RandomWalk, low: Barrier) -> tuple[HypergeometricTerm, SymbolCondition | None]:
    """γ_k, and what keeps its sum from dividing by zero."""
    gaps = product_of(walk.down / walk.up, int(low.state) + 1, walk.last)
    return gaps, unless_one(gaps.base) if gaps.antidifference else None


def _verified(
    found: RuinSolution, walk: RandomWalk, low: Barrier, high: Barrier, cost: Exact = ZERO
) -> RuinSolution:
    least = high.state if high.state.is_Integer and walk.last.is_number else ONE
    for point in points_for(walk, found.condition, least):
        there, top = walk.at(point), put_in(high.state, point)
        if high.state.is_Integer and top > there.last:  # the size N was tried at a small value
            top = there.last if found.formula.has(*walk.last.free_symbols) else top
            there = replace(there, last=sympy.oo)
        formula = put_in(found.formula, point)
        values = {state: put_in(formula, {K: state}) for state in tested_states(low.state, top)}
        fixed = {low.state: low.role, top: high.role}
        pairs = []
        for state, value in values.items():
            if fixed.get(state, "open") != "open":
                pairs.append((value, (1 - cost) * int(fixed[state] == "target")))
                continue
            moves = zip((state + 1, state - 1), there.moves(state), strict=True)
            reached = {to: p for to, p in (*moves, (state, there.stay(state))) if p != 0}
            if reached.keys() <= values.keys():
                pairs.append((value, cost + sum(p * values[to] for to, p in reached.items())))
        require_equal(pairs)
    return found
