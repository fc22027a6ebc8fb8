"""P(…) for the chance variables: the beliefs that an expected utility is weighted with."""

from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from derive.errors import InputError
from derive.exact.events import (
    Assignment,
    Event,
    Variable,
    as_assignment,
    as_events,
    assignments,
    events_for,
)
from derive.exact.expressions import (
    Equation,
    Frac,
    Node,
    Prob,
    Value,
    Vector,
    add,
    equation,
    mul,
    result,
    summed,
)
from derive.exact.values import Exact, exact_sum, is_zero, terminating, tidy
from derive.families.decision_network.model import DecisionNetwork
from derive.models.factors import size_of
from derive.models.tables import ProbabilityTable
from derive.slow_imports import networkx
from derive.solvers.derivation import Derivation, Step, step
from derive.solvers.posteriors import MOST_RESULTS_SHOWN, answer_kind, by_case, overlaps, shaped
from derive.solvers.queries import impossible, read_query
from derive.solvers.questions import Question
from derive.solvers.registry import Options, answers

MOST_NUMBERS_IN_A_ROW = 16
MOST_CASES_IN_A_VECTOR = 6
MOST_ROWS = 100  # of a table of working


@answers("P(W | F=rainy)", DecisionNetwork, events=True, worked_in_steps=True)
def probability(model: DecisionNetwork, question: Question, options: Options) -> Derivation:
    query = read_query(model, question)
    if decision := next((v for v in query.variables if v in model.decisions), None):
        raise InputError(
            f"{decision.name} is chosen, so it has no probability. Put it after the bar."
        )
    model.require_decided([*query.variables, *query.observed], query.observed)
    belief = Belief.of(model, query.variables, query.observed)
    shares = by_case(query.variables, belief.shares)
    is_one_sum = not (belief.is_table_row or belief.evidence or query.free or overlaps(query))
    lines = [
        equation(
            query.posterior(case),
            *(belief.sum_for(case) if is_one_sum else ()),
            *result(shares[tuple(case.values())], model.decimal),
        )
        for case in query.cases()[:MOST_RESULTS_SHOWN]
    ]
    if belief.is_table_row:
        first = step("decision_network/working.table_row")
    else:
        first = step("decision_network/working.one_sum") if is_one_sum else belief_step([belief])
    answer = shaped(query, lambda case: shares[tuple(case.values())])
    last = step("decision_network/acting.values", lines=lines, answer=answer)
    ask = step("posterior.ask", query=query.posterior(), free=query.free)
    return Derivation(ask, answer_kind(query), (first, last), labels=query.labels)


class Belief(Struct, frozen=True, dict=True):
    """P(targets | evidence, decisions), with only the decisions that bear on it."""

    model: DecisionNetwork
    targets: tuple[Variable, ...]
    given: tuple[Event, ...]

    @classmethod
    def of(cls, model: DecisionNetwork, targets: Sequence[Variable], known: Assignment) -> "Belief":
        causes = model.decisions_behind([*targets, *known])
        given = [variable for variable in known if variable in model.tables or variable in causes]
        return cls(model, tuple(targets), events_for(given, known))

    @cached_property
    def known(self) -> dict[Variable, str]:
        return as_assignment(self.given)

    @property
    def evidence(self) -> tuple[Event, ...]:
        return tuple(event for event in self.given if event.variable in self.model.tables)

    @property
    def decided(self) -> tuple[Event, ...]:
        return tuple(event for event in self.given if event not in self.evidence)

    @cached_property
    def joints(self) -> list[Exact]:
        return self.model.network.joint(self.targets, self.known).values()

    @cached_property
    def total(self) -> Exact:
        total = tidy(exact_sum(self.joints))
        if is_zero(total):
            raise impossible(self.given)
        return total

    @property
    def shares(self) -> list[Exact]:
        return [tidy(joint / self.total) for joint in self.joints]

    @property
    def is_table_row(self) -> bool:
        """Whether the one target's parents are all known, and nothing downstream of it is."""
        target, *others = self.targets
        below = networkx.descendants(self.model.network.graph, target)
        parents = self.model.tables[target].parents
        return not others and self.known.keys() >= set(parents) and below.isdisjoint(self.known)

    def term(self, case: Assignment | None = None, bound: tuple[Variable, ...] = ()) -> Prob:
        return Prob(events_for(self.targets, case, bound), self.given)

    def joint_term(self, case: Assignment | None = None, bound: tuple[Variable, ...] = ()) -> Prob:
        return Prob(events_for(self.targets, case, bound) + self.evidence, self.decided)

    @property
    def total_term(self) -> Prob:
        return Prob(self.evidence, self.decided)

    @cached_property
    def _tables(self) -> list[ProbabilityTable]:
        relevant = self.model.network.relevant([*self.targets, *self.known])
        return [
            self.model.tables[variable] for variable in relevant if variable in self.model.tables
        ]

    @cached_property
    def _others(self) -> tuple[Variable, ...]:
        variables = (table.variable for table in self._tables)
        return tuple(v for v in variables if v not in self.targets and v not in self.known)

    @property
    def is_short(self) -> bool:
        count = size_of((*self.targets, *self._others)) * len(self._tables)
        return count <= MOST_NUMBERS_IN_A_ROW

    @property
    def has_short_sums(self) -> bool:
        return size_of(self._others) * len(self._tables) <= MOST_NUMBERS_IN_A_ROW

    def formula(self, case: Assignment | None = None) -> Node:
        """The joint as a sum of products of the tables."""
        known = {**self.known, **(case or {})}
        return summed(self._others, mul(table.term(known, self._others) for table in self._tables))

    def numbers(self, case: Assignment) -> Node:
        """The entries for `formula(case)`, in the same order, less the products that are zero."""
        rows = ({**self.known, **case, **rest} for rest in assignments(self._others))
        products = ([table.entry(row) for table in self._tables] for row in rows)
        return add(mul(each) for each in products if all(entry.exact != 0 for entry in each))

    def sum_for(self, case: Assignment) -> list[Node]:
        """One joint chance in symbols, and in numbers unless those are too many."""
        return [self.formula(case), *([self.numbers(case)] if self.has_short_sums else [])]

    def values(self, values: Sequence[Exact]) -> tuple[Value, ...]:
        """All in decimals or all in fractions: 5/24 beside 0.375 would be hard to compare."""
        ends = all(terminating(value) is not None for value in values if value.is_Rational)
        return tuple(Value(value, self.model.decimal and ends) for value in values)

    def vector(self, values: Sequence[Exact]) -> Vector:
        return Vector(self.values(values))

    def products(self) -> Vector:
        if not self.is_short:
            return self.vector(self.joints)
        return Vector(tuple(map(self.numbers, assignments(self.targets))))

    def lines(self, divided: bool = True) -> list[Equation]:
        """The joint, and its division by the chance of the evidence."""
        joints = self.vector(self.joints)
        lines = [equation(self.joint_term(), self.formula(), self.products(), joints)]
        if self.evidence and divided:
            total = Value(self.total, self.model.decimal)
            ratio = Frac(self.joint_term(), self.total_term)
            lines.append(
                equation(self.term(), ratio, Frac(joints, total), self.vector(self.shares))
            )
        return lines


def belief_step(beliefs: Sequence[Belief], divided: bool = True) -> Step:
    """Beliefs about the same variables: one in equations, several in a table.

    Unless `divided`, the work stops at the joint chances.
    """
    first = beliefs[0]
    facts = {"targets": first.targets, "evidence": bool(first.evidence) and divided}
    varying = [v for v in first.known if len({belief.known[v] for belief in beliefs}) > 1]
    fixed = {v: state for v, state in first.known.items() if v not in varying}
    general = Belief(first.model, first.targets, events_for(first.known, fixed))
    if size_of(first.targets) > MOST_CASES_IN_A_VECTOR:
        return _possible_cases(beliefs, general, varying, divided and bool(first.evidence))
    order = [as_events(case) for case in assignments(first.targets)]
    if len(beliefs) == 1 or not first.evidence:
        lines = [line for belief in beliefs for line in belief.lines(divided)]
        return step("decision_network/working.belief", **facts, order=order, lines=lines)
    return step(
        "decision_network/working.beliefs",
        targets=first.targets,
        order=order,
        formula=equation(first.joint_term(), first.formula()),
        keys=varying,
        terms=[general.joint_term(), general.total_term, *[general.term()] * divided],
        rows=[
            (events_for(varying, belief.known), _columns(belief)[: 2 + divided])
            for belief in beliefs
        ],
    )


def _columns(belief: Belief) -> list[Equation]:
    """The joint chances, their sum, and the one divided by the other."""
    return [
        equation(belief.joint_term(), belief.products(), belief.vector(belief.joints)),
        equation(belief.total_term, Value(belief.total, belief.model.decimal)),
        equation(belief.term(), belief.vector(belief.shares)),
    ]


def _possible_cases(
    beliefs: Sequence[Belief], general: Belief, varying: Sequence[Variable], divided: bool
) -> Step:
    """Too many cases for a vector get a row each, if they can come up."""
    first, decimal = beliefs[0], general.model.decimal
    possible = [
        (belief, case, joint)
        for belief in beliefs
        for case, joint in zip(assignments(belief.targets), belief.joints, strict=True)
        if not is_zero(joint)
    ]
    if len(possible) > MOST_ROWS:
        return step("decision_network/working.many_cases", targets=first.targets)
    rows = []
    for belief, case, joint in possible:
        numbers = [belief.numbers(case)] if belief.has_short_sums else []
        columns = [equation(belief.joint_term(case), *numbers, Value(joint, decimal))]
        if divided:
            columns.append(equation(belief.term(case), Value(tidy(joint / belief.total), decimal)))
        rows.append(((*events_for(varying, belief.known), *as_events(case)), columns))
    return step(
        "decision_network/working.possible_cases",
        targets=first.targets,
        formula=equation(first.joint_term(), first.formula()),
        keys=[*varying, *first.targets],
        terms=[general.joint_term(), *[general.term()] * divided],
        rows=rows,
    )
