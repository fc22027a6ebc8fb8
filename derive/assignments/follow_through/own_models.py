"""The model as a student has it, where an earlier part asks for one of its tables or its graph."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from derive.answers.answer_values import as_json
from derive.assignments.follow_through.fairness import (
    IMPOSSIBLE,
    TRIVIAL,
    flaw_of_a_guess,
    is_distribution,
)
from derive.assignments.follow_through.given import OF_GRAPHS, AnsweredPart, WorkedPart
from derive.assignments.follow_through.replay import Carried, Slip
from derive.errors import InputError
from derive.exact.values import Exact, exact_sum, tidy
from derive.families.naive_bayes.features import Categorical, Gaussian
from derive.families.naive_bayes.model import NaiveBayes
from derive.models.loading import read_stored_model
from derive.models.model import Model
from derive.models.networks.datasets import Dataset
from derive.models.networks.network import Network
from derive.models.sequences.chain import Chain, distribution
from derive.models.tables import ProbabilityTable
from derive.records import replace
from derive.solvers.questions import parse_question
from derive.solvers.registry import question_type

_Rows = Mapping[str, Mapping[str, Exact]]
_MOMENTS = ("mean", "variance")


def describes(given: AnsweredPart, model: Model) -> bool:
    """Whether the part's right answer is a piece of the model."""
    kind, right = given.worked.part.kind, given.right
    if kind in OF_GRAPHS:
        return isinstance(model, Network | NaiveBayes)
    if given.worked.derivation.hides:
        return True
    return kind in ("table", "diagram") and bool(right) and _table_name(model, right) is not None


def outcomes(
    later: WorkedPart, model: Model, earlier: Sequence[AnsweredPart], shown: Sequence[str]
) -> Iterator[Carried]:
    """The later part solved for the student's tables, all at once and one by one, or graph."""
    usable = [
        given
        for given in earlier
        if given.is_wrong
        and given.worked.part.options.set == later.part.options.set
        and _is_worked_from(later, model, given, shown)
    ]
    tables = [given for given in usable if given.worked.part.kind not in OF_GRAPHS]
    for chosen in [*([given] for given in usable), *[tables] * (len(tables) > 1)]:
        flaws = {given.label: _flaw(given, model) for given in chosen}
        own = model
        try:
            for given in chosen:
                own = _with(own, given, given.answer)
            answer = _solved(later, own)
        except InputError:
            if not any(flaws.values()):
                raise
            continue
        is_used = not _is_right(later, answer) or not all(g.is_read for g in chosen)
        yield Carried(answer, frozenset(Slip(*each) for each in flaws.items() if is_used))


def _is_worked_from(
    later: WorkedPart, model: Model, given: AnsweredPart, shown: Sequence[str]
) -> bool:
    """Whether the right earlier answer is enough to solve the later part, by the same method."""
    if given.worked.part.kind in ("graph", "product") and later.part.kind != "counts":
        assert isinstance(model, Network | NaiveBayes)
        own = {child.name: {p.name for p in parents} for child, parents in model.parents.items()}
        right: Any = given.right
        if "graph" in shown or own != {child: {*parents} for child, parents in right.items()}:
            return False
    with suppress(InputError):
        rebuilt, question = (
            _with(model, given, given.right),
            parse_question(later.part.question or ""),
        )
        same = question_type(rebuilt, question).solver is question_type(model, question).solver
        return same and _is_right(later, _solved(later, rebuilt))
    return False


def _is_right(later: WorkedPart, answer: Any) -> bool:
    """Cliques and the like may come in another order."""
    if later.part.kind == "sets":
        right: Any = later.derivation.answer
        return {*map(frozenset, answer)} == {*map(frozenset, right)}
    return as_json(answer) == later.part.answer


def _solved(later: WorkedPart, model: Model) -> Any:
    """The model has the part's values for its symbols already, and its new tables."""
    options = later.part.options.model_copy(update={"set": {}, "after": None})
    return later.part.model_copy(update={"options": options}).solved(model).answer


def _flaw(given: AnsweredPart, model: Model) -> str:
    answer: Any = given.answer
    try:
        _with(model, given, answer)
    except InputError:  # a cycle, or a negative variance
        return IMPOSSIBLE
    if given.worked.part.kind not in OF_GRAPHS:
        return flaw_of_a_guess(given)
    pairs = {frozenset((one, other)) for one, others in answer.items() for other in others}
    return TRIVIAL * (len(pairs) in (0, len(answer) * (len(answer) - 1) // 2))


def _with(model: Model, given: AnsweredPart, answer: Any) -> Model:
    """A row that is no distribution is impossible, so nothing follows from it."""
    if given.worked.part.kind in OF_GRAPHS:
        return _with_graph(model, answer, given.worked.part.kind == "undirected-graph")
    asked = given.worked.derivation.hides
    if isinstance(model, NaiveBayes) and not asked:
        return _with_moments(model, answer)
    answer = {"": answer} if given.worked.part.kind == "numbers" else answer
    rows = {
        name: {state: tidy(value / exact_sum(row.values())) for state, value in row.items()}
        for name, row in answer.items()
        if None not in row.values() and is_distribution(row)
    }
    if isinstance(model, Network):
        return _with_rows(model, rows)
    if isinstance(model, NaiveBayes):
        return _with_categories(model, rows)
    assert isinstance(model, Chain)
    name = asked or _table_name(model, given.right) or ""
    changed = {state: distribution(row, row.values()) for state, row in rows.items()}
    if name == "initial":
        return replace(model, initial=changed.get("", model.initial))
    table: Any = {name: {**getattr(model, name), **changed}}
    return replace(model, **table)


def _with_graph(model: Model, answer: Mapping[str, Sequence[str]], undirected: bool) -> Model:
    variables: Any = {v.name: {"states": [*v.states]} for v in model.variables}
    if undirected:
        edges: Any = [f"{a} - {b}" for a, others in answer.items() for b in others if a < b]
        return read_stored_model({"kind": "factor-graph", "variables": variables, "edges": edges})
    for name, parents in answer.items():
        variables[name]["parents"] = [*parents]
    return read_stored_model({"kind": "bayes-net", "variables": variables})


def _with_rows(network: Network, rows: _Rows) -> Network:
    tables = [_changed(table, rows) for table in network.tables.values()]
    data = network.data and Dataset(network.data.columns, network.data.records, None)
    own = Network(tables, data=data, samples=network.samples)
    own.blanks = network.blanks
    return own


def _changed(table: ProbabilityTable, rows: _Rows) -> ProbabilityTable:
    keys = (key for key in table.rows if table.row_name(key) in rows)
    changed = {key: tuple(rows[table.row_name(key)].values()) for key in keys}
    return replace(table, rows={**table.rows, **changed}) if changed else table


def _with_categories(model: NaiveBayes, rows: _Rows) -> NaiveBayes:
    def own(part: Categorical) -> Categorical:
        table = _changed(part.table, rows)
        return part if table is part.table else Categorical(table)

    features = [own(f) if isinstance(f, Categorical) else f for f in model.features.values()]
    return NaiveBayes(own(model.prior), features, model.training, model.source, model.decimal)


def _with_moments(model: NaiveBayes, rows: _Rows) -> NaiveBayes:
    features = []
    for variable, feature in model.features.items():
        means, variances = (rows.get(f"{variable.name} {each}") for each in _MOMENTS)
        if isinstance(feature, Gaussian) and means and variances:
            if not all(value.is_positive for value in variances.values()):
                raise InputError("a variance must be positive.")
            shared = feature.shared and len({*variances.values()}) == 1
            feature = replace(feature, means=means, variances=variances, shared=shared, samples={})
        features.append(feature)
    return NaiveBayes(model.prior, features, model.training, model.source, model.decimal)


def _table_name(model: Model, right: Any) -> str | None:
    """Which of the model's tables has just these rows. Only a chain's have names."""
    if isinstance(model, Network):
        rows = {t.row_name(key): row for t in model.tables.values() for key, row in t.rows.items()}
        defined = {name: (*row.values(),) for name, row in right.items()}
        fits = all(name in rows and (None in r or rows[name] == r) for name, r in defined.items())
        return "" if fits else None
    if isinstance(model, NaiveBayes):
        return (
            "" if {*right} <= {f"{v.name} {m}" for v in model.features for m in _MOMENTS} else None
        )
    if not isinstance(model, Chain) or any(None in row.values() for row in right.values()):
        return None
    sparse = {state: distribution(row, row.values()) for state, row in right.items()}
    return next((n for n in ("transition", "emission") if getattr(model, n, None) == sparse), None)
