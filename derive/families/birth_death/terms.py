"""Products and sums of rates in closed form, by a few rules that always come to an end.

A product of a ratio of polynomials is a hypergeometric term: Graham, Knuth and Patashnik, Concrete
Mathematics, §5.5 to §5.7. What no rule fits stays a product or a sum.

>>> poisson = product_of(2 / K, 1)
>>> poisson.value, poisson.total(ZERO, sympy.oo)
(2**k/factorial(k), exp(2))
"""

from collections import defaultdict
from functools import cached_property, lru_cache

import sympy
from msgspec import Struct
from sympy.concrete.gosper import gosper_term

from derive.exact.counting import put_in, series
from derive.exact.values import ONE, ZERO, Exact
from derive.families.birth_death.simplifying import simplified
from derive.families.birth_death.walk import K, is_ratio_of_polynomials

_X = sympy.Dummy("x")
_FARTHEST_ROOTS = 6  # factors further apart than this are not cancelled against each other


class HypergeometricTerm(Struct, frozen=True, dict=True):
    """rational(k) × base^k × core(k), where the core holds any factorials, or a whole product."""

    rational: Exact
    base: Exact = ONE
    core: Exact = ONE

    @property
    def value(self) -> Exact:
        return self.rational * self.base**K * self.core

    def at(self, state: Exact) -> Exact:
        return put_in(self.value, {K: state})

    def times(self, factor: Exact) -> "HypergeometricTerm":
        return HypergeometricTerm(simplified(self.rational * factor), self.base, self.core)

    def reciprocal(self) -> "HypergeometricTerm":
        return HypergeometricTerm(1 / self.rational, simplified(1 / self.base), 1 / self.core)

    @cached_property
    def antidifference(self) -> "HypergeometricTerm | None":
        """T with T(k + 1) − T(k) equal to this term, if there is one without a core."""
        if self.core != 1 or not is_ratio_of_polynomials(self.rational):
            return None
        if not self.rational.is_polynomial(K):
            is_small = len(self.value.free_symbols) == 1 and _degree(sympy.denom(self.rational)) < 5
            found = gosper_term(self.value, K) if is_small else None
            return None if found is None else self.times(found)
        left, total = sympy.Poly(self.rational, K), ZERO
        for degree in range(max(left.degree(), 0), -1, -1):
            power = (
                K ** (degree + 1) / (degree + 1) if self.base == 1 else K**degree / (self.base - 1)
            )
            part = left.nth(degree) * power
            left = sympy.Poly(left.as_expr() - self.base * part.subs(K, K + 1) + part, K)
            total += part
        return HypergeometricTerm(simplified(total), self.base)

    def total(self, first: Exact, last: Exact, index: str = "j") -> Exact:
        """The sum from `first` to `last`. If that is oo, the caller knows that it converges."""
        if whole := self.antidifference:
            top = whole.limit() if last is sympy.oo else whole.at(last + 1)
            return simplified(top - whole.at(first))
        is_early = first.is_Integer and first < _FARTHEST_ROOTS
        known = self._known_series(first, last) if is_early else None
        return self.written_sum(first, last, index) if known is None else simplified(known)

    def written_sum(self, first: Exact, last: Exact, index: str = "j") -> Exact:
        letter = sympy.Symbol(index)
        constant, rest = self.at(letter).as_independent(letter, as_Add=False)
        return constant * series("sum", rest, letter, first, last)

    def limit(self) -> Exact:
        """Of an antidifference whose differences have a finite sum."""
        above, below = (sympy.Poly(side, K) for side in sympy.fraction(self.rational))
        is_level = self.base == 1 and above.degree() == below.degree()
        return above.LC() / below.LC() if is_level else ZERO

    def _known_series(self, first: Exact, last: Exact) -> Exact | None:
        """Each factor k in a power series is x d/dx of its sum."""
        rational, core = self.rational, self.core
        if last is sympy.oo and core == 1 and self.base == 1 and self.value.free_symbols == {K}:
            return _inverse_powers(rational, first)
        for shift in range(_FARTHEST_ROOTS):
            if last is sympy.oo and core == 1 / sympy.factorial(K + shift):
                while not rational.is_polynomial(K) and shift < _FARTHEST_ROOTS:
                    shift += 1
                    rational = simplified(rational * (K + shift))
                early = (_X**n / sympy.factorial(n) for n in range(shift + first))
                return self._applied(rational, (sympy.exp(_X) - sum(early)) / _X**shift)
            is_logarithm = last is sympy.oo and core == 1 and shift + first > 0
            if is_logarithm and (rest := simplified(rational * (K + shift))).is_polynomial(K):
                early = (_X**n / n for n in range(1, shift + first))
                return self._applied(rest, (-sympy.log(1 - _X) - sum(early)) / _X**shift)
        head = sum(self.at(ONE * state) for state in range(first))
        if core == sympy.binomial(last, K):
            whole = self._applied(rational, (1 + _X) ** last)
            return None if whole is None else whole - head
        is_linear = rational.is_polynomial(K) and _degree(rational) < 2
        if core == sympy.binomial(last, K) ** 2 and self.base == 1 and is_linear:
            return rational.subs(K, last / 2) * sympy.binomial(2 * last, last) - head
        return None

    def _applied(self, polynomial: Exact, function: Exact) -> Exact | None:
        if not polynomial.is_polynomial(K):
            return None
        total = ZERO
        for coefficient in reversed(sympy.Poly(polynomial, K).all_coeffs()):
            total += coefficient * function
            function = _X * function.diff(_X)
        return total.subs(_X, self.base)


def _inverse_powers(rational: Exact, first: Exact) -> Exact | None:
    """Σ c/(k + a)², as in Norris's example 1.3.4."""
    constant, power = sympy.factor(rational).as_coeff_Mul()
    start = power.base - K + first if power.is_Pow and power.exp == -2 else ZERO
    if not (start.is_Integer and 0 < start <= _FARTHEST_ROOTS):
        return None
    return constant * (sympy.pi**2 / 6 - sum(ONE / n**2 for n in range(1, start)))


@lru_cache(maxsize=256)
def product_of(ratio: Exact, first: int, last: Exact = sympy.oo) -> HypergeometricTerm:
    """ratio(first) × … × ratio(k), for k up to `last`."""
    if not ratio.has(K):
        return HypergeometricTerm(simplified(ratio ** (1 - first)), simplified(ratio))
    term = _in_factorials(ratio, last) if is_ratio_of_polynomials(ratio) else None
    if term is not None and (start := term.at(ONE * first - 1)) != 0 and not start.has(sympy.zoo):
        return term.times(1 / start)
    return HypergeometricTerm(ONE, ONE, written_product(ratio, first))


def written_product(ratio: Exact, first: int) -> Exact:
    index = sympy.Symbol("i")
    return series("product", simplified(ratio).xreplace({K: index}), index, ONE * first, K)


def _in_factorials(ratio: Exact, last: Exact) -> HypergeometricTerm | None:
    """The product up to a constant. Factors whose roots differ by whole numbers mostly cancel."""
    base, factors = sympy.factor(ratio).as_independent(K, as_Add=False)
    families: dict[tuple[Exact, bool], list[tuple[Exact, int]]] = defaultdict(list)
    for factor, exponent in factors.as_powers_dict().items():
        if _degree(factor) != 1:
            return None
        slope, offset = sympy.Poly(factor, K).all_coeffs()
        root = sympy.expand(-offset / slope)
        falls = last is not sympy.oo and (root - last).is_Integer and root - last >= 0
        base *= (-slope if falls else slope) ** exponent
        shift = root if falls else -root
        families[shift - sympy.floor(shift.as_coeff_Add()[0]), bool(falls)].append(
            (shift, exponent)
        )
    rational, rising, falling = ONE, (ZERO, 0), (ZERO, 0)
    for (fraction, falls), members in families.items():
        least = min((shift for shift, _ in members), key=lambda shift: shift - fraction)
        for shift, exponent in members:
            if shift - least > _FARTHEST_ROOTS:
                return None
            for step in range(shift - least):
                rational *= (1 / (least + step - K) if falls else K + least + step + 1) ** exponent
        power = sum(exponent for _, exponent in members)
        if power and not falls and not (least.is_Integer and abs(least) <= _FARTHEST_ROOTS):
            return None
        if power:
            rising, falling = (rising, (least, power)) if falls else ((least, power), falling)
    (low, up), (high, down) = rising, falling
    core = sympy.factorial(K + low) ** up / sympy.factorial(high - 1 - K) ** down
    if down and up == -down:
        core = sympy.binomial(high - 1 + low, K + low) ** down
    return HypergeometricTerm(rational, simplified(base), core)


def _degree(polynomial: Exact) -> int:
    return int(max(sympy.degree(polynomial, K), 0))
