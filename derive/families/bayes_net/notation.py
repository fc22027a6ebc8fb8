"""What hand work on a Bayesian network may refer to: its tables, samples, and the steps of EM."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import combinations
from typing import TypeVar

import sympy

from derive.answers.answer_values import exact_values
from derive.errors import InputError
from derive.exact.events import Assignment, Event, Variable, as_assignment, assignments
from derive.exact.values import Exact, exact_sum, is_zero, tidy
from derive.families.bayes_net.em import em
from derive.families.bayes_net.sampling import NetworkSample, estimate, total_weight
from derive.models.em import MOST_STEPS
from derive.models.networks.network import Network
from derive.models.tables import ProbabilityTable
from derive.records import replace
from derive.solvers.em_steps import steps_asked
from derive.solvers.meanings import FamilyNotation, Meaning, Sought, Support, Use

_Item = TypeVar("_Item")

_FACTORS = ("f", "g", "tau", "phi", "psi", "mu", "m")
_COUNTS = ("N", "n", "count", "Count")
_MOST_HIDDEN = 6
_MOST_FACTORS = 20


class NetworkNotation(FamilyNotation[Network]):
    def meanings(self, use: Use) -> Iterator[Meaning]:
        if self._samples:
            yield from sample_meanings(use, self._samples, self.evidence)
        if self.asks in ("P", "message", "marginals"):
            yield from self._factors(use)
        if self.model.data and not self.model.counts:
            yield from self._em.of(use)
        if self.asks == "weight" and use.name in ("w", "weight") and not use.index:
            weight = Meaning("weight", "the sample's weight", lambda _: self.found("answer"))
            yield weight.spelt(use.name, "" if use.arguments else "w weight", "w weight")
        if use.name in ("hat P", "hat p") and use.arguments:
            # An estimate from samples may differ from this, so it needs the work's support.
            yield Meaning("probability", "the exact probability", self._exact, None, Support.LIKELY)

    def _factors(self, use: Use) -> Iterator[Meaning]:
        """`f_2(A)` is any factor over A that an elimination makes: people number them freely."""
        slots, derivation = use.arguments, self.task.derivation
        is_numbered = use.name in _FACTORS and use.index and slots and not use.given
        if not (
            is_numbered
            and derivation
            and self.question
            and all(isinstance(s, Event) for s in slots)
        ):
            return
        scope = frozenset(slot.variable for slot in slots if isinstance(slot, Event))
        if scope <= self.evidence.keys():
            return  # it may be the evidence's own 1 or 0
        named = [self.model.variable(item.name) for item in self.question.items]
        asked = named if self.asks == "P" else self.model.variables
        is_asked = self.asks == "message" or any(
            "elimination" in step.rule for step in derivation.steps
        )
        support = Support.USUAL if is_asked else Support.LIKELY
        for known in (self.evidence, as_assignment(self.events_in(self.question))):
            for tables, summed in factors_over(self.model, scope, asked, known):
                own = ", ".join(table.variable.name for table in tables)
                over = ", ".join(variable.name for variable in summed)
                description = (
                    f"the product of the tables of {own}" + f", summed over {over}" * bool(over)
                )
                value = partial(_factor_entry, tables, summed, known)
                id = f"factor:{own}:{over}:{len(known)}".replace(" ", "")
                yield Meaning(id, description, value, None, support, is_reused=True)

    @cached_property
    def _samples(self) -> Sequence[NetworkSample]:
        return self.found("samples") if self.asks in ("sample", "approximate") else ()

    @cached_property
    def _em(self) -> "EmMeanings":
        return EmMeanings(self.model, steps_asked(self.question))

    @property
    def has_estimates(self) -> bool:
        return bool(self._samples) or self.asks == "em"

    def _exact(self, use: Use) -> Exact:
        slots = (*use.given, *use.arguments)
        known = [(s.variable, s.state) for s in slots if isinstance(s, Event) and s.state]
        evidence = self.model.probability(dict(known[: len(use.given)]))
        if len(known) < len(slots) or is_zero(evidence):
            raise InputError("each variable needs a state that is possible.")
        return self.model.probability(dict(known)) / evidence

    def table_entry(self, event: Event, given: Assignment) -> Exact | None:
        if given.keys() != set(self.model.parents[event.variable]):
            return None
        at = {**given, event.variable: event.state or ""}
        return self.model.tables[event.variable].entry(at).exact

    def sought(self) -> Sequence[Sought] | None:
        if self.asks != "threshold" or self.task.derivation is None:
            return None
        values = list(exact_values(self.task.derivation.answer))
        return self.solved_for(sorted(self.symbols, key=str), values)


class EmMeanings:
    def __init__(self, network: Network, steps: int | None) -> None:
        """`steps` are those that the question asks for, if it asks for any."""
        self._network, self._steps = network, steps
        self._after = cache(lambda steps: em(network, steps)[-1])

    def of(self, use: Use) -> Iterator[Meaning]:
        name, marks = use.name, [str(mark) for mark in (use.above, *use.index) if mark]
        if not use.arguments:
            return
        if name in ("hat N", "N", "n", "hat n", "count") and not (use.given or marks):
            support = Support.USUAL if self._steps or name == "hat N" else Support.LIKELY
            for step in range(min(self._steps or 1, _MOST_FACTORS)):
                id, description = (
                    "expected-count" + f"-{step + 1}" * bool(step),
                    "the expected count",
                )
                value = partial(self._expected, step)
                yield Meaning(id, description, value, None, support, is_reused=True)
            if not name.startswith("hat"):
                seen = Meaning("count", "the number of records", self._seen, is_reused=True)
                yield replace(seen, support=support if self._steps else Support.POSSIBLE)
        if name not in ("hat P", "hat p", "P'", "P", "p", "theta", "hat theta", "theta'"):
            return
        if len(marks) == 1 and marks[0].isdecimal() and int(marks[0]) <= MOST_STEPS:
            yield Meaning("learnt-by-step", "the entry after that many steps", self._numbered)
        elif marks == ["new"] or (not marks and name not in ("P", "p", "theta")):
            support = Support.USUAL if self._steps else Support.LIKELY
            first = partial(self._entry, 1)
            description = "the entry after one step of EM"
            yield Meaning("learnt", description, first, None, support, is_reused=True)
            if self._steps and self._steps > 1:
                last = partial(self._entry, self._steps)
                description = "the entry after the last step"
                yield Meaning("learnt-last", description, last, None, support, is_reused=True)

    def _expected(self, steps: int, use: Use) -> Exact:
        return self._after(steps).count(use.states(use.arguments))

    def _seen(self, use: Use) -> Exact:
        data, states = self._after(0).data, use.states(use.arguments).items()
        return sympy.Integer(
            sum(n for r, n in data.distinct.items() if states <= data.known(r).items())
        )

    def _numbered(self, use: Use) -> Exact:
        return self._entry(int(use.above or str(use.index[0])), use)

    def _entry(self, steps: int, use: Use) -> Exact:
        network, given = self._after(steps).network, use.states(use.given)
        (variable, state), *others = use.states(use.arguments).items()
        if not others and given.keys() == set(network.parents[variable]):
            return network.tables[variable].entry(given | {variable: state}).exact
        if is_zero(total := network.probability(given)):
            raise InputError("its condition has probability zero.")
        return network.probability(given | use.states(use.arguments)) / total


def factors_over(
    network: Network, scope: frozenset[Variable], asked: Sequence[Variable], known: Assignment
) -> list[tuple[list[ProbabilityTable], tuple[Variable, ...]]]:
    """The tables, and the variables summed out, of each factor over `scope` that can come up."""
    relevant = network.relevant([*asked, *known, *scope])
    hidden = [v for v in relevant if v not in known and v not in scope]
    tables, found = [network.tables[variable] for variable in relevant], []
    for summed in _subsets(hidden if len(hidden) <= _MOST_HIDDEN else []):
        needed = [table for table in tables if set(table.scope) & set(summed)]
        spare = [t for t in tables if t not in needed and set(t.scope) <= {*scope, *known}]
        for more in _subsets(spare[:_MOST_HIDDEN]):
            named = {variable for table in (*needed, *more) for variable in table.scope}
            if not named or named - {*summed, *known} == scope - known.keys():
                found.append(([*needed, *more], summed))
    return sorted(found, key=lambda factor: len(factor[0]) - 2 * len(factor[1]))[:_MOST_FACTORS]


def _subsets(items: Sequence[_Item]) -> Iterator[tuple[_Item, ...]]:
    return (some for count in range(len(items) + 1) for some in combinations(items, count))


def _factor_entry(
    tables: Sequence[ProbabilityTable], summed: Sequence[Variable], known: Assignment, use: Use
) -> Exact:
    at = {**known, **use.states(use.arguments)}
    terms = (
        sympy.Mul(*(t.entry({**at, **case}).exact for t in tables)) for case in assignments(summed)
    )
    return tidy(exact_sum(terms))


def sample_meanings(
    use: Use, samples: Sequence[NetworkSample], evidence: Assignment
) -> Iterator[Meaning]:
    name = use.name
    if name in ("hat P", "hat p") and use.arguments:
        yield Meaning("estimate", "the estimate from the samples", partial(_estimate, samples))
    numbers = [slot for slot in (*use.index, *use.arguments, use.above) if slot]
    if name in ("w", "W", "weight", "wt") and len(numbers) == 1 and str(numbers[0]).isdecimal():
        weight = Meaning("weight", "a sample's weight", partial(_weight, samples))
        yield weight.spelt(name, "w weight", "W wt")
    elif name in (*_COUNTS, "W", "w") and numbers and all(isinstance(n, Event) for n in numbers):
        kept = [sample for sample in samples if sample.shows(evidence)]
        counts = [
            Meaning("count", "the number of samples", partial(_count, samples, False)),
            Meaning("count-kept", "the number of kept samples", partial(_count, kept, False)),
        ]
        weights = Meaning("total-weight", "the samples' total weight", partial(_count, kept, True))
        for meaning in (*counts, weights) if name in _COUNTS else (weights,):
            yield replace(meaning, is_reused=True).spelt(name, f"{' '.join(_COUNTS)} W", "w")


def _estimate(samples: Sequence[NetworkSample], use: Use) -> Exact:
    kept = [sample for sample in samples if sample.shows(use.states(use.given))]
    if is_zero(total_weight(kept)):
        raise InputError("no sample shows this evidence, so there is no estimate.")
    return estimate(kept, use.states(use.arguments))


def _weight(samples: Sequence[NetworkSample], use: Use) -> Exact:
    (number,) = (int(str(slot)) for slot in (*use.index, *use.arguments, use.above) if slot)
    if not 1 <= number <= len(samples):
        raise InputError(f"the samples are numbered from 1 to {len(samples)}.")
    return samples[number - 1].weight


def _count(samples: Sequence[NetworkSample], is_weighted: bool, use: Use) -> Exact:
    states = use.states((*use.index, *use.arguments, *use.given))
    showing = [sample for sample in samples if sample.shows(states)]
    return total_weight(showing) if is_weighted else sympy.Integer(len(showing))


NOTATION = NetworkNotation
