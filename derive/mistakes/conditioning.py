"""Mistakes with conditional probabilities and Bayes' rule."""

from collections.abc import Iterator

from derive.exact.events import Variable
from derive.exact.expressions import Add, Arrows, Frac, Mul, Node, Prob
from derive.exact.walking import rewritten, swapped
from derive.mistakes.formula_edits import (
    events_in,
    events_of,
    events_of_product,
    parts_of,
    replaced,
    subject_of,
    terms_of,
    variables_of,
)
from derive.mistakes.mistake import Mistake, Rewrite
from derive.mistakes.of_terms import INSTEAD, TermMistake, table_terms
from derive.mistakes.situation import Move, Situation
from derive.records import replace

_MOST_EVENTS = 8  # of one probability, that the checker tries one by one


class JointAsPosterior(TermMistake):
    def of_term(self, term: Prob, situation: Situation) -> Iterator[Rewrite]:
        if term.given:
            yield Rewrite(self, Prob(term.events + term.given), Prob(term.given))

    def rewrites(self, formula: Node, situation: Situation) -> Iterator[Rewrite]:
        if isinstance(formula, Frac) and situation.is_at(Move.CONDITIONING, Move.NORMALISING):
            query = situation.query
            evidence = Prob(query.given) if query and query.given else formula.denominator
            if terms_of(formula.denominator) or not situation.is_diagnosis:
                yield Rewrite(self, formula.numerator, evidence)
        yield from super().rewrites(formula, situation)


class ReversedConditional(TermMistake):
    def of_term(self, term: Prob, situation: Situation) -> Iterator[Rewrite]:
        if term.given:
            turned = Prob(term.given, term.events)
            yield Rewrite(self, turned, term, turned, INSTEAD)

    def rewrites(self, formula: Node, situation: Situation) -> Iterator[Rewrite]:
        query, is_dividing = (
            situation.query,
            situation.move in (Move.CONDITIONING, Move.NORMALISING),
        )
        if isinstance(formula, Frac) and query and is_dividing:
            prior = Prob(query.events)
            yield Rewrite(self, Frac(formula.numerator, prior), Prob(query.given), prior)
        yield from super().rewrites(formula, situation)


class MultipliedScores(Mistake):
    def rewrites(self, formula: Node, situation: Situation) -> Iterator[Rewrite]:
        for part in parts_of(formula) if situation.is_at(Move.NORMALISING) else ():
            if isinstance(part, Frac) and isinstance(total := part.denominator, Add):
                product = Mul(total.terms)
                yield Rewrite(self, swapped(formula, [(total, product)]), total, product)


class DroppedCondition(TermMistake):
    def of_term(self, term: Prob, situation: Situation) -> Iterator[Rewrite]:
        given = events_in(term.given)
        for lost in given[: _MOST_EVENTS if situation.is_diagnosis else None]:
            kept = Prob(term.events, tuple(event for event in given if event != lost))
            rewrite = self._dropping(term, kept, situation)
            if rewrite.path or situation.graph(list(events_of(term))) is None:
                yield rewrite

    def rewrites(self, formula: Node, situation: Situation) -> Iterator[Rewrite]:
        yield from super().rewrites(formula, situation)
        if situation.is_diagnosis:
            yield from self.in_every_term(formula, situation)
        elif situation.move == Move.SIMPLIFYING:
            yield from self._skipped_parents(formula, situation)
        elif situation.move == Move.CONDITIONING and situation.query:
            for rewrite in self.of_term(situation.query, situation):
                if isinstance(kept := rewrite.written, Prob) and kept.given:
                    ratio = Frac(Prob(kept.events + kept.given), Prob(kept.given))
                    yield replace(rewrite, written=ratio)

    def repairs(self, formula: Node, situation: Situation) -> Iterator[Rewrite]:
        for group in table_terms(formula, situation):
            lacking = [
                (product, needed, own)
                for product, needed, own in group
                if own
                and not own.events[1:]
                and not set(needed.given) <= set(own.given)
                # A product with no condition at all is one of marginals, which has its own name.
                and any(term.given for term in terms_of(product))
            ]
            if lacking:
                _, needed, own = lacking[0]
                mended = [(p, replaced(p, used, entry)) for p, entry, used in lacking]
                yield replace(
                    self._dropping(needed, own, situation), written=swapped(formula, mended)
                )

    def _dropping(self, needed: Prob, used: Prob, situation: Situation) -> Rewrite:
        kept = variables_of(events_in(used.given))
        lost = [v for v in variables_of(events_in(needed.given)) if v not in kept]
        path = situation.path(variables_of(events_in(needed.events)), lost, kept)
        return Rewrite(self, used, needed, used, INSTEAD, path)

    def _skipped_parents(self, formula: Node, situation: Situation) -> Iterator[Rewrite]:
        """A factor given its parent's parents in place of that parent, so it can still be had."""
        import networkx  # slow to import

        terms = terms_of(formula)
        network = situation.network(map(subject_of, terms))
        assert network is not None
        for variable in dict.fromkeys(map(subject_of, terms)):
            needed = next(term for term in terms if subject_of(term) == variable)
            for parent in network.parents[variable]:
                kept = {*network.parents[variable], *network.parents[parent]} - {parent}
                if not kept & networkx.descendants(network.graph, parent):
                    written = _conditioned(
                        formula, variable, [v for v in network.order if v in kept]
                    )
                    used = next(t for t in terms_of(written) if subject_of(t) == variable)
                    yield Rewrite(
                        self, written, needed, used, INSTEAD, Arrows((parent, variable), (True,))
                    )


def _conditioned(formula: Node, variable: Variable, conditions: list[Variable]) -> Node:
    """The variable's factor in each product, given these others at that product's states."""

    def changed(part: Node) -> Node | None:
        if not isinstance(part, Mul):
            return None
        named = events_of_product(part)
        own = [term for term in terms_of(part) if subject_of(term) == variable]
        if not own:
            return part
        return replaced(part, own[0], Prob(own[0].events, tuple(named[v] for v in conditions)))

    return rewritten(formula, changed)


class MultipliedMarginals(TermMistake):
    def of_term(self, term: Prob, situation: Situation) -> Iterator[Rewrite]:
        """Every event on its own; then, in a diagnosis, each one split from the rest."""
        events = events_in(term.events)
        if len(events) < 2:
            return
        splits = self._one_from_the_rest(term, situation)
        first = next(splits, None)
        if first or situation.graph(list(events_of(term))) is None:
            product = Mul(tuple(Prob((event,), term.given) for event in events))
            yield Rewrite(
                self, product, term, product, "it splits {needed}", first.path if first else None
            )
        if first and len(events) > 2 and situation.is_diagnosis:
            yield from (first, *splits)

    def rewrites(self, formula: Node, situation: Situation) -> Iterator[Rewrite]:
        yield from super().rewrites(formula, situation)
        joint = formula.denominator if isinstance(formula, Frac) else formula
        if situation.move == Move.SUMMING and isinstance(joint, Prob):
            for split in self._one_from_the_rest(joint, situation):
                yield replace(split, written=replaced(formula, joint, split.written))

    def _one_from_the_rest(self, term: Prob, situation: Situation) -> Iterator[Rewrite]:
        events, given = events_in(term.events), variables_of(events_in(term.given))
        for one in events[: _MOST_EVENTS if len(events) > 2 else len(events) - 1]:
            rest = tuple(event for event in events if event != one)
            if path := situation.path([one.variable], variables_of(rest), given):
                product = Mul((Prob((one,), term.given), Prob(rest, term.given)))
                yield Rewrite(self, product, term, product, "it splits {needed}", path)


JOINT_AS_POSTERIOR = JointAsPosterior(
    "joint-as-posterior",
    "joint",
    "gives the joint probability without dividing by that of the evidence",
)
REVERSED_CONDITIONAL = ReversedConditional(
    "reversed-conditional", "reversed", "reverses the conditional"
)
MULTIPLIED_SCORES = MultipliedScores(
    "multiplied-scores",
    "multiplied",
    "multiplies the terms of the denominator, which should be added",
)
DROPPED_CONDITION = DroppedCondition(
    "dropped-condition", "dropped", "drops a condition that the graph does not allow to be dropped"
)
MULTIPLIED_MARGINALS = MultipliedMarginals(
    "multiplied-marginals",
    "marginals",
    "multiplies the marginals of variables that are not independent",
)
