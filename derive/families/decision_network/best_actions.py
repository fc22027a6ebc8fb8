"""Which of several expected utilities is largest, when they may hold a symbol."""

from collections.abc import Iterable, Mapping
from itertools import combinations, pairwise

import sympy
from msgspec import Struct

from derive.errors import InputError, some_of
from derive.exact.values import Exact, equal, tidy


class Stretch(Struct, frozen=True):
    """An interval of a symbol's values on which the same actions are best."""

    low: Exact
    high: Exact
    best: tuple[str, ...]


def best_actions(values: Mapping[str, Exact], chances: Iterable[Exact]) -> tuple[str, ...]:
    """Those that are best for every valid value of the symbols."""
    first = next(iter(values.values()))
    gaps = {action: tidy(value - first) for action, value in values.items()}
    if all(gap.is_number for gap in gaps.values()):
        return _largest(gaps)
    if not any(sympy.cancel(gap).free_symbols for gap in gaps.values()):
        return _largest({action: sympy.cancel(gap) for action, gap in gaps.items()})
    symbol, stretches = best_by_symbol(values, chances)
    if len(stretches) > 1:
        raise InputError(
            f"the best action depends on {symbol}. Give it a value with --set or a part's 'set', "
            "or ask eu(…) for the formulas, or threshold for the value at which the best "
            "action changes."
        )
    return stretches[0].best


def best_by_symbol(
    values: Mapping[str, Exact], chances: Iterable[Exact]
) -> tuple[Exact, list[Stretch]]:
    """The one symbol, and its valid range in stretches. `chances` must lie between 0 and 1."""
    gaps = [sympy.cancel(a - b) for a, b in combinations(values.values(), 2)]
    symbols = sorted({symbol for gap in gaps for symbol in gap.free_symbols}, key=str)
    if len(symbols) != 1:
        raise InputError(
            "comparing the actions takes numbers or one symbol, and their expected utilities "
            f"differ in {some_of([*map(str, symbols)]) or 'no symbol'}. "
            + (
                "Give the others values with --set or a part's 'set'."
                if symbols
                else "Put one in a table."
            )
        )
    (symbol,) = symbols
    bounded = {chance for chance in chances if chance.free_symbols == {symbol}}
    critical = [*gaps, *bounded, *(1 - chance for chance in bounded)]
    cuts = sorted({root for value in critical for root in _sign_changes(value, symbol)})
    first = next(iter(values.values()))
    stretches: list[Stretch] = []
    for low, high in pairwise([-sympy.oo, *cuts, sympy.oo]):
        point = {symbol: _between(low, high)}
        if all(0 < chance.subs(point) < 1 for chance in bounded):
            best = _largest({a: sympy.cancel(v - first).subs(point) for a, v in values.items()})
            if stretches and stretches[-1].best == best:
                low = stretches.pop().low
            stretches.append(Stretch(low, high, best))
    if not stretches:
        raise InputError(f"no value of {symbol} keeps every entry between 0 and 1.")
    return symbol, stretches


def _largest(values: Mapping[str, Exact]) -> tuple[str, ...]:
    top = max(values.values(), key=lambda value: value if value.is_Rational else value.evalf(60))
    return tuple(action for action, value in values.items() if equal(value, top))


def _sign_changes(value: Exact, symbol: Exact) -> list[Exact]:
    """The real zeros and poles."""
    roots = []
    for side in sympy.fraction(sympy.together(value)):
        polynomial = side.as_poly(symbol)
        if polynomial is None or not (polynomial.domain.is_QQ or polynomial.domain.is_ZZ):
            raise InputError(f"comparing the actions takes ratios of polynomials in {symbol}.")
        roots += polynomial.real_roots()
    return roots


def _between(low: Exact, high: Exact) -> Exact:
    if low.is_infinite:
        return sympy.S.Zero if high.is_infinite else sympy.floor(high) - 1
    if high.is_infinite:
        return sympy.ceiling(low) + 1
    return sympy.Rational(((low + high) / 2).evalf(40))
