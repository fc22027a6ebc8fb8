"""Names the mistake, if one from the catalogue turns the left side into what was written."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count, islice

import sympy

from derive.checker.judging.agreement import Side
from derive.checker.judging.independence import graph_of, path_text
from derive.checker.judging.wording import Speaker
from derive.checker.meaning.cases import conditional, filled
from derive.checker.meaning.quantities import Quantities
from derive.checker.nodes import TRANSPOSED, events_of, parts, rewritten
from derive.errors import InputError
from derive.exact import expressions as tree
from derive.exact.events import Event, Outcome, Word, assignments
from derive.exact.expressions import Node, Prob
from derive.exact.values import Exact, equal
from derive.models.bayes_net.separation import active_path
from derive.models.markov_chain import Chain
from derive.models.naive_bayes import NaiveBayes
from derive.solvers.answers import exact_values
from derive.solvers.mistakes import Mistake
from derive.solvers.questions import Item, Question
from derive.solvers.solving import solve

_MOST_CHANGES = 150
_MOST_TERMS_SOLVED = 12


@dataclass(frozen=True)
class Change:
    """What a mistake makes of one part of a formula."""

    mistake: Mistake
    node: Node
    detail: str = ""

    @property
    def sentence(self) -> str:
        return f"This {self.mistake.value}{': ' * bool(self.detail)}{self.detail}."


class Doctor:
    def __init__(self, quantities: Quantities, speaker: Speaker) -> None:
        self._quantities, self._model, self._say = quantities, quantities.model, speaker

    def diagnose(
        self, left: Side, right: Side, agree: Callable[[Side, Side], object]
    ) -> Change | None:
        """The first mistake that, made on the left, gives the right."""
        if len(left.frame.cases) > 32 or all(value == 0 for value in right.sheet.values()):
            return None
        formula = left.member.node
        changes = (
            (place, c) for place, p in enumerate(parts(formula)) for c in self._changes(p, formula)
        )
        ordered = sorted(
            islice(changes, _MOST_CHANGES), key=lambda pair: _RANK.get(pair[1].mistake, 1)
        )
        return self._first(ordered, left, right, agree)

    def slip(self, left: Side, right: Side, agree: Callable[[Side, Side], object]) -> Change | None:
        """A wrong way to work out a whole probability that gives the right side."""
        is_short = len(left.frame.cases) <= 32 and any(v != 0 for v in right.sheet.values())
        return self._first(self._slips(left.member.node), left, right, agree) if is_short else None

    @staticmethod
    def _first(
        changes: Iterable[tuple[int, Change]],
        left: Side,
        right: Side,
        agree: Callable[[Side, Side], object],
    ) -> Change | None:
        formula = left.member.node
        for place, change in changes:
            with suppress(InputError):
                member = replace(left.member, node=_replaced(formula, place, change.node))
                if agree(replace(left, member=member), right):
                    return change
        return None

    def misread(
        self, left: Side, right: Side, agree: Callable[[Side, Side], object]
    ) -> Change | None:
        """A number on the right that is a table's entry, and would be right as another of it."""
        query, written = left.frame.query, right.member.node
        facts = events_of(query.events + query.given) if query else []
        network = self._model.network_for([e.variable for e in facts]) if facts else None
        if network is None or len(left.frame.cases) > 8:
            return None
        known = {e.variable: e.state for e in facts if e.state}
        tables = [network.tables[v] for v in network.relevant(e.variable for e in facts)]
        terms = [
            table.term(known | at)
            for table in tables
            for at in islice(assignments(v for v in table.scope if v not in known), 16)
        ]
        tried = count()
        for term in terms[:_MOST_CHANGES]:
            needed = tree.Value(self._value(term))
            for change in self._readings(term):
                for place, part in enumerate(parts(written)):
                    if self._is_written(part, change.node, right) and next(tried) < _MOST_CHANGES:
                        member = replace(right.member, node=_replaced(written, place, needed))
                        if agree(left, replace(right, member=member)):
                            return change
        return None

    def _is_written(self, part: Node, term: Node, side: Side) -> bool:
        is_number = (
            isinstance(part, tree.Digits | tree.Value | tree.Frac) and len(list(parts(part))) < 4
        )
        with suppress(InputError, KeyError, AttributeError):
            return is_number and equal(*(side.evaluator.value(node, {}) for node in (part, term)))
        return False

    def _value(self, term: Prob) -> Exact:
        return self._quantities.value(conditional(term, {}))

    def _changes(self, part: Node, formula: Node) -> Iterator[Change]:
        match part:
            case Prob():
                yield from self._readings(part)
                yield from self._conditions(part)
                if part is not formula:
                    yield from self._omission(part, formula)
            case tree.Over("max", variables, body):
                yield Change(Mistake.SUM_FOR_MAXIMUM, tree.Over("sum", variables, body))
            case tree.Call("max", arguments):
                yield Change(Mistake.SUM_FOR_MAXIMUM, tree.Add(arguments))
            case tree.Over("sum", variables, body):
                for case in islice(assignments(variables), 4):
                    yield Change(Mistake.FIXED_HIDDEN_VARIABLE, filled(body, case))
            case tree.Frac(top, bottom):
                if isinstance(bottom, tree.Add):
                    yield Change(Mistake.MULTIPLIED_SCORES, tree.Frac(top, tree.Mul(bottom.terms)))
                if part is formula and any(isinstance(p, Prob) for p in parts(bottom)):
                    yield Change(Mistake.JOINT_AS_POSTERIOR, top)
            case tree.Named("P", index, ()) if isinstance(self._model, Chain):
                turned = tree.Named("P", index[::-1]) if index else tree.Power(part, TRANSPOSED)
                yield Change(Mistake.TRANSPOSED_MATRIX, turned)

    def _readings(self, term: Prob) -> Iterator[Change]:
        """The table read in the wrong place."""
        given, events = events_of(term.given), events_of(term.events)
        if len(events) != 1 or len(term.events) != 1:
            return
        (event,), is_fixed = events, all(e.state for e in (*events, *given))
        is_move = isinstance(self._model, Chain) and len(given) == 1 and is_fixed
        if is_move and given[0].variable.states == event.variable.states:
            turned = Prob(
                (Event(event.variable, given[0].state),), (Event(given[0].variable, event.state),)
            )
            yield Change(Mistake.TRANSPOSED_MATRIX, turned, self._instead(turned, term))
        if event.state and len(event.variable.states) == 2:
            other = next(state for state in event.variable.states if state != event.state)
            opposite = Prob((Event(event.variable, other),), term.given)
            yield Change(Mistake.COMPLEMENT, opposite, self._instead(opposite, term))
        for place, parent in enumerate(given if is_fixed and self._is_entry(event, given) else ()):
            for state in (s for s in parent.variable.states[:8] if s != parent.state):
                row = (*given[:place], Event(parent.variable, state), *given[place + 1 :])
                value = self._say.value(self._value(Prob(term.events, row)))
                needs = f"{self._say.node(term)} needs {self._say.events([parent])}"
                detail = f"{value} is from the row {self._say.events(row)}; {needs}"
                yield Change(Mistake.WRONG_ROW, Prob(term.events, row), detail)

    def _is_entry(self, event: Event, given: list[Event]) -> bool:
        graph = graph_of(self._model, [e.variable for e in (event, *given)])
        return graph is not None and set(graph.pred[event.variable]) == {e.variable for e in given}

    def _instead(self, used: Prob, needed: Prob) -> str:
        return f"it has {self._say.node(used)} in place of {self._say.node(needed)}"

    def _conditions(self, term: Prob) -> Iterator[Change]:
        if any(isinstance(outcome, Word) for outcome in term.events + term.given):
            return
        events, given = tuple(events_of(term.events)), tuple(events_of(term.given))
        if given:
            yield Change(Mistake.JOINT_AS_POSTERIOR, Prob(events + given))
            yield Change(
                Mistake.REVERSED_CONDITIONAL,
                Prob(given, events),
                self._instead(Prob(given, events), term),
            )
        for dropped in given[:8]:
            kept = tuple(event for event in given if event != dropped)
            detail = f"it drops {dropped.variable.name}{self._path(events, (dropped,), kept)}"
            yield Change(Mistake.DROPPED_CONDITION, Prob(events, kept), detail)
        yield from self._hidden_parents(events, given)
        if len(events) > 1:
            product = tree.Mul(tuple(Prob((event,), given) for event in events))
            detail = f"it splits {self._say.node(term)}{self._path(events[:1], events[1:], given)}"
            yield Change(Mistake.MULTIPLIED_MARGINALS, product, detail)

    def _hidden_parents(
        self, events: tuple[Event, ...], given: tuple[Event, ...]
    ) -> Iterator[Change]:
        named = [event.variable for event in events + given]
        graph = graph_of(self._model, named)
        parents = {p: None for e in events for p in graph.pred[e.variable]} if graph else {}
        for hidden in [parent for parent in parents if parent not in named][:3]:
            terms = [Prob(events, (*given, Event(hidden, state))) for state in hidden.states[:8]]
            yield Change(
                Mistake.UNWEIGHTED_SUM, tree.Add(tuple(terms)), f"it needs those of {hidden.name}"
            )
            for term in terms:
                yield Change(Mistake.FIXED_HIDDEN_VARIABLE, term, f"it is {self._say.node(term)}")

    def _path(self, *groups: tuple[Event, ...]) -> str:
        left, right, given = ([event.variable for event in group] for group in groups)
        graph = graph_of(self._model, [*left, *right, *given])
        path = active_path(graph, left, right, given) if graph is not None else []
        return f", but the path {path_text(graph, path)} is active" if len(path) > 1 else ""

    def _omission(self, term: Prob, formula: Node) -> Iterator[Change]:
        model, events = self._model, events_of(term.events)
        products = (part.factors for part in parts(formula) if isinstance(part, tree.Mul))
        if not (events and any(term in factors for factors in products)):
            return
        missing = f"{self._say.node(term)} is missing"
        if isinstance(model, Chain) and not model.is_state(events[0].variable):
            yield Change(Mistake.MISSING_EMISSION, tree.integer(1), missing)
        elif not term.given:
            yield Change(Mistake.MISSING_PRIOR, tree.integer(1), missing)
        elif events[0].bound:
            yield Change(Mistake.UNWEIGHTED_SUM, tree.integer(1), missing)

    def _slips(self, formula: Node) -> Iterator[tuple[int, Change]]:
        """What the solvers know of wrong ways to work out each whole probability."""
        is_lone = isinstance(formula, Prob)
        terms = [(n, p) for n, p in enumerate(parts(formula)) if isinstance(p, Prob)]
        for place, term in (
            terms[:_MOST_TERMS_SOLVED] if is_lone or isinstance(self._model, NaiveBayes) else ()
        ):
            items = [tuple(map(_item, side)) for side in (term.events, term.given)]
            with suppress(InputError):
                question = Question(
                    "P",
                    (tuple(i for each in items[0] for i in each),),
                    tuple(i for each in items[1] for i in each),
                )
                for slip in solve(self._model, str(question)).slips():
                    values = tuple(
                        tree.Value(sympy.S(value)) for value in exact_values(slip.answer)
                    )
                    yield (
                        place,
                        Change(
                            slip.mistake, values[0] if len(values) == 1 else tree.Vector(values)
                        ),
                    )


# Where several mistakes give the same value, the one that is easiest to make is named.
_RANK = {Mistake.TRANSPOSED_MATRIX: 0, Mistake.WRONG_ROW: 0, Mistake.COMPLEMENT: 0}


def _item(outcome: Outcome) -> list[Item]:
    if isinstance(outcome, Word):
        return [Item(outcome.variable.name, (outcome.word,))]
    return [Item(e.variable.name, (e.state,) if e.state else ()) for e in events_of((outcome,))]


def _replaced(formula: Node, place: int, new: Node) -> Node:
    """The formula with one of its parts, counted as `parts` gives them, replaced."""
    old = next(islice(parts(formula), place, None))
    return rewritten(formula, lambda node: new if node is old else None)
