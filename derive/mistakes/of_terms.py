"""What the mistakes share that are made in one probability of a formula."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from typing import ClassVar

from derive.exact.expressions import Mul, Node, Prob
from derive.exact.walking import swapped
from derive.mistakes.formula_edits import (
    LEFT_OUT,
    each_term,
    events_in,
    events_of,
    events_of_product,
    products_of,
    replaced,
    replaced_once,
    subject_of,
    terms_of,
    variables_of,
)
from derive.mistakes.mistake import Mistake, Rewrite
from derive.mistakes.situation import Move, Situation
from derive.records import replace

INSTEAD = "it has {used} in place of {needed}"


class TermMistake(Mistake):
    """It puts something else in the place of a probability, wherever that stands."""

    moves: ClassVar[tuple[Move, ...]] = (Move.ASKING,)

    @abstractmethod
    def of_term(self, term: Prob, situation: Situation) -> Iterable[Rewrite]:
        """What the mistake makes of one probability alone."""

    def rewrites(self, formula: Node, situation: Situation) -> Iterator[Rewrite]:
        if not situation.is_at(*self.moves):
            return
        for term in terms_of(formula):
            for rewrite in self.of_term(term, situation):
                yield replace(rewrite, written=replaced(formula, term, rewrite.written))
                if situation.is_diagnosis:
                    for written in replaced_once(formula, term, rewrite.written):
                        yield replace(rewrite, written=written)

    def in_every_term(self, formula: Node, situation: Situation) -> Iterator[Rewrite]:
        """The mistake made alike in each of a variable's factors, whatever their states."""
        alike: dict[object, dict[Prob, Rewrite]] = {}
        for term in terms_of(formula):
            for rewrite in self.of_term(term, situation):
                if isinstance(rewrite.written, Prob):
                    shape = (*events_of(term), None, *events_of(rewrite.written))
                    alike.setdefault(shape, {})[term] = rewrite
        for group in alike.values():
            if len(group) > 1:
                yield replace(next(iter(group.values())), written=_all_made(formula, group))


def _all_made(formula: Node, made: Mapping[Prob, Rewrite]) -> Node:
    return each_term(formula, lambda term: made[term].written if term in made else term)


class Misreading(TermMistake):
    """It reads a table in the wrong place. Made a second time, it gives the right entry back."""

    moves = (Move.WRITING_OUT, Move.LOOKING_UP)

    def repairs(self, formula: Node, situation: Situation) -> Iterator[Rewrite]:
        for used in terms_of(formula) if products_of(formula) else ():
            for needed in (other.written for other in self.of_term(used, situation)):
                assert isinstance(needed, Prob)
                for rewrite in self.of_term(needed, situation):
                    if rewrite.written == used:
                        mended = (
                            *replaced_once(formula, used, needed),
                            replaced(formula, used, needed),
                        )
                        yield from (replace(rewrite, written=written) for written in mended)


class MissingFactor(Mistake):
    """It leaves a variable's factor out of a product."""

    @abstractmethod
    def leaves_out(self, factor: Prob, situation: Situation) -> bool: ...

    def rewrites(self, formula: Node, situation: Situation) -> Iterator[Rewrite]:
        if not situation.is_at(Move.MULTIPLYING):
            return
        factors = {f for product in products_of(formula) for f in product.factors}
        terms = [term for term in terms_of(formula) if term in factors]
        for variable in dict.fromkeys(map(subject_of, terms)):
            own = [term for term in terms if subject_of(term) == variable]
            if self.leaves_out(own[0], situation):
                yield self.missing(own[0], _without(formula, own))
        for term in terms if situation.is_diagnosis else ():
            if self.leaves_out(term, situation):
                for written in (_without(formula, [term]), *replaced_once(formula, term, LEFT_OUT)):
                    yield self.missing(term, written)

    def repairs(self, formula: Node, situation: Situation) -> Iterator[Rewrite]:
        for group in table_terms(formula, situation):
            lacking = [
                (product, needed)
                for product, needed, own in group
                if own is None and self.leaves_out(needed, situation)
            ]
            if lacking:
                swaps = [(old, Mul((*old.factors, needed))) for old, needed in lacking]
                yield self.missing(lacking[0][1], swapped(formula, swaps))

    def missing(self, factor: Prob, written: Node) -> Rewrite:
        return Rewrite(self, written, factor, detail="{needed} is missing")


def _without(formula: Node, factors: list[Prob]) -> Node:
    def kept(part: Prob) -> Node:
        return LEFT_OUT if part in factors else part

    return each_term(formula, kept)


def table_terms(
    formula: Node, situation: Situation
) -> Iterator[list[tuple[Mul, Prob, Prob | None]]]:
    """For each variable: the products that name it and its parents.

    With each product come the variable's own table entry, and the factor written for it, if any.
    """
    products = [(product, events_of_product(product)) for product in products_of(formula)]
    variables = dict.fromkeys(variable for _, named in products for variable in named)
    network = situation.network(variables) if variables else None
    for variable in (v for v in network.order if v in variables) if network else ():
        assert network is not None
        parents, group = network.parents[variable], []
        for product, named in products:
            if {variable, *parents} <= named.keys():
                needed = Prob((named[variable],), tuple(named[parent] for parent in parents))
                terms = (factor for factor in product.factors if isinstance(factor, Prob))
                own = (t for t in terms if variable in variables_of(events_in(t.events)))
                group.append((product, needed, next(own, None)))
        yield group
