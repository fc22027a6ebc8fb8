"""The kinds of feature. Each gives the factors that its value puts into a class's score."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TypeAlias

import sympy
from msgspec import Struct

from derive.errors import InputError
from derive.exact.events import Event, Variable, Word
from derive.exact.expressions import Add, Call, Frac, Mul, Neg, Node, Power, Value, integer
from derive.exact.values import ONE, Exact
from derive.models.tables import ProbabilityTable
from derive.models.tallies import Tally
from derive.models.words import words_in
from derive.records import replace
from derive.typed_math.entries import parse_entry


class Density(Struct, frozen=True):
    """A normal density at a point."""

    at: Exact
    mean: Exact
    variance: Exact
    decimal: bool

    @property
    def exponent(self) -> Exact:
        return -((self.at - self.mean) ** 2) / (2 * self.variance)

    @property
    def value(self) -> Exact:
        return sympy.exp(self.exponent) / sympy.sqrt(2 * sympy.pi * self.variance)

    def squared_distance(self) -> Node:
        """(x − μ)² / (2σ²), with the numbers in place."""
        at, mean, variance = (Value(v, self.decimal) for v in (self.at, self.mean, self.variance))
        gap = at if self.mean == 0 else Add((at, Neg(mean)))
        return Frac(Power(gap, integer(2)), Mul((integer(2), variance)))

    def working(self) -> Node:
        spread = Mul((Value(2 * sympy.pi), Value(self.variance, self.decimal)))
        scale = Frac(integer(1), Call("sqrt", (spread,)))
        return Mul((scale, Call("exp", (Neg(self.squared_distance()),))))


class ScoreFactor(Struct, frozen=True):
    """One factor of a score: the probability or density of an outcome, to some power."""

    outcome: Event | Word
    origin: Tally | Density | Value
    power: int = 1

    @property
    def value(self) -> Exact:
        return self.origin.exact if isinstance(self.origin, Value) else self.origin.value

    @property
    def shown(self) -> Node:
        """The factor's value as it is printed in a product."""
        if isinstance(self.origin, Density):
            return Value(self.value)
        return self.origin.fraction() if isinstance(self.origin, Tally) else self.origin

    @property
    def working(self) -> Node:
        """The factor written out, with every count or parameter that it comes from."""
        return self.origin if isinstance(self.origin, Value) else self.origin.working()


def product_of(terms: Iterable[ScoreFactor]) -> Exact:
    # Most words of a large vocabulary share a few values, so equal ones are collected first.
    powers: Counter[Exact] = Counter()
    for term in terms:
        powers[term.value] += term.power
    return sympy.Mul(*(value**power for value, power in powers.items()))


class Categorical(Struct, frozen=True, eq=False):
    """A feature with states, or the class itself. `tallies` is keyed like the table's rows."""

    table: ProbabilityTable
    tallies: Mapping[tuple[str, ...], Mapping[str, Tally]] = {}

    @property
    def variable(self) -> Variable:
        return self.table.variable

    @property
    def estimated(self) -> bool:
        return bool(self.tallies)

    def terms(self, state: str, label: str) -> list[ScoreFactor]:
        event = Event(self.variable, state)
        if self.tallies:
            return [ScoreFactor(event, self.tallies[(label,) * len(self.table.parents)][state])]
        at = dict.fromkeys(self.table.parents, label) | {self.variable: state}
        return [ScoreFactor(event, self.table.entry(at))]


class Gaussian(Struct, frozen=True, eq=False):
    """Means, variances and any samples are keyed by class."""

    variable: Variable
    means: Mapping[str, Exact]
    variances: Mapping[str, Exact]
    shared: bool  # one variance for all classes
    decimal: bool = True
    samples: Mapping[str, tuple[Exact, ...]] = {}

    @property
    def estimated(self) -> bool:
        return bool(self.samples)

    def moments(self, label: str) -> tuple[Value, Value]:
        return Value(self.means[label], self.decimal), Value(self.variances[label], self.decimal)

    def density(self, at: Exact, label: str) -> Density:
        return Density(at, self.means[label], self.variances[label], self.decimal)

    def terms(self, text: str, label: str) -> list[ScoreFactor]:
        return [
            ScoreFactor(Event(self.variable, text), self.density(self.measurement(text), label))
        ]

    def measurement(self, text: str) -> Exact:
        try:
            value = parse_entry(text)
        except InputError as error:
            raise InputError(f"{self.variable.name} is a measurement: {error.cause}") from None
        if value.has(sympy.oo, -sympy.oo):
            raise InputError(f"{self.variable.name} needs a finite value, not {text}.")
        return value


class WordCounts(Struct, frozen=True):
    """One class's words: how often each occurs or, for Bernoulli, in how many documents."""

    counts: Mapping[str, int]
    unseen: Tally  # of a word that the class never uses

    def __getitem__(self, word: str) -> Tally:
        return replace(self.unseen, count=self.counts.get(word, 0))


class TextFeature(Struct, frozen=True, eq=False, dict=True):
    """A multinomial text is a sequence of words; a Bernoulli one, a set of them."""

    variable: Variable
    bernoulli: bool
    vocabulary: tuple[str, ...]
    rows: Mapping[str, WordCounts | Mapping[str, Value]]  # by class

    @property
    def estimated(self) -> bool:
        return any(isinstance(row, WordCounts) for row in self.rows.values())

    @cached_property
    def positions(self) -> dict[str, int]:
        return {word: position for position, word in enumerate(self.vocabulary)}

    def word_term(self, word: str, label: str, absent: bool = False, power: int = 1) -> ScoreFactor:
        origin = self.rows[label][word]
        if absent and isinstance(origin, Tally):
            origin = origin.complement()
        elif absent and isinstance(origin, Value):
            origin = Value(ONE - origin.exact, origin.decimal)
        return ScoreFactor(Word(self.variable, word, absent), origin, power)

    def terms(self, text: str, label: str) -> list[ScoreFactor]:
        counts = Counter(word for word in words_in(text) if word in self.positions)
        if self.bernoulli:
            return [self.word_term(word, label, word not in counts) for word in self.vocabulary]
        return [self.word_term(word, label, power=count) for word, count in counts.items()]

    def unknown_words(self, text: str) -> list[str]:
        return [word for word in dict.fromkeys(words_in(text)) if word not in self.positions]


Feature: TypeAlias = Categorical | Gaussian | TextFeature
