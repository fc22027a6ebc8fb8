"""A classifier's accuracy, precision, recall and F1 on a file of labelled rows."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import sympy
from msgspec import Struct
from pydantic import TypeAdapter, ValidationError

from derive.errors import InputError
from derive.exact.events import Variable
from derive.exact.values import Exact, exact_text
from derive.families.naive_bayes.features import Categorical, Feature, Gaussian, TextFeature
from derive.families.naive_bayes.model import NaiveBayes
from derive.families.naive_bayes.questions.conventions import conventions_for
from derive.models import data_columns
from derive.models.records import Records, inline, read_labelled_records
from derive.models.tallies import Tally
from derive.models.words import words_in
from derive.reading.places import Place
from derive.reading.schemas import Names
from derive.reading.sheets import Sheet
from derive.slow_imports import numpy
from derive.solvers.comparing import largest, refuse_symbols
from derive.solvers.derivation import Derivation, step
from derive.solvers.questions import Question
from derive.solvers.registry import Options, answers, misshapen

if TYPE_CHECKING:
    from numpy.typing import NDArray


MOST_LABELS = 250
MOST_LABELS_DRAWN = 12

# Rounding errors in a log score stay far below this share of its size, plus a thousand.
_DOUBT = 1e-9

_Logs: TypeAlias = "NDArray[numpy.float64]"  # a row per record, and a column per class


class Measures(Struct, frozen=True):
    """One class's. A measure with a total of zero is undefined."""

    label: str
    precision: Tally
    recall: Tally
    f1: Tally


@answers("evaluate(test.csv)", NaiveBayes)
def evaluate(model: NaiveBayes, question: Question, options: Options) -> Derivation:
    if len(question.items) != 1 or question.items[0].values or question.given:
        raise misshapen(model, question)
    refuse_symbols(model.symbols, "each prediction")
    name = question.items[0].name
    sheet = _test_rows(model, name, options)
    typed = data_columns.states_in(sheet, model.target)
    sheet, actual = (
        data_columns.labelled_rows(sheet, model.target.name, typed),
        list(filter(None, typed)),
    )
    labels = _labels(model, sheet, actual)
    predicted = predictions(model, sheet)
    pairs = Counter(zip(actual, predicted.labels, strict=True))
    confusion = {true: {guess: pairs[true, guess] for guess in labels} for true in labels}
    accuracy = Tally(sum(pairs[label, label] for label in labels), len(actual))
    steps = (
        step(
            "naive_bayes/evaluation.confusion",
            rows=len(actual),
            predicted=predicted,
            labels=labels if len(labels) <= MOST_LABELS_DRAWN else None,
            counts=[list(row.values()) for row in confusion.values()],
        ),
        step("naive_bayes/evaluation.measures", rows=[_measures(c, confusion) for c in labels]),
        step(
            "naive_bayes/evaluation.accuracy",
            accuracy=accuracy,
            answer={"accuracy": accuracy.value, "confusion": confusion},
        ),
    )
    return Derivation(
        step("naive_bayes/evaluation.ask", name=name),
        "other",
        steps,
        (
            *conventions_for(model, model.variables),
            step("naive_bayes/evaluation.rows", sheet=sheet),
        ),
        attachments={name: inline(sheet)},
    )


def _test_rows(model: NaiveBayes, name: str, options: Options) -> Sheet:
    """A key's own copy, or else the file in the options' folder, or else in the current one."""
    try:
        typed: Records = TypeAdapter(Records).validate_python(options.attachments.get(name, name))
    except ValidationError:
        raise InputError(f"the stored copy of {name} is not a list of rows.") from None
    folder = options.folder if (options.folder / name).is_file() else Path()
    measured = {v.name: isinstance(model.features.get(v), Gaussian) for v in model.variables}
    features = [variable.name for variable in model.features]
    named = TypeAdapter(Names).validate_python(model.source.get("columns") or [])
    sheet = read_labelled_records(typed, Place(name, folder), model.target.name, features, named)
    return data_columns.narrowed(sheet, measured)


def _labels(model: NaiveBayes, sheet: Sheet, actual: list[str]) -> list[str]:
    labels = list(dict.fromkeys([*model.classes, *actual]))
    if new := labels[len(model.classes) :]:
        row = sheet.rows[actual.index(new[0])]
        if len(labels) > MOST_LABELS:
            cause = f"{len(new):,} classes here, such as '{new[0]}', are not the model's."
            raise InputError(cause, sheet.location(row))
        cause = f"'{new[0]}' is not a class of the model, so its rows count as mistakes."
        data_columns.warn(sheet, row, cause)
    return labels


def _measures(label: str, confusion: Mapping[str, Mapping[str, int]]) -> Measures:
    hits, actual = confusion[label][label], sum(confusion[label].values())
    predicted = sum(row[label] for row in confusion.values())
    precision, recall = Tally(hits, predicted), Tally(hits, actual)
    return Measures(label, precision, recall, Tally(2 * hits, predicted + actual))


class Predictions(Struct, frozen=True):
    labels: list[str]
    tied: int  # rows whose highest score several classes share
    all_zero: int  # rows for which every score is zero
    skipped: int  # cells that were missing, or held a value that training never saw


class _Column(Struct, frozen=True):
    values: Sequence[str | None]  # as a question would give them
    logs: _Logs


def predictions(model: NaiveBayes, sheet: Sheet) -> Predictions:
    """A tie goes to the class that comes first alphabetically."""
    found = {v: _column(feature, model.classes, sheet) for v, feature in model.features.items()}
    prior = numpy.array([_log(entry) for entry in model.prior.table.entries()])
    totals = sum((column.logs for column in found.values()), prior)
    best = totals.max(axis=1, keepdims=True)
    all_zero = numpy.isneginf(best[:, 0])
    contenders = ~(totals < best - _DOUBT * (1000 + abs(best)))  # NaN rules nothing out
    labels, tied = [], 0
    decided: dict[tuple[str | None, ...], list[str]] = {}
    for index, flags in enumerate(contenders.tolist()):
        winners = [label for label, flag in zip(model.classes, flags, strict=True) if flag]
        if len(winners) > 1 and not all_zero[index]:
            row = tuple(column.values[index] for column in found.values())
            if row not in decided:
                decided[row] = _exactly(model, dict(zip(found, row, strict=True)), winners)
            winners = decided[row]
            tied += len(winners) > 1
        labels.append(min(winners))
    skipped = sum(value is None for column in found.values() for value in column.values)
    return Predictions(labels, tied, int(all_zero.sum()), skipped)


def _exactly(model: NaiveBayes, row: dict[Variable, str | None], labels: list[str]) -> list[str]:
    known = {variable: value for variable, value in row.items() if value is not None}
    return largest({label: model.score(known, label) for label in labels})


def _log(value: Exact) -> float:
    if value.is_Rational:
        return math.log(value.p) - math.log(value.q) if value.p else -math.inf
    return float(sympy.log(value))


def _column(feature: Feature, classes: Sequence[str], sheet: Sheet) -> _Column:
    if isinstance(feature, Categorical):
        return _categorical(feature, sheet)
    if isinstance(feature, Gaussian):
        return _gaussian(feature, classes, sheet)
    return _text(feature, classes, sheet)


def _categorical(feature: Categorical, sheet: Sheet) -> _Column:
    variable = feature.variable
    positions = {state: position for position, state in enumerate(variable.states)}
    states = data_columns.states_in(sheet, variable)
    for row, state in zip(sheet.rows, states, strict=True):
        if state is not None and state not in positions:
            cause = f"'{state}' is not a value of {variable.name} that the model knows."
            data_columns.warn(sheet, row, f"{cause} Any such cell is left out of its row's scores.")
            break
    logs = numpy.array([[*map(_log, row), 0.0] for row in feature.table.rows.values()]).T
    indices = [positions.get(state or "", -1) for state in states]
    return _Column([state if state in positions else None for state in states], logs[indices])


def _gaussian(feature: Gaussian, classes: Sequence[str], sheet: Sheet) -> _Column:
    numbers = sheet.numbers(feature.variable.name)
    logs = numpy.zeros((len(numbers), len(classes)))
    for position, label in enumerate(classes):
        mean, variance = _fraction(feature.means[label]), _fraction(feature.variances[label])
        scale = -(math.log(math.tau) + _log(feature.variances[label])) / 2
        logs[:, position] = [
            0.0 if x is None else scale - _float((x - mean) ** 2 / (2 * variance)) for x in numbers
        ]
    return _Column([None if x is None else exact_text(sympy.Rational(x)) for x in numbers], logs)


def _fraction(value: Exact) -> Fraction:
    return Fraction(value.p, value.q) if value.is_Rational else Fraction(str(value.evalf(60)))


def _float(number: Fraction) -> float:
    try:
        return float(number)
    except OverflowError:
        return math.nan


def _text(feature: TextFeature, classes: Sequence[str], sheet: Sheet) -> _Column:
    def table(absent: bool) -> _Logs:
        words = feature.vocabulary
        return numpy.array(
            [[_log(feature.word_term(w, c, absent).value) for c in classes] for w in words]
        )

    texts, positions = data_columns.cells(sheet, feature.variable.name), feature.positions
    present = table(absent=False)
    absent = table(absent=True) if feature.bernoulli else None
    logs = numpy.zeros((len(texts), len(classes)))
    for index, text in enumerate(texts):
        used = [positions[word] for word in words_in(text) if word in positions]
        if absent is None:
            logs[index] = present[used].sum(axis=0)
        else:
            factors = absent.copy()
            factors[used] = present[used]
            logs[index] = factors.sum(axis=0)
    return _Column(texts, logs)
