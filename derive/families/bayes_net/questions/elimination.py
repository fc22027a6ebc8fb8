"""Variable elimination, with each factor defined and tabulated."""

from collections.abc import Sequence
from functools import partial

from msgspec import Struct

from derive.errors import InputError
from derive.exact.events import Assignment, Variable, as_events, assignments, events_for
from derive.exact.expressions import Named, Node, Value, add, equation, integer, mul, summed
from derive.families.bayes_net.questions.joints import MOST_FACTORS_SHOWN, Sum, Worked
from derive.models.elimination import Scope, Stage, choose_order, plan, run, symbolic_terms
from derive.models.factors import NESTED, Factor, size_of
from derive.models.model import Model
from derive.solvers.derivation import Step, deferred, step
from derive.solvers.registry import Options

MOST_ENTRIES_SHOWN = 256  # in all the products together
MOST_TERMS_SHOWN = 200  # in a symbolic value


def eliminate(joint: Sum, options: Options) -> Worked:
    factors = joint.factors()
    scopes = [factor.scope for factor in factors]
    named = given_order(joint.network, options.order, joint.free, joint.known)
    order = hidden_order(joint, scopes, named)
    stages = plan(scopes, order)
    work = _Elimination(joint, stages, run(factors, stages))
    total = work.factors[-1].arranged(joint.free)
    steps = [
        step(
            "bayes_net/elimination.order",
            order=order,
            chosen=[variable for variable in joint.hidden if variable not in named]
            if named
            else (),
            given=bool(named),
            skipped=[variable for variable in named if variable not in joint.hidden],
        )
    ]
    if (
        len(factors) > MOST_FACTORS_SHOWN
        or (not joint.is_bare and sum(stage.size for stage in stages) > MOST_ENTRIES_SHOWN)
        or (not joint.by_name and symbolic_terms(factors, stages) > MOST_TERMS_SHOWN)
    ):
        return Worked([*steps, work.summary()], total, joint.named if joint.by_name else None)
    steps = [work.start(), *steps, *map(work.stage, range(len(order)))]
    if joint.by_name and not work.has_entries(stages[-1]):
        is_answer = order and len(stages[-1].uses) == 1 and not (joint.free and joint.known)
        if is_answer and not work.has_entries(stages[-2]):  # the last sum needs no name
            return Worked(steps[:-1], total, partial(work.product, len(order) - 1))
        return Worked(steps, total, partial(work.product, len(order)))
    return Worked([*steps, work.finish()], total, joint.named if joint.by_name else None)


def hidden_order(joint: Sum, scopes: Sequence[Scope], named: Sequence[Variable]) -> list[Variable]:
    """The hidden variables that are `named`, then the others."""
    first = [variable for variable in named if variable in joint.hidden]
    return completed(scopes, first, [v for v in joint.hidden if v not in named])


def completed(
    scopes: Sequence[Scope], order: Sequence[Variable], rest: Sequence[Variable]
) -> list[Variable]:
    """The given order, followed by the `rest` of the variables in a greedily chosen order."""
    if not order:
        return choose_order(scopes, rest)
    stages = plan(scopes, order)
    made = [*scopes, *(stage.scope for stage in stages)]
    return [*order, *choose_order([made[number] for number in stages[-1].uses], rest)]


def given_order(
    model: Model, names: Sequence[str], asked: Sequence[Variable], observed: Assignment
) -> list[Variable]:
    """The variables of `--order`, checked."""
    order = [model.variable(name) for name in names]
    for variable in order:
        if variable in asked or variable in observed:
            raise InputError(
                f"the order names {variable.name}, but a variable of the query or the evidence "
                "is not eliminated."
            )
        if order.count(variable) > 1:
            raise InputError(f"the order names {variable.name} twice.")
    return order


class _Elimination(Struct, frozen=True):
    """A finished elimination. Factors are numbered: the tables first, then each stage's result."""

    joint: Sum
    stages: Sequence[Stage]
    factors: Sequence[Factor]

    def start(self) -> Step:
        flat = self.joint.formula()
        inward = self._pushed_inward(self.stages[-1].uses, 0)
        return step(
            "bayes_net/elimination.start",
            hidden=self.joint.hidden,
            observed=bool(self.joint.known),
            formula=equation(flat.left, *flat.links, inward),
        )

    def _pushed_inward(self, numbers: Sequence[int], named: int) -> Node:
        """A product in which the first few new factors are `named`, and later ones are sums."""
        first_sum = len(self.joint.tables) + named
        bound = tuple(variable for stage in self.stages[named:] for variable in stage.summed)
        sums = [self.stages[n - len(self.joint.tables)] for n in numbers if n >= first_sum]
        terms = [self._term(n, {}, bound) for n in numbers if n < first_sum]
        return mul([*terms, *(summed(s.summed, self._pushed_inward(s.uses, named)) for s in sums)])

    def product(self, index: int, case: Assignment, bound: tuple[Variable, ...]) -> Node:
        """What a stage works out, in the names of the factors that it uses."""
        stage = self.stages[index]
        terms = (self._term(number, case, (*stage.summed, *bound)) for number in stage.uses)
        return summed(stage.summed, mul(terms))

    def has_entries(self, stage: Stage) -> bool:
        """Whether a factor that the stage uses has values to put in, and not just a name."""
        tables = self.joint.tables
        return any(
            not tables[n].blank if n < len(tables) else not self._is_named(n) for n in stage.uses
        )

    def _is_named(self, number: int) -> bool:
        """Whether a factor goes by its name, since it draws on a table that was left out."""
        tables = self.joint.tables
        if number < len(tables):
            return self.joint.by_name and tables[number].blank
        return any(map(self._is_named, self.stages[number - len(tables)].uses))

    def stage(self, index: int) -> Step:
        stage = self.stages[index]
        if self.joint.by_name and not self.has_entries(stage):
            rest = self._pushed_inward(self.stages[-1].uses, index + 1)
            return step(
                "bayes_net/elimination.naming",
                variable=stage.summed[0],
                definition=self._definition(index),
                rest=equation(self.joint.prob(), rest),
                first=index == 0,
            )
        return deferred("bayes_net/elimination.stage", partial(self._stage_facts, index))

    def _definition(self, index: int) -> Node:
        return equation(self._term(len(self.joint.tables) + index, {}), self.product(index, {}, ()))

    def _stage_facts(self, index: int) -> dict[str, object]:
        stage, number = self.stages[index], len(self.joint.tables) + index
        rows = []
        for at in assignments(stage.scope):
            terms = ({**at, **state} for state in assignments(stage.summed))
            working = add(mul(self._entry(n, term) for n in stage.uses) for term in terms)
            rows.append([*as_events(at), working, self._entry(number, at)])
        nested = self._is_named(number) or self._is_unwieldy
        return {
            "variable": stage.summed[0],
            "definition": self._definition(index),
            "first": index == 0,
            "factor": self._term(number, {}),
            "scope": stage.scope,
            "rows": [row[:-1] for row in rows] if nested else rows,  # its value is its working
            "worked_out": not nested,
            "remaining": [self._term(n, {}) for n in stage.remaining],
        }

    @property
    def _is_unwieldy(self) -> bool:
        return self.factors[0].arithmetic is NESTED and not self.joint.by_name

    def finish(self) -> Step:
        uses, last = self.stages[-1].uses, len(self.factors) - 1
        equations = [
            equation(
                self.joint.prob(case),
                mul(self._term(n, case) for n in uses),
                mul(self._entry(n, case) for n in uses),
                *([] if self._is_named(last) else [self._entry(last, case)]),
            )
            for case in assignments(self.joint.free)
        ]
        return step("bayes_net/elimination.finish", count=len(uses), equations=equations)

    def summary(self) -> Step:
        return step(
            "bayes_net/elimination.summary",
            joint=self.joint.prob(),
            rows=[[s.summed[0], s.scope, size_of(s.scope)] for s in self.stages[:-1]],
        )

    def _term(self, number: int, at: Assignment, bound: tuple[Variable, ...] = ()) -> Node:
        """A factor by name: P(a | B, E), or f_1(B, E)."""
        tables = self.joint.tables
        if number < len(tables):
            return tables[number].term({**at, **self.joint.known}, bound)
        index = number - len(tables)
        arguments = events_for(self.stages[index].scope, at, bound)
        return Named(self.joint.letter, (integer(index + 1),), arguments)

    def _entry(self, number: int, at: Assignment) -> Node:
        network, tables = self.joint.network, self.joint.tables
        if number < len(tables):
            return tables[number].entry({**at, **self.joint.known})
        if self._is_named(number):
            return self._term(number, at)
        return Value(self.factors[number].value(at), network.decimal)
