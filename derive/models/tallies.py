"""Probabilities estimated from counts, and the pseudo-counts that smooth them."""

from collections.abc import Mapping
from functools import lru_cache

from msgspec import Struct

from derive.exact.events import Variable
from derive.exact.expressions import Add, Frac, Node, Value, equation, integer
from derive.exact.values import ZERO, Exact, exact_sum, tidy


class Tally(Struct, frozen=True):
    """(count + extra) / (total + extra_total)."""

    count: int
    total: int
    extra: Exact = ZERO
    extra_total: Exact = ZERO

    @property
    def value(self) -> Exact:
        return _quotient(self)

    @property
    def smoothed(self) -> bool:
        return bool(self.extra_total != 0)

    def fraction(self) -> Frac:
        """3/12: unreduced, so that the counts show."""
        above, below = self.count + self.extra, self.total + self.extra_total
        return Frac(Value(above, decimal=True), Value(below, decimal=True))

    def working(self) -> Frac:
        """(2 + 1)/(9 + 3)."""
        return Frac(_plus(self.count, self.extra), _plus(self.total, self.extra_total))

    def worked(self) -> Node:
        """(2 + 1)/(9 + 3) = 3/12, or just the fraction if nothing is added."""
        return equation(self.working(), self.fraction()) if self.smoothed else self.fraction()

    def complement(self) -> "Tally":
        extra = self.extra_total - self.extra
        return Tally(self.total - self.count, self.total, extra, self.extra_total)


@lru_cache(maxsize=16384)
def _quotient(tally: Tally) -> Exact:
    return tidy((tally.count + tally.extra) / (tally.total + tally.extra_total))


def _plus(count: int, extra: Exact) -> Node:
    return integer(count) if extra == 0 else Add((integer(count), Value(extra, decimal=True)))


class Smoothing(Struct, frozen=True):
    k: Exact = ZERO
    beta: tuple[Exact, Exact] | None = None
    mode: bool = False  # whether the Beta posterior's mode is taken, and not its mean

    @property
    def pair(self) -> tuple[Exact, Exact]:
        """The pseudo-counts of something with two values: for true, and for false."""
        if self.beta is None:
            return self.k, self.k
        return self.beta[0] - int(self.mode), self.beta[1] - int(self.mode)

    def tallies(self, variable: Variable, counts: Mapping[str, int]) -> dict[str, Tally]:
        extras = dict.fromkeys(variable.states, self.k)
        if len(extras) == 2:
            extras[variable.true_state], extras[variable.false_state] = self.pair
        total, extra_total = sum(counts.values()), exact_sum(extras.values())
        return {s: Tally(counts.get(s, 0), total, extras[s], extra_total) for s in variable.states}
