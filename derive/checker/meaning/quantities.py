"""The values that the model itself gives: probabilities, and its family's own names."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple, TypeAlias

import sympy

from derive.checker.meaning import generic_networks
from derive.checker.meaning.likelihoods import LikelihoodMeanings
from derive.exact.events import Either, Event, Variable, Word
from derive.exact.values import ZERO, Exact, is_zero
from derive.models.networks.network import network_for
from derive.records import replace
from derive.slow_imports import networkx
from derive.solvers.meanings import Fact, FamilyNotation, Meaning, Sought, Task, Use, notation_for

UNDEFINED: Exact = sympy.nan  # a probability given something impossible

Condition: TypeAlias = Fact | Either


class Conditional(NamedTuple):
    """P(facts | given) with every state filled in."""

    facts: frozenset[Condition]
    given: frozenset[Condition] = frozenset()


class Quantity(NamedTuple):
    """One value of a `Meaning` or a definition: the forward value at (2, rain), say."""

    name: object
    at: tuple[str | int | Use, ...] = ()


Key: TypeAlias = Conditional | Quantity


class Quantities:
    """With a `point`, the model's symbols have those values. `symbols` still lists them."""

    def __init__(
        self, notation: FamilyNotation[Any], point: Mapping[Exact, Exact] | None = None
    ) -> None:
        self.notation, self.model, self.point = notation, notation.model, dict(point or {})
        self.symbols = notation.symbols | self.point.keys()
        self.joint = cache(self._joint)
        self.value = cache(self._value)
        self.likelihoods = LikelihoodMeanings(notation)
        self.meanings = cache(
            lambda use: (*self.likelihoods.of(use),) or (*notation.meanings(use),)
        )

    @cached_property
    def sought(self) -> Sequence[Sought] | None:
        return self.likelihoods.sought() or self.notation.sought()

    @property
    def is_probed(self) -> bool:
        """Whether the values of some symbols are arbitrary, and no part's own."""
        return bool(self.point.keys() - self.notation.task.values.keys())

    @cached_property
    def measurements(self) -> dict[Variable, Exact]:
        """The symbol for each continuous feature."""
        subjects = self.notation.feature_symbols.items()
        return {subject: symbol for symbol, subject in subjects if isinstance(subject, Variable)}

    @cached_property
    def generic(self) -> "Quantities | None":
        """The same graph with other numbers. A process repeats its tables, so it has none."""
        return self._with_other_numbers(keeps_zeros=False)

    @cached_property
    def generic_but_for_zeros(self) -> "Quantities | None":
        return self._with_other_numbers(keeps_zeros=True)

    def _with_other_numbers(self, keeps_zeros: bool) -> "Quantities | None":
        network = None if self.notation.process else network_for(self.model, ())
        if network is None:
            return None
        other = generic_networks.generic(network, keeps_zeros)
        return Quantities(FamilyNotation(other, Task(other)))

    def graph(self, variables: Sequence[Variable]) -> "networkx.DiGraph | None":
        """A graph that holds these variables, if the model has one."""
        if target := self.notation.target:
            return networkx.DiGraph((target, v) for v in self.model.variables if v != target)
        network = network_for(self.model, variables)
        return network.graph if network else None

    def _value(self, key: Key) -> Exact:
        if isinstance(key, Conditional):
            return self._conditional(key)
        assert isinstance(key.name, Meaning)
        return key.name.value(*key.at)

    def _conditional(self, key: Conditional) -> Exact:
        if (entry := self._table_entry(key)) is not None:
            return entry
        evidence = self.joint(key.given)
        if is_zero(evidence):
            return UNDEFINED
        ratio = self.joint(key.facts | key.given) / evidence
        is_small = not ratio.is_Rational and sympy.count_ops(ratio) < 60
        return sympy.cancel(ratio) if is_small and ratio.is_rational_function() else ratio

    def _table_entry(self, key: Conditional) -> Exact | None:
        fact, *others = key.facts
        at = {f.variable: f.state or "" for f in key.given if isinstance(f, Event)}
        if others or not isinstance(fact, Event) or len(at) != len(key.given):
            return None
        return self.notation.table_entry(fact, at)

    def _joint(self, facts: frozenset[Condition]) -> Exact:
        known: dict[Variable, str] = {}
        others: list[Fact] = []
        for fact in sorted(facts, key=repr):
            if isinstance(fact, Either):  # the first option, or the others, less what is in both
                first, *more = fact.options
                rest, later = facts - {fact}, {Either(tuple(more))} if more[1:] else {*more[0]}
                either: Exact = self.joint(rest | {*first}) + self.joint(rest | later)
                return either - self.joint(rest | {*first} | later)
            if isinstance(fact, Word) or fact.state is None:
                others.append(fact)
            elif known.setdefault(fact.variable, fact.state) != fact.state:
                return ZERO
        return self.notation.joint(known, others)


def quantities_of(tasks: Sequence[Task]) -> list[Quantities]:
    """Those of each part of a problem."""
    observations = [n.given for n in map(notation_for, tasks) if _has_observations(n)]
    found = []
    for task in tasks:
        own = set(notation_for(task).given) if observations else set()
        longest = max((seen for seen in observations if own <= set(seen)), key=len, default=())
        model, point = task.model, dict[Exact, Exact]()
        if not (task.derivation and LikelihoodMeanings(notation_for(task)).are_meant):
            model, point = generic_networks.probed(task.model)  # which has no derivatives
        notation = notation_for(replace(task, model=model, observed=longest))
        found.append(Quantities(notation, {**point, **task.values}))
    return found


def _has_observations(notation: FamilyNotation[Any]) -> bool:
    process = notation.process
    return process is not None and len(process.variables_at(process.start)) > 1
