"""Mistakes in reading a table, and in estimating one from counts."""

from abc import abstractmethod
from collections.abc import Iterator

from derive.exact.expressions import Add, Frac, Neg, Node, Prob, integer
from derive.exact.values import ZERO
from derive.mistakes.formula_edits import events_in, events_of, states_in, variables_of, with_state
from derive.mistakes.mistake import Mistake, Rewrite
from derive.mistakes.of_terms import INSTEAD, Misreading
from derive.mistakes.situation import Move, Situation
from derive.models.tallies import Tally
from derive.records import replace

_MOST_ROWS = 8  # for one parent, that the checker tries


class WrongRow(Misreading):
    def of_term(self, term: Prob, situation: Situation) -> Iterator[Rewrite]:
        events, given = events_in(term.events), variables_of(events_in(term.given))
        known = states_in(term)
        if len(events) != 1 or not given or len(known) < len(events_of(term)):
            return
        graph = situation.graph(list(known))
        if graph is None or set(graph.pred[events[0].variable]) != set(given):
            return  # it is no entry of a table
        for parent in given:
            for state in parent.states[: _MOST_ROWS if situation.is_diagnosis else None]:
                if state != known[parent]:
                    used = with_state(term, parent, state)
                    yield Rewrite(self, used, term, used, INSTEAD)


class Complement(Misreading):
    def of_term(self, term: Prob, situation: Situation) -> Iterator[Rewrite]:
        event, *others = events_in(term.events)
        if event.state and not others and len(event.variable.states) == 2:
            other = next(state for state in event.variable.states if state != event.state)
            used = with_state(term, event.variable, other)
            yield Rewrite(self, used, term, used, INSTEAD)

    def rewrites(self, formula: Node, situation: Situation) -> Iterator[Rewrite]:
        yield from super().rewrites(formula, situation)
        match formula, situation.move:
            case Prob((event,), (_, *_)), Move.ASKING if events_in([event])[0].state:
                rest = Add((integer(1), Neg(formula)))
                yield Rewrite(self, rest, formula, rest)
            case Frac(Prob() as ours, Add((first, second)) as total), Move.NORMALISING:
                other = second if first == ours else first
                yield Rewrite(self, Frac(other, total), ours, other, INSTEAD)


class Miscount(Mistake):
    """A mistake in estimating a probability from counts."""

    @abstractmethod
    def tally(self, right: Tally, other: Tally) -> Tally:
        """The counts that are used. `other` has another class's counts of the same outcome."""


class SmoothedNumeratorOnly(Miscount):
    def tally(self, right: Tally, other: Tally) -> Tally:
        return replace(right, extra_total=ZERO)


WRONG_ROW = WrongRow("wrong-row", "wrong row", "reads the wrong row of a table")
COMPLEMENT = Complement("complement", "complement", "uses the complement of a probability")
SMOOTHED_NUMERATOR_ONLY = SmoothedNumeratorOnly(
    "smoothed-numerator-only", "numerator only", "adds the smoothing constant to the numerator only"
)
