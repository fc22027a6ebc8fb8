"""Mistakes with the sum over hidden variables, and with the product under it."""

from collections.abc import Iterator
from itertools import islice

from derive.exact.events import Event, Variable, assignments
from derive.exact.expressions import Add, Call, Node, Over, Prob, summed
from derive.exact.walking import swapped
from derive.mistakes.formula_edits import (
    events_in,
    events_of,
    filled,
    parts_of,
    replaced,
    terms_of,
    variables_of,
)
from derive.mistakes.mistake import Mistake, Rewrite
from derive.mistakes.of_terms import MissingFactor
from derive.mistakes.situation import Move, Situation
from derive.records import replace

_MOST_STATES = 8  # of one variable, that the checker tries
_MOST_HIDDEN_PARENTS = 3
_ONLY = "it has only {used}"


class MissingPrior(MissingFactor):
    def leaves_out(self, factor: Prob, situation: Situation) -> bool:
        return not factor.given


class UnweightedSum(MissingFactor):
    def leaves_out(self, factor: Prob, situation: Situation) -> bool:
        return bool(factor.given) and events_in(factor.events)[0].bound

    def rewrites(self, formula: Node, situation: Situation) -> Iterator[Rewrite]:
        yield from super().rewrites(formula, situation)
        for term, hidden, cases in _given_hidden_parents(formula, situation):
            written = replaced(formula, term, Add(cases))
            yield Rewrite(self, written, hidden, detail="it needs those of {needed}")


class FixedHiddenVariable(Mistake):
    def rewrites(self, formula: Node, situation: Situation) -> Iterator[Rewrite]:
        for part in parts_of(formula) if situation.is_at(Move.SUMMING) else ():
            if isinstance(part, Over) and part.operator == "sum":
                for kept, event in self._kept_of(part, situation):
                    written = swapped(formula, [(part, kept)])
                    yield Rewrite(self, written, event.variable, event, _ONLY)
        for term, hidden, cases in _given_hidden_parents(formula, situation):
            for case in cases:
                yield Rewrite(self, replaced(formula, term, case), hidden, case, "it is {used}")

    def repairs(self, formula: Node, situation: Situation) -> Iterator[Rewrite]:
        for term in (term for term in terms_of(formula) if term.events[1:]):
            events = events_in(term.events)
            for event in (event for event in events if event.state):
                marginal = replace(term, events=tuple(e for e in events if e != event))
                yield Rewrite(self, replaced(formula, term, marginal), event.variable, event, _ONLY)

    def _kept_of(self, total: Over, situation: Situation) -> Iterator[tuple[Node, Event]]:
        """The terms for one state of one variable; in a diagnosis also one term alone."""
        for hidden in total.variables:
            others = [variable for variable in total.variables if variable != hidden]
            for state in hidden.states[: _MOST_STATES if situation.is_diagnosis else None]:
                yield summed(others, _at(total.body, {hidden: state})), Event(hidden, state)
        if situation.is_diagnosis and total.variables[1:]:
            for case in islice(assignments(total.variables), 4):
                yield _at(total.body, case), Event(*next(iter(case.items())))


def _at(body: Node, case: dict[Variable, str]) -> Node:
    return filled(filled(body, case, bound=True), case)


def _given_hidden_parents(
    formula: Node, situation: Situation
) -> Iterator[tuple[Prob, Variable, tuple[Prob, ...]]]:
    """In a diagnosis: each probability, a parent that it sums over, and it given each state."""
    for term in terms_of(formula) if situation.is_diagnosis else ():
        named = list(events_of(term))
        if (graph := situation.graph(named)) is None:
            continue
        subjects = variables_of(events_in(term.events))
        parents = dict.fromkeys(p for v in subjects for p in graph.pred[v] if p not in named)
        for hidden in islice(parents, _MOST_HIDDEN_PARENTS):
            states = (Event(hidden, state) for state in hidden.states[:_MOST_STATES])
            yield term, hidden, tuple(Prob(term.events, (*term.given, state)) for state in states)


class SumForMaximum(Mistake):
    def rewrites(self, formula: Node, situation: Situation) -> Iterator[Rewrite]:
        for part in parts_of(formula):
            if (total := self.as_sum(part, situation)) is not None:
                yield Rewrite(self, swapped(formula, [(part, total)]), part, total)

    def as_sum(self, part: Node, situation: Situation) -> Node | None:
        match part:
            case Over("max", variables, body):
                return Over("sum", variables, body)
            case Call("max", arguments):
                return Add(arguments)
        return None


MISSING_PRIOR = MissingPrior("missing-prior", "no prior", "leaves out a prior")
UNWEIGHTED_SUM = UnweightedSum(
    "unweighted-sum", "unweighted", "sums conditional probabilities without their weights"
)
FIXED_HIDDEN_VARIABLE = FixedHiddenVariable(
    "fixed-hidden-variable", "fixed", "fixes a hidden variable, which should be summed over"
)
SUM_FOR_MAXIMUM = SumForMaximum(
    "sum-for-maximum", "sum for maximum", "sums where it should take the maximum"
)
OVERLAP_COUNTED_TWICE = Mistake(
    "overlap-counted-twice", "overlap", "adds the chances of events that can happen together"
)
