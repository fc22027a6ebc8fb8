"""Where a likelihood is largest, over all values for which the model's entries are probabilities.

Dempster, Laird and Rubin (1977), §1. The linkage of two genes, from 197 animals:

>>> t = sympy.Symbol("t")
>>> entries = [(2 + t) / 4, (1 - t) / 4, t / 4]
>>> maximum({2 + t: 125, 1 - t: 38, t: 34}, entries, t).point
{t: 15/394 + sqrt(53809)/394}
"""

from collections.abc import Iterable, Sequence
from itertools import combinations, islice, pairwise

import sympy
from msgspec import Struct

from derive.errors import InputError
from derive.exact.values import ONE, ZERO, Exact
from derive.models.likelihood import Point, Powers
from derive.models.model import Model

HIGHEST_DEGREE = 40  # of the equation that sets the derivative to zero
MOST_SYMBOLS_TOGETHER = 30
_MOST_TRIES = 200
_DIGITS, _TIE = 80, sympy.Rational(1, 10**60)


class OnALine(Struct, frozen=True):
    """The maximum in one symbol, found among the zeros of the derivative and the range's ends."""

    symbol: Exact
    powers: Powers  # the factors that hold it
    ranges: Sequence[tuple[Exact, Exact]]
    zeros: Sequence[Exact]  # all real ones, in the ranges or not
    heights: dict[Exact, Exact]  # each candidate, with the log of those factors there
    best: Exact

    @property
    def point(self) -> Point:
        return {self.symbol: self.best}

    @property
    def is_smooth(self) -> bool:
        """Whether the range is one interval, inside which no factor is zero."""
        (low, high), *others = self.ranges
        roots = (r for factor in self.powers for r in _real_roots(sympy.Poly(factor, self.symbol)))
        return not others and all(_at_most(r, low) or _at_most(high, r) for r in roots)

    @property
    def is_concave(self) -> bool:
        return self.is_smooth and all(_is_linear(f) and n > 0 for f, n in self.powers.items())


class OnASimplex(Struct, frozen=True):
    """The maximum in symbols whose factors are multiples of `shares`, which add up to 1."""

    powers: Powers
    shares: dict[Exact, int]  # each with its count
    point: Point


class Apart(Struct, frozen=True):
    """Symbols that share an entry and no factor, each maximized alone."""

    parts: Sequence[OnALine]

    @property
    def point(self) -> Point:
        return {part.symbol: part.best for part in self.parts}


def bounds_in(model: Model) -> list[Exact]:
    """The values in symbols that must not be negative."""
    entries = [entry for entry in dict.fromkeys(model.probabilities()) if entry.free_symbols]
    positives = [value for value in model.positives() if value.free_symbols]
    return [*entries, *(ONE - entry for entry in entries), *positives]


def slope(powers: Powers, symbol: Exact) -> Exact:
    """The derivative of the log-likelihood."""
    return sympy.Add(*(n * factor.diff(symbol) / factor for factor, n in powers.items()))


def cleared(powers: Powers, symbol: Exact) -> sympy.Poly:
    """That derivative, times the product of the factors."""
    factors = {sympy.Poly(factor, symbol): exponent for factor, exponent in powers.items()}
    if (degree := sum(factor.degree() for factor in factors) - 1) > HIGHEST_DEGREE:
        raise InputError(
            f"the derivative in {symbol} is zero at the roots of a polynomial of degree {degree}, "
            f"and the limit is {HIGHEST_DEGREE}."
        )
    whole = sympy.prod(factors)
    return sum((n * f.diff() * whole.exquo(f) for f, n in factors.items()), sympy.Poly(0, symbol))


def maximum(powers: Powers, bounds: Sequence[Exact], symbol: Exact) -> OnALine | OnASimplex | Apart:
    """For the symbol, and those that cannot be chosen without it. No bound may be negative."""
    symbols = _linked(symbol, [*powers, *bounds])
    own = {factor: n for factor, n in powers.items() if factor.free_symbols & {*symbols}}
    bounds = [bound for bound in bounds if bound.free_symbols & {*symbols}]
    if not all(map(_is_rational, (*own, *bounds))):
        raise InputError(f"mle needs entries that are ratios of polynomials in {symbol}.")
    if own and len(symbols) == 1:
        return _on_a_line(own, bounds, symbol)
    if own and (found := _on_a_simplex(own, bounds, symbols) or _apart(own, bounds, symbols)):
        return found
    if not any(factor.has(symbol) for factor in own):
        raise InputError(
            f"the likelihood does not depend on {symbol}, so its estimate is undefined. "
            "Leave it out, or add a record that uses it."
        )
    others = ", ".join(str(other) for other in symbols[:6] if other != symbol)
    raise InputError(
        f"the best {symbol} depends on {others} in a way that derive cannot solve exactly, and "
        "there may be no single maximum. Give the other symbols values with 'set', or ask em(1)."
    )


def _linked(symbol: Exact, values: Iterable[Exact]) -> list[Exact]:
    groups, found = [value.free_symbols for value in values], {symbol}
    while more := {s for group in groups if group & found for s in group} - found:
        found |= more
    return sorted(found, key=str)


def _is_rational(value: Exact) -> bool:
    numbers_are_plain = not value.atoms(sympy.Function, sympy.NumberSymbol)
    return numbers_are_plain and all(power.exp.is_Integer for power in value.atoms(sympy.Pow))


def _is_linear(value: Exact) -> bool:
    return all(value.diff(symbol).is_Rational for symbol in value.free_symbols)


def _on_a_line(powers: Powers, bounds: Sequence[Exact], symbol: Exact) -> OnALine:
    ranges, zeros = _ranges(bounds, symbol), _real_roots(cleared(powers, symbol))
    inside = [z for z in zeros if any(_at_most(a, z) and _at_most(z, b) for a, b in ranges)]
    candidates = sorted({*inside, *(end for ends in ranges for end in ends)}, key=_size)
    heights = {at: _height(powers, symbol, at) for at in candidates}
    top = max(heights.values(), default=-sympy.oo)
    if top == -sympy.oo:
        raise InputError(f"the data have probability zero for every valid {symbol}.")
    best, *tied = (at for at, height in heights.items() if height == top or top - height < _TIE)
    if tied:
        places = " and at ".join(map(_about, (best, *tied)))
        raise InputError(f"there is no single maximum: {symbol} is as good at {places}.")
    if not (best.is_finite and all(_is_met(bound, {symbol: best}) for bound in bounds)):
        raise InputError(
            f"there is no maximum: the likelihood keeps growing as {symbol} nears {_about(best)}."
        )
    if best.has(sympy.CRootOf):
        (root,) = best.atoms(sympy.CRootOf)
        raise InputError(
            f"the best {symbol} is {_about(best)}, a root of a polynomial of degree "
            f"{root.poly.degree()}. An exact key can hold roots up to degree 2."
        )
    return OnALine(symbol, powers, ranges, zeros, heights, best)


def _ranges(bounds: Sequence[Exact], symbol: Exact) -> list[tuple[Exact, Exact]]:
    """The intervals, and any lone points, on which no bound is negative."""
    parts = {part for bound in bounds for part in sympy.fraction(sympy.together(bound))}
    cuts = sorted({r for part in parts for r in _real_roots(sympy.Poly(part, symbol))}, key=_size)
    ranges: list[tuple[Exact, Exact]] = []
    for low, high in pairwise([-sympy.oo, *cuts, sympy.oo]):
        ends = [sympy.Rational(_size(end)) for end in (low, high) if end.is_finite] or [ZERO]
        middle = sum(ends) / len(ends) + int(high == sympy.oo) - int(low == -sympy.oo)
        is_joined = bool(ranges) and ranges[-1][1] == low
        if all(_is_met(bound, {symbol: middle}) for bound in bounds):
            ranges.append((ranges.pop()[0] if is_joined else low, high))
        elif high.is_finite and all(_is_met(bound, {symbol: high}) for bound in bounds):
            ranges.append((high, high))
    return ranges


def _real_roots(polynomial: sympy.Poly) -> list[Exact]:
    """In radicals where a quadratic gives them."""
    roots: list[Exact] = []
    for factor, _ in polynomial.factor_list()[1]:
        is_low = factor.degree() <= 2
        roots += (
            [r for r in sympy.roots(factor) if r.is_real]
            if is_low
            else factor.real_roots(radicals=False)
        )
    return sorted(roots, key=_size)


def _size(value: Exact) -> Exact:
    return value if value.is_Rational else sympy.N(value, _DIGITS)


def _at_most(one: Exact, other: Exact) -> bool:
    return one == other or bool(_size(one) <= _size(other))


def _about(value: Exact) -> str:
    is_exact = value.is_Rational or not value.is_finite
    return str(value).replace("oo", "infinity") if is_exact else f"about {sympy.N(value, 4)}"


def _value_at(value: Exact, point: Point) -> Exact:
    """Exact at a rational point. At an irrational one, a value within rounding of zero is zero."""
    there = value.xreplace({symbol: _size(at) for symbol, at in point.items()})
    return ZERO if there.is_Float and abs(there) < _TIE else there


def _is_met(bound: Exact, point: Point) -> bool:
    above, below = (_value_at(part, point) for part in sympy.fraction(sympy.together(bound)))
    return bool(below != 0 and above / below >= 0)


def _height(powers: Powers, symbol: Exact, at: Exact) -> Exact:
    """The log of the product, whose sign is that of a probability; at an open end, its limit."""
    if at.is_finite:
        values = [(_value_at(factor, {symbol: at}), n) for factor, n in powers.items()]
        order = sum(n for value, n in values if value == 0)
    else:
        polynomials = [(sympy.Poly(factor, symbol), n) for factor, n in powers.items()]
        values = [(polynomial.LC(), n) for polynomial, n in polynomials]
        order = -sum(polynomial.degree() * n for polynomial, n in polynomials)
    if order:
        return -sympy.oo if order > 0 else sympy.oo
    return sympy.Add(*(n * sympy.log(sympy.N(abs(value), _DIGITS)) for value, n in values))


def _on_a_simplex(
    powers: Powers, bounds: Sequence[Exact], symbols: Sequence[Exact]
) -> OnASimplex | None:
    """As for the row p, q, 1 − p − q: each share is best at its count over the total."""
    if len(symbols) > MOST_SYMBOLS_TOGETHER or min(powers.values()) < 0:
        return None
    linear = [sympy.expand(b).as_content_primitive()[1] for b in bounds if _is_linear(b)]
    unseen = [factor for factor in dict.fromkeys(linear) if factor not in powers]
    if not powers.keys() <= {*linear} or (spare := len(symbols) + 1 - len(powers)) < 0:
        return None
    for more in islice(combinations(unseen, spare), _MOST_TRIES):
        counts = {**powers, **dict.fromkeys(more, 0)}
        if shares := _shares(counts, symbols):
            total = sum(shares.values())
            equations = [share - sympy.Rational(n, total) for share, n in shares.items()]
            (values,) = sympy.linsolve(equations, symbols)
            point = dict(zip(symbols, values, strict=True))
            if all(_is_met(bound, point) for bound in bounds):
                return OnASimplex(powers, shares, point)
    return None


def _shares(counts: Powers, symbols: Sequence[Exact]) -> dict[Exact, int] | None:
    """Positive multiples of these linear factors that add up to 1, if just one set does."""
    slopes = sympy.Matrix([[factor.diff(symbol) for factor in counts] for symbol in symbols])
    weights, *others = slopes.nullspace()
    total = sympy.expand(sum(w * factor for w, factor in zip(weights, counts, strict=True)))
    if others or total == 0 or min(weights / total) <= 0:
        return None
    return {w / total * f: n for w, (f, n) in zip(weights, counts.items(), strict=True)}


def _apart(powers: Powers, bounds: Sequence[Exact], symbols: Sequence[Exact]) -> Apart | None:
    """Each symbol's best value under the bounds on it alone is right if together they fit."""
    own = {s: {f: n for f, n in powers.items() if f.free_symbols == {s}} for s in symbols}
    if not all(own.values()) or sum(map(len, own.values())) < len(powers):
        return None
    joint = [bound for bound in bounds if len(bound.free_symbols) > 1][:MOST_SYMBOLS_TOGETHER]
    # Where pq and p(1 − q) are not negative, neither is q, the first one's share of the two.
    pairs = ((a, b) for a in joint for b in joint if a != b and sympy.expand(a + b) != 0)
    implied = [*bounds, *(sympy.cancel(a / (a + b)) for a, b in pairs)]
    try:
        found = Apart(
            [_on_a_line(own[s], [b for b in implied if b.free_symbols == {s}], s) for s in symbols]
        )
    except InputError:
        return None
    return found if all(_is_met(bound, found.point) for bound in bounds) else None
