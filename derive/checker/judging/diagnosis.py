"""Names the mistake, if one of the catalogue's rewrites gives what was written."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice
from typing import NamedTuple

from derive.answers.answer_values import exact_values
from derive.checker.judging.agreement import Side
from derive.checker.judging.chance_matches import is_close, may_be_chance
from derive.checker.judging.speaker import Speaker
from derive.checker.meaning.quantities import Quantities
from derive.checker.nodes import free_variables, is_closed, parts
from derive.errors import InputError
from derive.exact import expressions as tree
from derive.exact.evaluation import evaluate
from derive.exact.events import Either, Outcome, Word, assignments
from derive.exact.expressions import Node, Prob
from derive.exact.values import Exact, equal
from derive.exact.walking import children, swapped, walk
from derive.mistakes.catalogue import mistakes_with, rewrites_of
from derive.mistakes.formula_edits import events_in, variables_of
from derive.mistakes.mistake import Mistake, Rewrite
from derive.mistakes.of_terms import Misreading
from derive.mistakes.situation import NamedValue, Situation
from derive.records import replace
from derive.solvers.queries import item_for
from derive.solvers.questions import Item, Question
from derive.solvers.solving import solve

Agree = Callable[[Side, Side], object]

_MOST_REWRITES = 200  # of each kind
_MOST_CASES = 32
_MOST_TERMS_SOLVED = 12


class Diagnosis(NamedTuple):
    mistake: Mistake
    sentence: str


class Diagnoser:
    """For one wrong step: `left` is the side that is taken to be right, `right` the written one."""

    def __init__(
        self, quantities: Quantities, speaker: Speaker, left: Side, right: Side, agree: Agree
    ) -> None:
        self._quantities, self._model, self._say = quantities, quantities.model, speaker
        self._left, self._right, self._agree = left, right, agree
        self._situation = Situation(
            self._model,
            left.frame.query,
            observed=quantities.notation.given,
            graph_of=quantities.graph,
            named_value=self._named_value,
        )
        self._mistakes = mistakes_with(self._model.kind)

    def shown_in_formula(self) -> Diagnosis | None:
        """A mistake that the written formula shows, and without which the step would hold."""
        written = self._right.member.node
        repairs = (r for m in self._mistakes for r in m.repairs(written, self._situation))
        return self._undone(repairs)

    def shown_in_numbers(self) -> Diagnosis | None:
        """A written number that is a table's entry, and would be right as another entry."""
        written = self._right.member.node
        places: dict[Exact, list[Node]] = {}
        for number in filter(_is_number, parts(written)):
            places.setdefault(evaluate(number), []).append(number)
        if not places or _is_number(written):
            return None
        misread = [
            (rewrite, places[value])
            for term in islice(self._table_terms(), _MOST_REWRITES)
            for mistake in self._mistakes
            if isinstance(mistake, Misreading)
            for rewrite in mistake.of_term(term, self._situation)
            if (value := self._value(rewrite.written)) in places
        ]

        def mended(copies: int) -> Iterator[Rewrite]:
            for rewrite, numbers in misread:
                needed = tree.Value(self._value(rewrite.needed))
                for chosen in combinations(numbers, copies):
                    yield replace(rewrite, written=swapped(written, [(n, needed) for n in chosen]))

        # An entry stands twice if it is in a numerator and in the denominator, or in two terms.
        return self._undone(mended(1)) or self._undone(mended(2))

    def made_in_formula(self) -> Diagnosis | None:
        """A mistake that, made in the left side's formula, gives the written value."""
        return self._made(rewrites_of(self._left.member.node, self._situation))

    def made_in_method(self) -> Diagnosis | None:
        """A wrong way to work out a whole probability, which its solver knows."""
        return self._made(self._wrong_methods(self._left.member.node))

    def made_in_answer(self) -> Diagnosis | None:
        """A mistake that turns one of the values in the part's answer into the written one."""
        is_method = self._quantities.notation.asks != "P"  # a formula says more about those
        return self._made(self._wrong_answers()) if is_method else None

    def _wrong_answers(self) -> Iterator[Rewrite]:
        derivation, node = self._quantities.notation.task.derivation, self._left.member.node
        rights = list(exact_values(derivation.answer)) if derivation else []
        own = list(self._left.sheet.values())
        own = own[:1] if len(set(own)) == 1 else own  # VPI(F) is the same for each state of F
        starts = [n for n in range(len(rights)) if all(map(equal, rights[n:], own))]
        for wrong in derivation.wrong_answers() if derivation and starts else ():
            values = [tree.Value(value) for value in exact_values(wrong.answer)]
            for start in starts if len(values) == len(rights) else ():
                used = values[start : start + len(own)]
                if len(used) == len(own):
                    yield Rewrite(
                        wrong.mistake, tree.Vector(tuple(used)) if used[1:] else used[0], node
                    )

    def _undone(self, repairs: Iterable[Rewrite]) -> Diagnosis | None:
        for repair, mended in self._worked_out(repairs, self._right):
            with suppress(InputError):
                if is_close(self._left, mended) and self._agree(self._left, mended):
                    return self._worded(repair)
        return None

    def _made(self, rewrites: Iterable[Rewrite]) -> Diagnosis | None:
        for rewrite, made in self._worked_out(rewrites, self._left):
            with suppress(InputError):
                is_match = is_close(made, self._right) and self._agree(made, self._right)
                if is_match and not may_be_chance(self._left, made, self._right):
                    return self._worded(rewrite)
        return None

    def _worked_out(
        self, rewrites: Iterable[Rewrite], side: Side
    ) -> Iterator[tuple[Rewrite, Side]]:
        """Each distinct rewrite, in the place of the side's formula."""
        seen = {side.member.node}
        for rewrite in islice(rewrites, _MOST_REWRITES):
            if rewrite.written not in seen:
                seen.add(rewrite.written)
                yield rewrite, replace(side, member=replace(side.member, node=rewrite.written))

    def _worded(self, rewrite: Rewrite) -> Diagnosis:
        say = self._say.node
        detail = rewrite.detail and rewrite.detail.format(
            needed=say(rewrite.needed), used=say(rewrite.used) if rewrite.used else ""
        )
        if (
            isinstance(rewrite.mistake, Misreading)
            and rewrite.used
            and is_closed(self._right.member.node)
        ):
            with suppress(InputError, KeyError):
                used, needed = (
                    self._say.value(self._value(n)) for n in (rewrite.used, rewrite.needed)
                )
                detail = (
                    f"{used} is {say(rewrite.used)}, but it needs {say(rewrite.needed)} = {needed}"
                )
        if rewrite.path and detail:
            detail += f", but the path {say(rewrite.path)} is active"
        return Diagnosis(
            rewrite.mistake, f"This {rewrite.mistake.sentence}{': ' * bool(detail)}{detail}."
        )

    def _named_value(self, node: Node) -> NamedValue | None:
        evaluator = self._left.evaluator
        if (
            type(node) is not tree.Named
            or free_variables(node)
            or evaluator.definition_of(node, {})
        ):
            return None
        tie = evaluator.names.tie(node, {})
        return tie and NamedValue(tie.meaning.name, tuple(map(str, tie.at)))

    def _value(self, term: Node) -> Exact:
        return self._left.evaluator.single(term, {})

    def _table_terms(self) -> Iterator[Prob]:
        """The entries that the chain's query needs."""
        query = self._left.frame.query
        facts = events_in(query.events + query.given) if query else ()
        network = self._situation.network(variables_of(facts)) if facts else None
        if query is None or network is None or len(self._left.frame.cases) > 8:
            return
        known = {e.variable: e.state for e in facts if e.state}
        given = {e.variable: e.state for e in events_in(query.given) if e.state}
        yield from dict.fromkeys(
            table.term(fixed | at)
            for fixed in ((known, given) if given else (known,))  # a denominator has other rows
            for table in (network.tables[v] for v in network.relevant(variables_of(facts)))
            for at in islice(assignments(v for v in table.scope if v not in fixed), 16)
        )

    def _wrong_methods(self, formula: Node) -> Iterator[Rewrite]:
        terms = [part for part in parts(formula) if isinstance(part, Prob)]
        is_classifier = self._quantities.notation.target is not None
        for term in terms[:_MOST_TERMS_SOLVED] if formula in terms or is_classifier else ():
            events, given = (
                tuple(item for outcome in side for item in _items(outcome))
                for side in (term.events, term.given)
            )
            with suppress(InputError):
                question = Question("P", (events,), given)
                for wrong in solve(self._model, str(question)).wrong_answers():
                    values = tuple(map(tree.Value, exact_values(wrong.answer)))
                    used = values[0] if len(values) == 1 else tree.Vector(values)
                    yield Rewrite(wrong.mistake, swapped(formula, [(term, used)]), term)


def diagnose(
    quantities: Quantities, speaker: Speaker, lefts: Sequence[Side], right: Side, agree: Agree
) -> Diagnosis | None:
    """What the page shows comes before what only the value suggests."""
    if all(value == 0 for value in right.sheet.values()):
        return None  # too many mistakes give zero for it to tell them apart
    diagnosers = [
        Diagnoser(quantities, speaker, left, right, agree)
        for left in lefts
        if not is_closed(left.member.node) and len(left.frame.cases) <= _MOST_CASES
    ]
    examinations = (
        Diagnoser.shown_in_formula,
        Diagnoser.shown_in_numbers,
        Diagnoser.made_in_answer,
        Diagnoser.made_in_formula,
        Diagnoser.made_in_method,
    )
    # The catalogue rewrites plain events only.
    has_or = any(isinstance(n, Either) for side in (*lefts, right) for n in walk(side.member.node))
    for examine in examinations[-1:] if has_or else examinations:
        for diagnoser in diagnosers:
            with suppress(InputError):
                if diagnosis := examine(diagnoser):
                    return diagnosis
    return None


def _items(outcome: Outcome) -> list[Item]:
    if isinstance(outcome, Either):
        return [item_for(outcome)]
    if isinstance(outcome, Word):
        return [Item(outcome.variable.name, (outcome.word,))]
    return [Item(e.variable.name, (e.state,) if e.state else ()) for e in events_in([outcome])]


def _is_number(node: Node) -> bool:
    leaves = children(node) if isinstance(node, tree.Frac) else [node]
    return all(isinstance(leaf, tree.Digits | tree.Value) for leaf in leaves)
