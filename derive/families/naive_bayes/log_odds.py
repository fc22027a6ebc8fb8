"""log P(a | x) − log P(b | x) as a polynomial, and the symbols by which features enter it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal

import sympy
from msgspec import Struct

from derive.errors import InputError
from derive.exact.arithmetic import CONSTANTS, FUNCTIONS
from derive.exact.events import Assignment, Event, Variable, Word, as_events
from derive.exact.expressions import Add, Call, Digits, Frac, Mul, Neg, Node, Prob, Value, add, mul
from derive.exact.values import ONE, ZERO, Exact, exact_sum, rounded
from derive.families.naive_bayes.features import Feature, Gaussian, ScoreFactor, TextFeature
from derive.families.naive_bayes.model import NaiveBayes
from derive.models.tallies import Tally
from derive.solvers.posteriors import is_short


class Coordinate(Struct, frozen=True):
    """A measurement, a word's count, or 1 if an outcome holds and 0 if not."""

    symbol: Exact
    meaning: Literal["measurement", "count", "indicator"]
    subject: Variable | Event | Word


class Namer:
    """Hands out names that `parse_exact` reads as symbols, and that mean nothing else."""

    def __init__(self, model: NaiveBayes) -> None:
        self._taken = {*FUNCTIONS, *CONSTANTS, *map(str, model.symbols)}

    def name(self, wanted: str) -> str:
        stem = "_".join(re.findall(r"[^\W_]+", wanted))
        if not (stem.isidentifier() and stem[0].isalpha()):
            stem = f"x_{stem}" if f"x_{stem}".isidentifier() and stem else "x"
        name, number = wanted if re.fullmatch(r"[A-Za-z]\w*", wanted, re.ASCII) else stem, 1
        while name in self._taken:
            name, number = f"{stem}_{number}", number + 1
        self._taken.add(name)
        return name

    def letter(self, choices: str) -> str:
        """A letter with which no other name starts, so that any subscript may follow it."""
        heads = {re.sub(r"[_\d].*", "", name) for name in self._taken}
        return self.name(next((letter for letter in choices if letter not in heads), choices[0]))

    def coordinates(self, features: Iterable[Feature]) -> dict[Variable, list[Coordinate]]:
        """Features that are one number go first, so that they keep their own names."""
        features = list(features)
        found = {f.variable: self._of(f) for f in sorted(features, key=is_number, reverse=True)}
        return {feature.variable: found[feature.variable] for feature in features}

    def _of(self, feature: Feature) -> list[Coordinate]:
        variable = feature.variable

        def symbol(*suffix: str) -> Exact:
            return sympy.Symbol(self.name("_".join([variable.name, *suffix])))

        if isinstance(feature, Gaussian):
            return [Coordinate(symbol(), "measurement", variable)]
        if isinstance(feature, TextFeature):
            return [
                Coordinate(
                    symbol(w), "indicator" if feature.bernoulli else "count", Word(variable, w)
                )
                for w in feature.vocabulary
            ]
        if variable.is_boolean:
            return [Coordinate(symbol(), "indicator", Event(variable, variable.true_state))]
        return [Coordinate(symbol(s), "indicator", Event(variable, s)) for s in variable.states]


def is_number(feature: Feature) -> bool:
    """Whether the feature enters as one number: a measurement, or 1 for true and 0 for false."""
    return isinstance(feature, Gaussian) or feature.variable.is_boolean


class Polynomial(Struct, frozen=True):
    """The sum of weight × monomial, plus the offset, plus the log of the product of the odds."""

    weights: Mapping[Exact, Exact] = {}
    offset: Exact = ZERO
    odds: tuple[Exact, ...] = ()

    def __add__(self, other: "Polynomial") -> "Polynomial":
        weights = {**self.weights, **other.weights}  # no two features share a monomial
        return Polynomial(weights, self.offset + other.offset, self.odds + other.odds)

    @property
    def logarithm(self) -> Exact:
        product = sympy.Mul(*self.odds)
        return sympy.log(product) if is_short(product) else exact_sum(map(sympy.log, self.odds))

    @property
    def constant(self) -> Exact:
        return self.offset + self.logarithm

    @property
    def value(self) -> Exact:
        return sympy.Add(*(weight * x for x, weight in self.weights.items()), self.constant)

    @property
    def degree(self) -> int:
        return max((1 + monomial.is_Pow for monomial in self._monomials), default=0)

    @property
    def _monomials(self) -> list[Exact]:
        present = (monomial for monomial, weight in self.weights.items() if weight != 0)
        return sorted(present, key=lambda monomial: not monomial.is_Pow)

    def weight(self, monomial: Exact) -> Exact:
        return self.weights.get(monomial, ZERO)

    def at(self, x: Exact, value: Exact) -> "Polynomial":
        """With a value in place of one feature."""
        weights = {m: weight for m, weight in self.weights.items() if m not in (x, x**2)}
        offset = self.offset + self.weight(x) * value + self.weight(x**2) * value**2
        return Polynomial(weights, offset, self.odds)

    def node(self) -> Node:
        terms = [*(self.weights[x] * x for x in self._monomials), self.offset, self.logarithm]
        return add(Value(term) for term in terms if term != 0)

    def in_decimals(self) -> Node | None:
        """With rounded coefficients, unless they are whole or hold symbols."""
        terms = [(self.weights[x], [Value(x)]) for x in self._monomials]
        terms += [(self.constant, [])] if self.constant != 0 else []
        if any(c.free_symbols for c, _ in terms) or all(c.is_Integer for c, _ in terms):
            return None
        nodes: list[Node] = []
        for coefficient, monomial in terms:
            digits = rounded(coefficient)
            unit = monomial and abs(coefficient) == 1
            size = mul(monomial if unit else [Digits(abs(digits)), *monomial])
            nodes.append(Neg(size) if digits < 0 else size)
        return add(nodes)


class Contribution(Struct, frozen=True):
    """One log ratio in the log-odds: its links from the definition on, and what it comes to."""

    working: tuple[Node, ...]
    polynomial: Polynomial


def _log_ratio(above: Node, below: Node) -> Node:
    return Call("log", (Frac(above, below),))


class LogOdds:
    """The contributions to the log-odds of one class against another."""

    def __init__(self, model: NaiveBayes, pair: tuple[str, str]) -> None:
        self._model, self._pair = model, pair
        self._classes = [(Event(model.target, label),) for label in pair]

    def name(self, events: tuple[Event, ...]) -> Node:
        """log P(events | a)/P(events | b)."""
        return _log_ratio(*(Prob(events, given) for given in self._classes))

    def prior(self) -> Contribution:
        ours, theirs = (self._model.prior.terms(label, label)[0] for label in self._pair)
        if 0 in (ours.value, theirs.value):
            raise InputError("a class with a prior of zero never wins, so there is no boundary.")
        names = _log_ratio(*(Prob(events) for events in self._classes))
        numbers = [_log_ratio(ours.shown, theirs.shown)] if ours.value.is_number else []
        return Contribution((names, *numbers), Polynomial(odds=(ours.value / theirs.value,)))

    def observed(self, known: Assignment) -> Contribution:
        ours, theirs = (self._model.likelihood(known, label) for label in self._pair)
        if 0 in (ours, theirs):
            raise InputError("the evidence rules out one of the classes, so there is no threshold.")
        working = (self.name(as_events(known)), _log_ratio(Value(ours), Value(theirs)))
        return Contribution(working, Polynomial(odds=(ours / theirs,)))

    def feature(self, feature: Feature, coordinates: Sequence[Coordinate]) -> Contribution:
        if isinstance(feature, Gaussian):
            return self._gaussian(feature, coordinates[0].symbol)
        weights, odds = {}, []
        terms: list[Node] = []
        for coordinate in coordinates:
            x, ratios = coordinate.symbol, []
            for exponent, (ours, theirs) in zip(
                (x, 1 - x), self._outcomes(feature, coordinate.subject), strict=False
            ):
                ratios.append(self._ratio(ours, theirs))
                if ours.value != 0:
                    terms.append(Mul((Value(exponent), _log_ratio(ours.shown, theirs.shown))))
            weights[x] = sympy.log(ratios[0] / sympy.Mul(*ratios[1:]))
            odds += ratios[1:]
        return Contribution((add(terms),), Polynomial(weights, odds=tuple(odds)))

    def _outcomes(self, feature: Feature, subject: object) -> Iterator[list[ScoreFactor]]:
        """The two classes' entries for a coordinate's 1 and, if it has a factor too, for its 0."""
        if isinstance(feature, TextFeature) and isinstance(subject, Word):
            for absent in (False, True)[: 1 + feature.bernoulli]:
                yield [feature.word_term(subject.word, label, absent) for label in self._pair]
        elif isinstance(subject, Event) and subject.state is not None:
            variable = subject.variable
            for state in [subject.state, *([variable.false_state] if variable.is_boolean else [])]:
                yield [feature.terms(state, label)[0] for label in self._pair]

    def _ratio(self, ours: ScoreFactor, theirs: ScoreFactor) -> Exact:
        """1 for an outcome that neither class has: it says nothing about these two."""
        if (ours.value == 0) == (theirs.value == 0):
            return ours.value / theirs.value if ours.value != 0 else ONE
        outcome, label = ours.outcome, self._pair[theirs.value == 0]
        if isinstance(outcome, Word):
            fact = f"{'always' if outcome.absent else 'never'} has the word '{outcome.word}'"
        else:
            fact = f"never has {outcome.variable.name}={outcome.state}"
        remedy = " Set 'smoothing' above 0." if isinstance(ours.origin, Tally) else ""
        raise InputError(f"the log-odds are infinite, since the class '{label}' {fact}.{remedy}")

    def _gaussian(self, feature: Gaussian, x: Exact) -> Contribution:
        ours, theirs = (feature.density(x, label) for label in self._pair)
        (m, v), (n, w) = (ours.mean, ours.variance), (theirs.mean, theirs.variance)
        squares: list[Node] = [theirs.squared_distance(), Neg(ours.squared_distance())]
        if v == w:
            polynomial = Polynomial({x: (m - n) / v}, (n**2 - m**2) / (2 * v))
        else:
            weights = {x**2: 1 / (2 * w) - 1 / (2 * v), x: m / v - n / w}
            polynomial = Polynomial(weights, n**2 / (2 * w) - m**2 / (2 * v), (sympy.sqrt(w / v),))
            scales = _log_ratio(Value(w, feature.decimal), Value(v, feature.decimal))
            squares.append(Mul((Value(ONE / 2), scales)))
        working = (_log_ratio(ours.working(), theirs.working()), Add(tuple(squares)))
        return Contribution(working, polynomial)
