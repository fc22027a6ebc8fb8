"""Whether an endless sum of products of rates is finite: the ratio test, and Gauss's at ratio 1.

>>> converges(K / (K + 2), RandomWalk(ONE / 2, ONE / 2, sympy.oo))
True
"""

from functools import lru_cache

import sympy
from msgspec import Struct

from derive.errors import InputError
from derive.exact.expressions import Equation, Link, Sign, Value
from derive.exact.values import ONE, ZERO, Exact
from derive.families.birth_death.simplifying import simplified
from derive.families.birth_death.walk import K, Point, RandomWalk, is_ratio_of_polynomials

LATEST_CHANGE = 12  # the state by which a min or a max in a rate must have settled

_OPPOSITE: dict[Sign, Sign] = {"<": "≥", "≤": ">", ">": "≤", "≥": "<", "≠": "="}


class SymbolCondition(Struct, frozen=True):
    left: Exact
    sign: Sign
    right: Exact

    def holds(self, point: Point) -> bool:
        gap = (self.left - self.right).xreplace(point)
        return self.sign in ("=≤≥" if gap == 0 else "<≤≠" if gap < 0 else ">≥≠")

    def opposite(self) -> "SymbolCondition":
        return SymbolCondition(self.left, _OPPOSITE[self.sign], self.right)

    def line(self, decimal: bool) -> Equation:
        return Equation(Value(self.left, decimal), (Link(self.sign, Value(self.right, decimal)),))

    def __str__(self) -> str:
        return f"{self.left} {self.sign} {self.right}"


def far_out(rate: Exact) -> tuple[Exact, int]:
    """A rate such as min(k, 3)/5 as it is in all late states, and the first of those."""
    since = 0
    for choice in rate.atoms(sympy.Min, sympy.Max):
        first, *others = choice.args
        gap = first - others[0]
        line = gap.as_poly(K) if len(others) == 1 and gap.free_symbols == {K} else None
        if line is None or line.degree() != 1 or -line.TC() / line.LC() > LATEST_CHANGE:
            return rate, 0
        is_first = bool(line.LC() > 0) == isinstance(choice, sympy.Max)
        since = max(since, int(sympy.ceiling(-line.TC() / line.LC())))
        rate = rate.xreplace({choice: first if is_first else others[0]})
    return rate, since


def behavior(ratio: Exact) -> tuple[Exact, Exact]:
    """The ratio's limit, and a decay such that the terms are in the end like limit^k / k^decay."""
    ratio = far_out(ratio)[0]
    if not (is_ratio_of_polynomials(ratio) or ratio.is_number):
        raise InputError(
            "derive cannot tell whether the sum over all states is finite, since the rates are "
            "no ratios of polynomials. Give 'last' a number or a symbol."
        )
    above, below = (sympy.Poly(side, K) for side in sympy.fraction(sympy.cancel(ratio)))
    if (degree := above.degree()) != below.degree():
        return ZERO if degree < below.degree() else sympy.oo, ZERO
    top, bottom = (side.nth(degree - 1) / side.LC() if degree else ZERO for side in (above, below))
    return simplified(above.LC() / below.LC()), simplified(bottom - top)


@lru_cache(maxsize=256)
def converges(ratio: Exact, walk: RandomWalk) -> bool | SymbolCondition:
    """For positive terms, each of which is `ratio` times the one before it."""
    limit, decay = behavior(ratio)
    if limit == 1:
        return _below(ONE, decay, "<", walk)
    if limit.free_symbols and decay.free_symbols:
        raise InputError("whether the sum is finite depends on too many symbols. Set one of them.")
    return _below(limit, ONE, "≤" if decay.is_number and decay > 1 else "<", walk)


def _below(small: Exact, large: Exact, sign: Sign, walk: RandomWalk) -> bool | SymbolCondition:
    """Solved for its symbol where that is easy: p/(1 − p) < 1 is p < 1/2."""
    if (large - small).is_number:
        return bool(small < large)
    gap, divisor = sympy.fraction(sympy.cancel(large - small))
    gap = sympy.expand(gap * sympy.sign(divisor.xreplace(next(walk.samples())))).primitive()[1]
    symbol, *others = gap.free_symbols or {K}
    if not others and (slope := gap.diff(symbol)).is_number and slope != 0:
        turned: Sign = ">" if sign == "<" else "≥"
        return SymbolCondition(symbol, turned if slope > 0 else sign, -gap.subs(symbol, 0) / slope)
    losses = -sum(term for term in sympy.Add.make_args(gap) if term.could_extract_minus_sign())
    return SymbolCondition(ONE * losses, sign, gap + losses)


def unless_one(base: Exact) -> SymbolCondition | None:
    """What keeps a geometric sum from dividing by zero, with a symbol on the left if it can be."""
    gap = sympy.numer(sympy.cancel(base - 1))
    for symbol in sorted(gap.free_symbols, key=str, reverse=True):
        if sympy.degree(gap, symbol) == 1:
            slope, rest = sympy.Poly(gap, symbol).all_coeffs()
            return SymbolCondition(symbol, "≠", simplified(-rest / slope))
    return SymbolCondition(base, "≠", ONE) if gap.free_symbols else None
