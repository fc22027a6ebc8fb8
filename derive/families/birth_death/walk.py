"""The rates of a birth-death chain as formulas in the state k, and values at which to test them."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import TypeAlias

import sympy
from msgspec import Struct

from derive.exact.counting import put_in
from derive.exact.values import ONE, ZERO, Exact
from derive.families.birth_death.simplifying import simplified

K = sympy.Symbol("k")
INDICES = ("i", "j", "l")  # of products, of sums, and of sums within sums

Point: TypeAlias = Mapping[Exact, Exact]

_SIZES = tuple(map(sympy.Integer, (5, 8, 3)))
_VALUES = tuple(sympy.Rational(n, 100) for n in (30, 20, 70, 45, 1, 96, 200, 300))
_STATES_TESTED = 60  # of an endless chain whose rates are no ratios of polynomials


class RandomWalk(Struct, frozen=True):
    up: Exact
    down: Exact
    last: Exact  # a whole number, a formula in symbols, or oo
    ends: tuple[Exact | None, Exact | None] = (None, None)  # chances to leave, if not the rates

    @property
    def is_endless(self) -> bool:
        return self.last is sympy.oo

    @property
    def symbols(self) -> set[Exact]:
        values = (self.up, self.down, self.last, *filter(None, self.ends))
        return {symbol for value in values for symbol in value.free_symbols} - {K}

    @property
    def is_uniform(self) -> bool:
        return not (self.up.has(K) or self.down.has(K))

    def moves(self, state: Exact) -> tuple[Exact, Exact]:
        """The chances to go up and to go down. A state in letters lies between the ends."""

        def rate(formula: Exact) -> Exact:
            return simplified(put_in(formula, {K: state}))

        if state not in (0, self.last):
            return rate(self.up), rate(self.down)
        own = self.ends[state != 0]
        away = rate((self.up if state == 0 else self.down) if own is None else own)
        return (away, ZERO) if state == 0 else (ZERO, away)

    def stay(self, state: Exact) -> Exact:
        return simplified(ONE - sum(self.moves(state)))

    def absorbs(self, end: Exact) -> bool:
        return end is not sympy.oo and self.stay(end) == 1

    def at(self, point: Point) -> "RandomWalk":
        up, down, last = (put_in(value, point) for value in (self.up, self.down, self.last))
        low, high = (end and put_in(end, point) for end in self.ends)
        return RandomWalk(up, down, last, (low, high))

    def fault(self) -> tuple[int, str] | None:
        """A state whose rates are no probabilities, and why. The walk has no symbols."""
        for state in self._critical_states():
            up, down = self.moves(ONE * state)
            for name, value in (("up", up), ("down", down), ("up + down", up + down)):
                if not (value.is_real and 0 <= value <= 1):
                    return state, f"{name} is {value if value.is_real else 'undefined'}"
        return None

    def standstill(self) -> int | None:
        """A state between the ends from which one of the two moves cannot be made."""
        inner = (state for state in self._critical_states() if state not in (0, self.last))
        return next((state for state in inner if 0 in self.moves(ONE * state)), None)

    def _critical_states(self) -> Iterator[int]:
        """A ratio of polynomials keeps its sign between its zeros and poles."""
        top = None if self.is_endless else int(self.last)
        rates = (self.up, self.down, ONE - self.up - self.down)
        yield from (0, 1)
        near = {2, *([top - 1, top] if top else [])}
        for rate in (rate for rate in rates if rate.has(K)):
            if not is_ratio_of_polynomials(rate):
                near |= {*range(top or _STATES_TESTED), 900}
                continue
            for side in sympy.fraction(sympy.together(rate)):
                for (low, high), _ in sympy.Poly(side, K).intervals(eps=1):
                    near |= {*range(int(low) - 1, int(high) + 3)}
        yield from sorted(state for state in near if state > 1 and (top is None or state <= top))

    def samples(self) -> Iterator[Point]:
        """Values of the symbols at which all the rates are probabilities."""
        symbols = sorted(self.symbols, key=str)
        choices = [_SIZES if self.last.has(symbol) else _VALUES for symbol in symbols]
        for values in product(*choices):
            point = dict(zip(symbols, values, strict=True))
            if self.at(point).fault() is None:
                yield point


def is_ratio_of_polynomials(rate: Exact) -> bool:
    """In k and any other symbols, with rational coefficients."""
    powers = (power.exp.is_Integer for power in rate.atoms(sympy.Pow))
    others = rate.atoms(sympy.Function, sympy.Min, sympy.Max, sympy.Sum, sympy.Product)
    return all(powers) and not others and not rate.atoms(sympy.NumberSymbol)
