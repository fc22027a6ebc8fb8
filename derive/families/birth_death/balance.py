"""The stationary distribution, by detailed balance. Norris, Markov Chains, §1.9.

In Ehrenfest's urn it is binomial:

>>> N = sympy.Symbol("N")
>>> equilibrium(RandomWalk((N - K) / N, K / N, N)).share(K)
binomial(N, k)/2**N
"""

from collections.abc import Mapping
from functools import lru_cache

import sympy
from msgspec import Struct

from derive.errors import InputError
from derive.exact.counting import put_in
from derive.exact.values import ONE, ZERO, Exact, equal
from derive.families.birth_death.convergence import SymbolCondition, converges, far_out, unless_one
from derive.families.birth_death.simplifying import simplified
from derive.families.birth_death.terms import HypergeometricTerm, product_of
from derive.families.birth_death.verifying import points_for, require_equal, tested_states
from derive.families.birth_death.walk import K, RandomWalk


class Equilibrium(Struct, frozen=True):
    """Each state has the weight π_k/π_0. The weights of a few states may miss the general term."""

    walk: RandomWalk
    ratio: Exact  # of the weight of k to that of k − 1
    since: int  # the first state that the ratio leads away from
    term: HypergeometricTerm
    exceptions: Mapping[Exact, Exact]
    exists: bool
    condition: SymbolCondition | None  # for existing or, on a finite walk, for the formula to hold

    @property
    def first(self) -> Exact:
        """The first state that has the general term."""
        return ONE * next(state for state in range(self.since + 1) if state not in self.exceptions)

    @property
    def last(self) -> Exact:
        return self.walk.last - int(self.walk.last in self.exceptions)

    def weight(self, state: Exact) -> Exact:
        return self.exceptions[state] if state in self.exceptions else self.term.at(state)

    @property
    def is_geometric(self) -> bool:
        return not self.exceptions and self.term.rational == self.term.core == 1 != self.term.base

    def total(self, factor: Exact = ONE) -> Exact:
        """The sum of the weights, each times a formula in its state."""
        if self.is_geometric and factor == 1:  # kept in the form that books give it
            rest = ZERO if self.walk.is_endless else self.term.at(self.last + 1)
            return (1 - rest) / simplified(1 - self.term.base)
        term, last = self.term.times(factor), self.walk.last
        corrections = (
            factor.subs(K, state) * weight - (term.at(state) if state == last else 0)
            for state, weight in self.exceptions.items()
        )
        return simplified(term.total(self.first, last) + sum(corrections))

    def share(self, state: Exact) -> Exact:
        share = self.weight(state) / self.total()
        return (
            share if self.is_geometric and not share.is_rational_function() else simplified(share)
        )


@lru_cache(maxsize=256)
def equilibrium(walk: RandomWalk) -> Equilibrium:
    for end in filter(walk.absorbs, (ZERO, walk.last)):
        raise InputError(
            f"state {end} is absorbing, so the states do not all communicate. "
            f"Ask where the chain ends up, as in reach({end} | k)."
        )
    points_for(walk, None)
    (up, up_since), (down, down_since) = far_out(walk.up), far_out(walk.down)
    if not walk.is_endless:
        up, up_since, down, down_since = walk.up, 0, walk.down, 0
    ratio = simplified(up.subs(K, K - 1) / down)
    since = max(up_since, down_since - 1, int(not equal(walk.moves(ZERO)[0], up.subs(K, 0))))
    weights = [ONE]
    for state in (ONE * state for state in range(since)):
        weights.append(simplified(weights[-1] * walk.moves(state)[0] / walk.moves(state + 1)[1]))
    term = product_of(ratio, since + 1, walk.last).times(weights.pop())
    while weights and term.core == 1 and equal(weights[-1], term.at(ONE * len(weights) - 1)):
        weights.pop()
    exceptions = {ONE * state: weight for state, weight in enumerate(weights)}
    if walk.is_endless:
        verdict = converges(ratio, walk)
        condition = None if isinstance(verdict, bool) else verdict
    else:
        verdict, condition = True, unless_one(term.base) if term.antidifference else None
        inward = walk.moves(walk.last)[1] / down.subs(K, walk.last)
        if not equal(inward, ONE):
            exceptions[walk.last] = simplified(term.at(walk.last) / inward)
    found = Equilibrium(walk, ratio, since, term, exceptions, verdict is not False, condition)
    _verify(found)
    return found


def _verify(found: Equilibrium) -> None:
    for point in points_for(found.walk, found.condition, ONE * min(found.since + 1, 3)):
        walk = found.walk.at(point)
        weights = {
            state: put_in(found.weight(found.walk.last if state == walk.last else state), point)
            for state in tested_states(ZERO, walk.last, found.since)
        }
        require_equal(
            (weight * walk.moves(state)[0], weights[state + 1] * walk.moves(state + 1)[1])
            for state, weight in weights.items()
            if state + 1 in weights
        )
        if found.exists:
            verify_total(found, ONE, point)


def verify_total(found: Equilibrium, factor: Exact, point: Mapping[Exact, Exact]) -> None:
    """A closed form of the sum, against the terms themselves."""
    total = found.total(factor)
    if not total.has(sympy.Sum):
        term = HypergeometricTerm(put_in(found.term.value * factor, point))
        written = term.written_sum(found.first, put_in(found.last, point))
        written += sum(factor.subs(K, state) * w for state, w in found.exceptions.items())
        require_equal([(put_in(total, point), put_in(written, point))])
