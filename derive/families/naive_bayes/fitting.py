"""Estimating the prior and each feature from labelled rows."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import chain
from typing import TypeVar

import sympy
from msgspec import Struct

from derive.errors import InputError
from derive.exact.events import Variable
from derive.exact.values import Exact
from derive.families.naive_bayes.features import Categorical, Gaussian, TextFeature, WordCounts
from derive.models import data_columns
from derive.models.tables import ProbabilityTable
from derive.models.tallies import Smoothing, Tally
from derive.models.words import vocabulary, words_in
from derive.reading.sheets import Sheet

_Cell = TypeVar("_Cell")
_GAP_REMEDY = "Such a row still counts for its class and its other features."


class Training(Struct, frozen=True, eq=False):
    """The labelled rows, and the conventions by which estimates are made from them."""

    sheet: Sheet
    target: Variable
    labels: tuple[str, ...]  # of each row
    smoothing: Smoothing
    smooth_prior: bool
    unbiased: bool
    shared_variance: bool
    most_words: int | None
    stop_words: frozenset[str]
    listed: Sheet  # as in the file, where `sheet` repeats each row as often as it occurs
    counted_by: str | None  # the last column of `listed`, if it says how often that is

    def prior(self) -> Categorical:
        smoothing = self.smoothing if self.smooth_prior else Smoothing()
        return _counted(self.target, (), {(): smoothing.tallies(self.target, Counter(self.labels))})

    def categorical(self, variable: Variable) -> Categorical:
        states = data_columns.declared_states_in(self.sheet, variable)
        data_columns.warn_of_gaps(self.sheet, variable.name, states, _GAP_REMEDY)
        tallies: dict[tuple[str, ...], Mapping[str, Tally]] = {}
        for label, seen in self.by_class(states).items():
            tallies[label,] = row = self.smoothing.tallies(variable, Counter(seen))
            _refuse_nothing_over_nothing(row[variable.states[0]], label)
        return _counted(variable, (self.target,), tallies)

    def text(self, variable: Variable, bernoulli: bool, words: Sequence[str] | None) -> TextFeature:
        documents = [words_in(cell) for cell in data_columns.cells(self.sheet, variable.name)]
        words = words or vocabulary(documents, self.stop_words, self.most_words)
        if not words:
            raise InputError("the column has no words to count.")
        rows = {}
        for label, own in self.by_class(documents).items():
            found = Counter(chain.from_iterable(map(set, own) if bernoulli else own))
            counts = {word: found[word] for word in words if word in found}
            if bernoulli:
                present, absent = self.smoothing.pair
                unseen = Tally(0, len(own), present, present + absent)
            else:
                k = self.smoothing.k
                unseen = Tally(0, sum(counts.values()), k, k * len(words))
            _refuse_nothing_over_nothing(unseen, label)
            rows[label] = WordCounts(counts, unseen)
        return TextFeature(variable, bernoulli, tuple(words), rows)

    def gaussian(self, variable: Variable) -> Gaussian:
        numbers = self.sheet.numbers(variable.name)
        data_columns.warn_of_gaps(self.sheet, variable.name, numbers, _GAP_REMEDY)
        samples = self.by_class(numbers)
        if empty := [label for label, values in samples.items() if not values]:
            raise InputError(f"no row of the class '{empty[0]}' has a value, so it has no mean.")
        means = {label: sum(own, Fraction()) / len(own) for label, own in samples.items()}
        variances: dict[str, Exact] = {}
        for group in [list(samples)] if self.shared_variance else [[label] for label in samples]:
            squares = [(x - means[label]) ** 2 for label in group for x in samples[label]]
            if not any(squares):
                raise _no_spread(group, samples)
            variance = sum(squares, Fraction()) / (len(squares) - self.unbiased * len(group))
            variances |= dict.fromkeys(group, _exact(variance))
        return Gaussian(
            variable,
            {label: _exact(mean) for label, mean in means.items()},
            variances,
            self.shared_variance,
            samples={label: tuple(map(_exact, own)) for label, own in samples.items()},
        )

    def by_class(self, values: Iterable[_Cell | None]) -> dict[str, list[_Cell]]:
        """A column's values in each class, less those that are missing."""
        groups: dict[str, list[_Cell]] = {label: [] for label in self.target.states}
        for label, value in zip(self.labels, values, strict=True):
            if value is not None:
                groups[label].append(value)
        return groups


def _counted(
    variable: Variable,
    parents: tuple[Variable, ...],
    tallies: Mapping[tuple[str, ...], Mapping[str, Tally]],
) -> Categorical:
    rows = {key: tuple(tally.value for tally in row.values()) for key, row in tallies.items()}
    return Categorical(ProbabilityTable(variable, parents, rows, decimal=False), tallies)


def _exact(number: Fraction) -> Exact:
    return sympy.Rational(number.numerator, number.denominator)


def _refuse_nothing_over_nothing(tally: Tally, label: str) -> None:
    if not tally.total and not tally.smoothed:
        raise InputError(
            f"the class '{label}' has nothing to count here, so its estimates would be 0/0. "
            "Add rows, or set 'smoothing'."
        )


def _no_spread(group: Sequence[str], samples: Mapping[str, Sequence[Fraction]]) -> InputError:
    consequence = "so its variance is zero and it has no normal density."
    if all(len(set(own)) == 1 for own in samples.values()):
        why = "it is constant within every class"
        if all(len(own) == 1 for own in samples.values()):
            why = "every class has only one row with a value"
        return InputError(f"{why}, {consequence} Add rows, make it categorical or leave it out.")
    why = f"it is constant in the class '{group[0]}'"
    if len(samples[group[0]]) == 1:
        why = f"the class '{group[0]}' has only one row with a value"
    return InputError(f"{why}, {consequence} Add rows, or set 'shared_variance: true'.")
