"""A classifier's fitted tables, and each class's likeliest words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, islice
from typing import TypeAlias

from msgspec import Struct

from derive.errors import InputError
from derive.exact.events import Event, StateAlone, Variable, Word
from derive.exact.expressions import (
    Add,
    Equation,
    Frac,
    Neg,
    Node,
    Power,
    Prob,
    Value,
    add,
    equation,
    integer,
    result,
)
from derive.exact.values import Exact, exact_sum
from derive.families.naive_bayes.features import (
    Categorical,
    Gaussian,
    ScoreFactor,
    TextFeature,
    WordCounts,
)
from derive.families.naive_bayes.mistakes import miscounted
from derive.families.naive_bayes.model import NaiveBayes
from derive.families.naive_bayes.questions.conventions import conventions_for
from derive.families.naive_bayes.questions.scoring import factor_name
from derive.mistakes.mistake import WrongAnswer
from derive.models.tallies import Tally
from derive.models.words import words_in
from derive.solvers.comparing import refuse_symbols
from derive.solvers.derivation import Derivation, Step, step
from derive.solvers.queries import events_in
from derive.solvers.questions import Question
from derive.solvers.registry import Options, answers, misshapen

MOST_ROWS_SHOWN = 30
MOST_VALUES_WRITTEN_OUT = 6
_MOST_COLUMNS = 4
DEFAULT_TOP = 10

_Table: TypeAlias = dict[str, list[ScoreFactor]]


class _Row(Struct, frozen=True):
    """One quantity in each class: its value, and the cell that shows where that comes from."""

    variable: Variable
    heading: object
    values: dict[str, Exact]
    cells: list[Node]


class Moments(Struct, frozen=True):
    """One class's row in the working for a Gaussian feature."""

    variable: Variable
    label: str
    mean_working: Node
    variance_working: Node


@answers(
    "estimates(outlook)", NaiveBayes, events=True, suits=lambda model: model.training is not None
)
def estimates(model: NaiveBayes, question: Question, options: Options) -> Derivation:
    if question.given:
        raise misshapen(model, question)
    if model.training is None:
        raise InputError("this model has no 'data', so nothing in it is estimated.")
    asked = events_in(model, question.items)
    events = asked or tuple(Event(variable) for variable in model.variables)
    tables = {event: _terms(model, event) for event in events}
    rows = {name: row for e in events for name, row in _rows(model, e, tables[e]).items()}
    values = {name: row.values for name, row in rows.items()}
    single = len(rows) == 1
    last = step(
        "naive_bayes/estimates.result",
        lines=_lines(model, tables[events[0]]) if single else [],
        tables=[*_by_variable(model, islice(rows.values(), MOST_ROWS_SHOWN))],
        left_out=max(0, len(rows) - MOST_ROWS_SHOWN),
        has_zero=any(
            isinstance(term.origin, Tally) and term.value == 0
            for table in tables.values()
            for terms in table.values()
            for term in terms
        ),
        answer=next(iter(values.values())) if single else values,
    )
    return Derivation(
        step("naive_bayes/estimates.ask", subjects=_subjects(model, asked)),
        "numbers" if single else "table",
        (*_methods(model, events, tables), last),
        conventions_for(model, [event.variable for event in events]),
        lambda: _wrong_answers(model, asked[0]) if single else (),
        labels=lambda: _labels(model, tables.values(), single),
        column_labels=lambda: {label: Event(model.target, label) for label in model.classes},
    )


def _labels(model: NaiveBayes, tables: Iterable[_Table], single: bool) -> dict[str, Prob]:
    """A row holds one probability in each class. A lone row is asked for class by class."""
    labels = {}
    for name, terms in (row for table in tables for row in table.items()):
        outcome, any_class = terms[0].outcome, (Event(model.target),)
        if single:
            return {c: factor_name(model, t, c) for c, t in zip(model.classes, terms, strict=True)}
        is_prior = outcome.variable == model.target
        labels[name] = Prob(any_class) if is_prior else Prob((outcome,), any_class)
    return labels


def _subjects(model: NaiveBayes, asked: Sequence[Event]) -> list[tuple[str, object]]:
    """What is asked for, with all the measurements named together."""
    subjects = [_subject(model, event) for event in asked]
    measured = [subject for kind, subject in subjects if kind == "moments"]
    others = [pair for pair in subjects if pair[0] != "moments"]
    return [*others, ("moments", measured)] if measured else others


def _subject(model: NaiveBayes, event: Event) -> tuple[str, object]:
    feature = model.features.get(event.variable)
    if isinstance(feature, TextFeature):
        words = [Word(event.variable, word) for word in _words(feature, event)]
        return ("words", words) if event.state is not None else ("vocabulary", event.variable)
    if feature is None or isinstance(feature, Gaussian):
        return ("moments" if feature else "prior"), event.variable
    return "states", event


def _words(feature: TextFeature, event: Event) -> Sequence[str]:
    if event.state is None:
        return feature.vocabulary
    words = list(dict.fromkeys(words_in(event.state))) or [event.state]
    if unknown := [word for word in words if word not in feature.positions]:
        raise InputError(f"'{unknown[0]}' is not in the vocabulary of {feature.variable.name}.")
    return words


def _terms(model: NaiveBayes, event: Event) -> _Table:
    """For each probability that was asked for, its entry in each class."""
    name, feature = event.variable.name, model.features.get(event.variable)
    if feature is None:
        return {"prior": [model.prior.terms(label, label)[0] for label in model.classes]}
    if isinstance(feature, Gaussian):
        return {}
    if isinstance(feature, TextFeature):
        words = _words(feature, event)
        return {f"{name}={w}": [feature.word_term(w, c) for c in model.classes] for w in words}
    states = event.variable.states if event.state is None else (event.state,)
    return {f"{name}={s}": [feature.terms(s, c)[0] for c in model.classes] for s in states}


def _rows(model: NaiveBayes, event: Event, table: _Table) -> dict[str, _Row]:
    feature = model.features.get(event.variable)
    if isinstance(feature, Gaussian):
        return {
            f"{event.variable.name} {moment}": _Row(
                event.variable, moment, dict(own), [Value(v, decimal=True) for v in own.values()]
            )
            for moment, own in (("mean", feature.means), ("variance", feature.variances))
        }
    return {
        name: _Row(
            event.variable,
            _alone(terms[0].outcome) if feature else Prob((Event(model.target),)),
            {label: term.value for label, term in zip(model.classes, terms, strict=True)},
            [equation(term.working, term.shown) for term in terms],
        )
        for name, terms in table.items()
    }


def _alone(outcome: Node) -> Node:
    """The table's caption names the feature, so a heading need not."""
    return StateAlone(outcome.variable, outcome.state) if isinstance(outcome, Event) else outcome


def _by_variable(model: NaiveBayes, rows: Iterable[_Row]) -> Iterator[dict[str, object]]:
    """A table for each variable, with a column for each estimate and a row for each class."""
    classes = [Event(model.target, label) for label in model.classes]
    for variable, group in groupby(rows, lambda row: row.variable):
        columns, feature = list(group), model.features.get(variable)
        caption: object = Prob((Event(variable),), (Event(model.target),)) if feature else ()
        grid = [[model.target, *classes], *([each.heading, *each.cells] for each in columns)]
        is_upright = len(columns) > max(_MOST_COLUMNS, len(classes))  # as a list of words is
        header, *body = grid if is_upright else zip(*grid, strict=True)
        yield {
            "caption": variable if isinstance(feature, Gaussian) else caption,
            "header": [variable, *classes] if is_upright else header,
            "rows": body,
        }


def _lines(model: NaiveBayes, table: _Table) -> list[Equation]:
    """A lone probability in each class, by name."""
    (terms,) = table.values()
    return [
        equation(factor_name(model, term, label), term.working, term.shown, *result(term.value))
        for label, term in zip(model.classes, terms, strict=True)
    ]


def _methods(
    model: NaiveBayes, events: Sequence[Event], tables: Mapping[Event, _Table]
) -> Iterator[Step]:
    """How each sort of quantity is estimated, said once."""
    parts = [model.features.get(event.variable, model.prior) for event in events]
    if given := [part.variable for part in parts if not part.estimated]:
        yield step("naive_bayes/estimates.given", variables=list(dict.fromkeys(given)))
    counted = [
        (part, term.origin)
        for part, event in zip(parts, events, strict=True)
        for term, *_ in islice(tables[event].values(), 1)
        if isinstance(term.origin, Tally)
    ]
    if counted:
        yield step(
            "naive_bayes/estimates.counts",
            prior=any(part is model.prior for part, _ in counted),
            values=any(isinstance(p, Categorical) and p is not model.prior for p, _ in counted),
            texts=list({p.variable: p for p, _ in counted if isinstance(p, TextFeature)}.values()),
            smoothed=any(tally.smoothed for _, tally in counted),
        )
    if measured := [part for part in parts if isinstance(part, Gaussian) and part.estimated]:
        unbiased = bool(model.training and model.training.unbiased)
        rows = (row for feature in measured for row in _moments(feature, unbiased))
        shown = list(islice(rows, MOST_ROWS_SHOWN))
        yield step("naive_bayes/estimates.moments", shared=measured[0].shared, rows=shown)


def _moments(feature: Gaussian, unbiased: bool) -> Iterator[Moments]:
    def shown(value: Exact) -> Value:
        return Value(value, decimal=True)

    gaps = {c: [x - feature.means[c] for x in own] for c, own in feature.samples.items()}
    squares = {label: exact_sum(gap**2 for gap in own) for label, own in gaps.items()}
    for label, own in feature.samples.items():
        few = len(own) <= MOST_VALUES_WRITTEN_OUT
        total = add(map(shown, own)) if few else shown(exact_sum(own))
        group = list(gaps) if feature.shared else [label]
        spread = add(shown(squares[member]) for member in group)
        if few and not feature.shared:
            spread = add(Power(shown(gap), integer(2)) for gap in gaps[label])
        count: Node = integer(sum(len(gaps[member]) for member in group))
        below = Add((count, Neg(integer(len(group))))) if unbiased else count
        yield Moments(feature.variable, label, Frac(total, integer(len(own))), Frac(spread, below))


def _wrong_answers(model: NaiveBayes, event: Event) -> Iterator[WrongAnswer]:
    feature = model.features.get(event.variable)
    if isinstance(feature, Categorical | TextFeature):
        (row,) = _terms(model, event).values()
        terms = {label: [term] for label, term in zip(model.classes, row, strict=True)}
        yield from (WrongAnswer(mistake, wrong) for mistake, wrong in miscounted(model, terms))


@answers("top(10)", NaiveBayes, suits=lambda model: model.has_feature(TextFeature))
def top(model: NaiveBayes, question: Question, options: Options) -> Derivation:
    typed, *named = [item.name for item in question.items] or [str(DEFAULT_TOP)]
    count = int(typed) if typed.isascii() and typed.isdigit() and len(typed) < 9 else 0
    if not count or named[1:] or question.given or any(item.values for item in question.items):
        raise misshapen(model, question)
    feature = _text_feature(model, model.variable(named[0]) if named else None)
    ranked = {
        label: {word: feature.word_term(word, label) for word in _ranked(feature, label)[:count]}
        for label in model.classes
    }
    answer = {c: {word: term.value for word, term in own.items()} for c, own in ranked.items()}
    columns = {label: list(own.items())[:MOST_ROWS_SHOWN] for label, own in ranked.items()}
    left_out = max(0, min(count, len(feature.vocabulary)) - MOST_ROWS_SHOWN)
    return Derivation(
        step("naive_bayes/estimates.ask_top", count=count),
        "other",
        (step("naive_bayes/estimates.top", columns=columns, left_out=left_out, answer=answer),),
        conventions_for(model, [feature.variable]),
    )


def _text_feature(model: NaiveBayes, variable: Variable | None) -> TextFeature:
    features = model.features.values()
    texts = [f for f in features if isinstance(f, TextFeature) and variable in (None, f.variable)]
    if not texts:
        raise InputError("top(…) lists words, so it needs a multinomial or Bernoulli feature.")
    if len(texts) > 1:
        raise InputError(f"say which text is meant, as in top(10, {texts[0].variable.name}).")
    return texts[0]


def _ranked(feature: TextFeature, label: str) -> list[str]:
    """Likeliest first, and alphabetically among equals."""
    row = feature.rows[label]
    if isinstance(row, WordCounts):
        return sorted(feature.vocabulary, key=lambda word: (-row.counts.get(word, 0), word))
    refuse_symbols({s for entry in row.values() for s in entry.exact.free_symbols}, "the ranking")
    return sorted(feature.vocabulary, key=lambda word: (-row[word].exact, word))
