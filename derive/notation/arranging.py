"""A SymPy value, rearranged as a person would write it: 1 − p, and not −(p − 1)."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import sympy

from derive.exact.expressions import Add, Call, Frac, Mul, Named, Neg, Node, Power, Value, add
from derive.exact.values import MOST_SYMBOLS_TIDIED, ONE, Exact, terminating
from derive.exact.walking import rewritten

_MOST_TERMS_GROUPED = 8


class Monomial(Mul, frozen=True):
    """A product inside one value, which is set tightly: 2p(1 − q)."""


class _Factor(NamedTuple):
    base: Exact
    exponent: Exact


@lru_cache(maxsize=16384)
def arranged(value: Exact, decimal: bool) -> Node:
    """The value as a tree whose leaves are symbols, constants and numbers without a sign."""
    if value.is_Add:
        if groups := _grouped(value):
            return add(_term(group, decimal) for group in groups)
        return Add(tuple(_term(term, decimal) for term in _in_order(value.args)))
    if value is sympy.S.NegativeInfinity:
        return Neg(Value(-value))
    return _term(value, decimal, alone=True)


def filled_in(formula: Value, settings: Mapping[Exact, Node]) -> Node:
    """The formula as it is arranged, with something in the place of each of these symbols."""

    def filled(node: Node) -> Node | None:
        if isinstance(node, Mul):  # a plain product has × between its numbers
            return Mul(tuple(rewritten(factor, filled) for factor in node.factors))
        return settings.get(node.exact) if isinstance(node, Value) else None

    return rewritten(arranged(formula.exact, formula.decimal), filled)


def _grouped(polynomial: Exact) -> list[Exact] | None:
    """The terms, gathered into fewer positive products: αβ + (1 − β)² for 1 − 2β + αβ + β²."""
    terms, symbols = polynomial.args, sorted(polynomial.free_symbols, key=str)
    if not (
        any(map(_has_minus, terms))
        and len(terms) <= _MOST_TERMS_GROUPED
        and 0 < len(symbols) <= MOST_SYMBOLS_TIDIED
        and all(_is_monomial(term) for term in terms)
    ):
        return None
    ways = [[polynomial]] + [
        [part for part in polynomial.as_independent(symbol, as_Add=True) if part != 0]
        for symbol in symbols
    ]
    factored = ([sympy.factor(part) for part in way] for way in ways)
    fitting = [way for way in factored if 2 * len(way) <= len(terms) and all(map(_is_chance, way))]
    if not fitting:
        return None
    return sorted(min(fitting, key=sympy.count_ops), key=lambda part: part.has(sympy.Add))


def _is_monomial(term: Exact) -> bool:
    powers = (factor.as_base_exp() for factor in sympy.Mul.make_args(term))
    return all((b.is_Symbol or b.is_Rational) and e.is_Integer and e > 0 for b, e in powers)


def _is_chance(term: Exact) -> bool:
    """Whether it is a positive multiple of symbols and their complements."""
    coefficient, factors = _split(term)
    plain = (f.base.is_Atom or (f.base.is_Add and _is_complement(-f.base)) for f in factors)
    return bool(coefficient > 0 and not term.is_Add and all(plain))


def _term(term: Exact, decimal: bool, alone: bool = False) -> Node:
    if term.is_Rational:
        return Neg(Value(-term, decimal)) if term.p < 0 else Value(term, decimal)
    coefficient, factors = _split(term, alone)
    above = [_power(*f, decimal) for f in factors if not _has_minus(f.exponent)]
    below = [_power(f.base, -f.exponent, decimal) for f in factors if _has_minus(f.exponent)]
    size = abs(coefficient)
    is_geometric = not below and any(f.base.is_Rational and f.base.q != 1 for f in factors)
    if not (is_geometric or (decimal and terminating(size) is not None)):
        below[:0] = [Value(sympy.Integer(size.q))] if size.q != 1 else []
        size = sympy.Integer(size.p)
    if size != 1 or not above:
        above.insert(0, Value(size, decimal))
    node = Frac(_product(above), _product(below)) if below else _product(above)
    return Neg(node) if coefficient.p < 0 else node


def _product(factors: list[Node]) -> Node:
    return Monomial(tuple(factors)) if len(factors) > 1 else factors[0]


@lru_cache(maxsize=16384)
def _split(term: Exact, alone: bool = False) -> tuple[Exact, tuple[_Factor, ...]]:
    """The coefficient and the other factors, with differences turned the positive way round."""
    coefficient, rest = term.as_coeff_Mul(rational=True)
    factors = [_Factor(*f.args) if f.is_Pow else _Factor(f, ONE) for f in sympy.Mul.make_args(rest)]
    turned = [place for place, factor in enumerate(factors) if _is_better_turned(factor)]
    odd = [place for place in turned if factors[place].exponent.is_odd]
    if alone and odd and (coefficient.p < 0) != (len(odd) % 2 == 1):
        # One difference keeps its direction, which spares a minus in front of everything.
        mixed = [p for p in odd if not all(map(_has_minus, factors[p].base.args))]
        if mixed:
            kept = max(mixed, key=lambda p: (not _is_complement(factors[p].base), factors[p][1]))
            turned.remove(kept)
            odd.remove(kept)
    for place in turned:
        factors[place] = _Factor(-factors[place].base, factors[place].exponent)
    return coefficient * (-1) ** len(odd), tuple(sorted(factors, key=_factor_rank))


def _is_better_turned(factor: _Factor) -> bool:
    """Symbols are mostly probabilities, so the terms of lowest degree tend to set the sign."""
    base, exponent = factor
    if not (base.is_Add and exponent.is_Integer):
        return False
    if all(map(_has_minus, base.args)):
        return True
    if base.is_number or (exponent.is_even and base.as_coeff_Add()[0] != -1):
        return False
    lowest = min(map(_degree, base.args))
    return all(_has_minus(term) for term in base.args if _degree(term) == lowest)


def _is_complement(difference: Exact) -> bool:
    constant, rest = difference.as_coeff_Add()
    return bool(constant == -1 and rest.is_Symbol)


def _has_minus(term: Exact) -> bool:
    return bool(term.as_coeff_Mul(rational=True)[0].p < 0)


def _in_order(terms: tuple[Exact, ...]) -> list[Exact]:
    """By degree, without a leading minus: 2p + 1 and 2p − 1, but 1 − p − q + 2pq."""
    fading = tuple(t for t in terms if any(p.exp.free_symbols for p in t.atoms(sympy.Pow)))
    lasting = tuple(term for term in terms if term not in fading)
    if fading and lasting and not all(map(_has_minus, lasting)):  # a limit, then what dies away
        return [*_in_order(lasting), *_in_order(fading)]
    by_name = sorted(terms, key=lambda term: [_factor_rank(f) for f in _split(term)[1]])
    has_constant = any(term.is_Rational for term in terms)
    for direction in (1, -1) if has_constant and any(map(_has_minus, terms)) else (-1, 1):
        ordered = sorted(by_name, key=lambda term: direction * _degree(term))
        if _split(ordered[0])[0].p > 0:
            return ordered
    return sorted(ordered, key=lambda term: _split(term)[0].p < 0)


def _degree(term: Exact) -> int:
    powers = (factor.as_base_exp() for factor in sympy.Mul.make_args(term) if not factor.is_number)
    return sum(int(exponent) if exponent.is_Integer else 1 for _, exponent in powers)


def _factor_rank(factor: _Factor) -> tuple[int, str]:
    """Numbers, then symbols by name, then brackets, then functions."""
    base = factor.base
    if isinstance(base, sympy.binomial | sympy.Sum | sympy.Product):
        return (0 if isinstance(base, sympy.binomial) else 5), ""
    if base.is_Symbol:
        return 1, base.name
    if base.is_Add:
        simple = len(base.args) == 2 and base.args[0].is_Rational and _degree(base.args[1]) == 1
        return (2 if simple else 3), ""
    return (0 if base.is_Atom and base is not sympy.E else 4), ""


def _power(base: Exact, exponent: Exact, decimal: bool) -> Node:
    if exponent == sympy.S.Half:
        return Call("sqrt", (arranged(base, decimal),))
    if exponent != 1:
        return Power(arranged(base, decimal), arranged(exponent, False))
    if base is sympy.E:
        return Call("exp", (Value(ONE),))
    if base.is_Atom:
        return Value(base, decimal)
    if base.is_Add or base.is_Mul or base.is_Pow:
        return arranged(base, decimal)
    if isinstance(base, sympy.Sum | sympy.Product):
        parts = tuple(arranged(part, decimal) for part in (base.function, *base.limits[0]))
        return Call("sum" if isinstance(base, sympy.Sum) else "product", parts)
    name, arguments = type(base).__name__, tuple(arranged(a, decimal) for a in base.args)
    match name.lower():
        case "exp" | "log" | "sin" | "cos" | "max" | "min" | "factorial" | "binomial" as function:
            return Call(function, arguments)
    return Named(name, arguments=arguments)
