"""Exact values are SymPy expressions. These functions compare, tidy, round and spell them."""

import zlib
from collections.abc import Iterable, Iterator
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from itertools import islice, permutations
from math import log
from typing import TypeAlias

import sympy
from sympy.printing.str import StrPrinter

Exact: TypeAlias = sympy.Expr

ZERO: Exact = sympy.S.Zero
ONE: Exact = sympy.S.One

# With more symbols than this, multiplying out makes an expression longer, not clearer.
MOST_SYMBOLS_TIDIED = 4

COUNTING = (sympy.factorial, sympy.binomial, sympy.Sum, sympy.Product)

_PROBE_DIGITS = 60
_PROBE_PRIME = 1_000_003


def integer_text(number: int) -> str:
    """The digits of an integer of any length; `str` refuses more than 4,300."""
    return format(Decimal(number), "f")


class _PlainPrinter(StrPrinter):  # type: ignore[misc]
    def _print_Exp1(self, _: Exact) -> str:
        return "exp(1)"  # E is a plain symbol in derive

    def _print_Product(self, product: Exact) -> str:
        return f"Product({self._print(product.function)}, {self._print(product.limits[0])})"

    def _print_Integer(self, number: Exact) -> str:
        return _ratio_text(number)

    _print_Rational = _print_Integer


def exact_text(value: Exact) -> str:
    """SymPy's plain syntax, which `parse_exact` reads back."""
    if isinstance(value, sympy.Rational):  # far quicker, and nearly every value is one
        return _ratio_text(value)
    return str(_PlainPrinter().doprint(value))


def _ratio_text(number: Exact) -> str:
    return integer_text(number.p) + (f"/{integer_text(number.q)}" if number.q != 1 else "")


def exact_sum(values: Iterable[Exact]) -> Exact:
    """Fractions are added directly: `sympy.Add` is slower, and its first call imports a lot."""
    terms = list(values)
    if all(isinstance(term, sympy.Rational) for term in terms):
        return sum(terms, ZERO)
    return sympy.Add(*terms)


def terminating(value: Exact) -> Decimal | None:
    """The value as a decimal, if it has a finite one."""
    if not value.is_Rational:
        return None
    twos = (value.q & -value.q).bit_length() - 1
    fives = round(log(value.q >> twos, 5))
    if value.q != 2**twos * 5**fives:
        return None
    places = max(twos, fives)
    return Decimal(f"{integer_text(value.p * 10**places // value.q)}e-{places}")


def rounded(value: Exact, digits: int = 4) -> Decimal:
    """A finite number to `digits` significant digits, halves rounded up as by hand."""
    context = Context(prec=digits, rounding=ROUND_HALF_UP, Emin=MIN_EMIN, Emax=MAX_EMAX)
    if value.is_Rational:
        return context.divide(Decimal(value.p), Decimal(value.q))
    return context.create_decimal(str(sympy.N(value, digits + 20)))


def probe_point(symbols: set[Exact], attempt: int = 0) -> dict[Exact, Exact]:
    """An arbitrary but repeatable value for each symbol, small enough that rows stay positive."""
    return {
        symbol: sympy.Rational(
            1 + zlib.crc32(f"{attempt}:{symbol}".encode()) ** 3 % _PROBE_PRIME, 8 * _PROBE_PRIME
        )
        for symbol in symbols
    }


def whole_symbols(value: Exact) -> set[Exact]:
    """Those in an exponent, an angle, a factorial or a sum's limit: they count steps or states."""
    counts = [*value.atoms(sympy.cos, sympy.sin), *_counts_in(value)]
    symbols = {symbol for count in counts for symbol in count.free_symbols}
    return (symbols | _in_exponents(value)) & set(value.free_symbols)


def whole_points(symbols: set[Exact], *values: Exact) -> Iterator[dict[Exact, Exact]]:
    """Different whole numbers for the symbols, in each order that the values allow: k ≤ N."""
    counts = [c for value in values for c in _counts_in(value) if c.free_symbols <= symbols]
    names = sorted(symbols, key=str)
    for least, apart in ((2, 3), (3, 4), (4, 5), (5, 8), (6, 11), (30, 31)):
        sizes = [sympy.Integer(least + apart * place) for place in range(len(names))]
        for order in islice(permutations(sizes), 24):
            point = dict(zip(names, order, strict=True))
            if all(count.xreplace(point) >= 0 for count in counts):
                yield point


def _counts_in(value: Exact) -> Iterator[Exact]:
    """What cannot be negative if the value is to make sense."""
    for part in value.atoms(*COUNTING):
        if isinstance(part, sympy.Sum | sympy.Product):
            _, first, last = part.limits[0]
            yield from (first, *[last + 1, last - first + 1] * (last is not sympy.oo))
        else:
            yield from (part.args[-1], part.args[0] - part.args[-1])


def equal(left: Exact, right: Exact) -> bool:
    """Whether two values are the same for all values of their symbols.

    Comparing at arbitrary points is far quicker than `simplify`, and it is exact at each point
    for rational functions. Values with roots, logs or exponentials are compared to 45 digits.
    """
    if left == right:
        return True
    symbols = left.free_symbols | right.free_symbols
    # An exponent counts steps or words, and an exact root of a fraction would take hours.
    counts = _in_exponents(left) | _in_exponents(right) if symbols else set()
    wholes: list[dict[Exact, Exact]] = [{}] * (2 if symbols else 1)
    if symbols and (len(counts) > 1 or left.has(*COUNTING) or right.has(*COUNTING)):
        counts = whole_symbols(left) | whole_symbols(right)
        points = islice(whole_points(counts, left, right), 8)
        wholes = [*islice((p for p in points if _has_all_terms(left, p)), 4)] or wholes
    for attempt, whole in enumerate(wholes):
        point = probe_point(symbols, attempt)
        point |= whole or {n: sympy.Integer(10 + 2 * (point[n].p % 11) + attempt) for n in counts}
        if not _same_number(left.xreplace(point), right.xreplace(point)):
            return False
    return True


def _has_all_terms(value: Exact, point: dict[Exact, Exact]) -> bool:
    """A sum of 1/(N − j) up to k has no value if k is past N."""
    sums = (total.xreplace(point) for total in value.atoms(sympy.Sum))
    return all(total.is_finite for total in sums if total.is_number)


def _in_exponents(value: Exact) -> set[Exact]:
    return {symbol for power in value.atoms(sympy.Pow) for symbol in power.exp.free_symbols}


def _same_number(left: Exact, right: Exact) -> bool:
    if left == right:
        return True
    if left.is_Rational and right.is_Rational:
        return False
    first, second = (sympy.N(side, _PROBE_DIGITS) for side in (left, right))
    if not (first.is_finite and second.is_finite):
        return False
    if left == 0 or right == 0:
        # A tiny density is not zero; only terms that cancel leave a value without any precision.
        return not sympy.Abs(first - second).is_comparable or bool(first == second)
    return bool(abs(first - second) <= abs(second) / 10**45)


def is_zero(value: Exact) -> bool:
    return equal(value, ZERO)


@lru_cache(maxsize=4096)
def tidy(value: Exact) -> Exact:
    """A value in few symbols, factored as a person would; any other is left as it is."""
    if value.is_Atom or not 0 < len(value.free_symbols) <= MOST_SYMBOLS_TIDIED:
        return value
    # SymPy would factor exp(-801/5456) as a polynomial of degree 801.
    if not value.is_rational_function() or value.has(sympy.exp):
        return value
    factored = sympy.factor(value)
    coefficient, rest = factored.as_coeff_Mul()
    return coefficient * rest if rest.is_Add else factored  # 0.9p + 0.1, not 0.1(9p + 1)


def typed_text(value: Exact, decimal: bool) -> str:
    """The value as a person would type it into a model file."""
    digits = terminating(value) if decimal else None
    return exact_text(value) if digits is None else format(digits, "f")
