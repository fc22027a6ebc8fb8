"""A probability worked out in a few lines, as a student would, with or without one error."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from msgspec import Struct

from derive.exact.evaluation import evaluate
from derive.exact.events import assignments
from derive.exact.expressions import (
    Digits,
    Equation,
    Frac,
    Link,
    Node,
    Prob,
    Value,
    add,
    equation,
    result,
)
from derive.exact.values import Exact, terminating
from derive.exact.walking import rewritten
from derive.mistakes.catalogue import rewrites_of
from derive.mistakes.formula_edits import filled, parts_of
from derive.mistakes.mistake import Rewrite
from derive.mistakes.of_terms import Misreading
from derive.mistakes.situation import Move, Situation
from derive.models.model import Model
from derive.models.networks.network import Network
from derive.records import replace
from derive.solvers.queries import Query
from derive.spotting.rewriting import (
    chained,
    factored,
    looked_up,
    multiplied_out,
    simplified,
    summed_out,
    written_out,
)


class Planted(Struct, frozen=True):
    line: int  # from 1
    error: Rewrite


class WorkLine(Struct, frozen=True):
    """One relation sign, the left side of its chain, and the errors that could be made in it."""

    subject: Prob
    link: Link
    errors: Callable[[], Iterable[Rewrite]] = tuple


class FictionalWork:
    """Each line is made from the one before, so a planted error is carried to the end."""

    def __init__(
        self, model: Model, network: Network, query: Query, planted: Planted | None = None
    ) -> None:
        self._model, self._network, self._planted = model, network, planted
        self._query = self._subject = query.posterior()
        self._last: Node = self._subject
        self.lines: list[WorkLine] = []
        self.values: list[Exact] = []  # that its chains end with; the last is its answer
        named = [*query.variables, *query.observed]
        if not query.evidence:
            self._as_sum()
        elif len(network.relevant(named)) == len(named):
            self._as_ratio(query)
        else:
            self._by_normalising(query)

    @property
    def chains(self) -> list[Equation]:
        subjects = dict.fromkeys(line.subject for line in self.lines)
        return [
            Equation(subject, tuple(line.link for line in self.lines if line.subject == subject))
            for subject in subjects
        ]

    @property
    def width(self) -> int:
        """How many probabilities or numbers its longest line has."""
        return max(
            sum(isinstance(part, Prob | Value | Digits) for part in parts_of(line.link.right))
            for line in self.lines
        )

    def _as_sum(self) -> None:
        """Sum out, chain rule, independence, term by term, numbers."""
        network = self._network
        self._sum_out()
        chain = chained(network, self._last)
        product = simplified(network, chain)
        if product == chain:
            self._factor()
        else:
            self._write(chain, self._errors((Move.MULTIPLYING, chain)))
            product = simplified(network, self._last)
            self._write(product, self._errors((Move.SIMPLIFYING, product)))
        terms = written_out(self._last)
        self._write(terms, self._errors((Move.WRITING_OUT, terms)))
        self._look_up(self._last)
        self._write(multiplied_out(self._last, network.decimal))
        self._finish()

    def _as_ratio(self, query: Query) -> None:
        """With nothing hidden, one chain of fractions is short enough."""
        ratio = Frac(query.joint(query.fixed), Prob(query.evidence))
        self._write(ratio, self._errors((Move.CONDITIONING, ratio)))
        self._sum_out()
        self._factor()
        self._look_up(self._last)
        self._write(multiplied_out(self._last, self._network.decimal))
        self._finish()

    def _by_normalising(self, query: Query) -> None:
        """The joint's formula, its value for each state of the targets, then the posterior."""
        network = self._network
        self._start(query.joint())
        self._sum_out()
        self._factor()
        formula = self._last
        joints: dict[Prob, Node] = {}
        for case in assignments(query.variables):
            self._start(query.joint(case))
            self._look_up(filled(formula, case))
            joints[query.joint(case)] = Value(self._finish(), network.decimal)
        ratio = Frac(query.joint(query.fixed), add(joints))
        prior = looked_up(network, written_out(factored(network, Prob(query.targets))))
        numbers = joints | {Prob(query.targets): prior}
        self._start(query.posterior())
        self._write_numbers(
            ratio,
            self._errors((Move.NORMALISING, ratio)),
            lambda terms: rewritten(
                terms, lambda t: numbers.get(t) if isinstance(t, Prob) else None
            ),
        )
        self._finish()

    def _sum_out(self) -> None:
        total = summed_out(self._network, self._last)
        self._write(total, self._errors((Move.SUMMING, total), (Move.SUMMING, self._last)))

    def _factor(self) -> None:
        chain = chained(self._network, self._last)
        product = simplified(self._network, chain)
        self._write(product, self._errors((Move.MULTIPLYING, product), (Move.SIMPLIFYING, product)))

    def _look_up(self, formula: Node) -> None:
        terms = written_out(formula)
        possible = self._errors((Move.LOOKING_UP, terms))
        self._write_numbers(terms, possible, partial(looked_up, self._network))

    def _finish(self) -> Exact:
        """The value in one line: rounded if the work is in decimals and it has no finite one."""
        value, decimal = evaluate(self._last), self._network.decimal
        links = result(value, decimal)
        link = links[-1] if decimal and terminating(value) is None else links[0]
        if equation(self._last, link).links:
            self.lines.append(WorkLine(self._subject, link))
        self.values.append(value)
        return value

    def _errors(self, *moves: tuple[Move, Node]) -> Callable[[], Iterator[Rewrite]]:
        """What the mistakes make of each formula at its move; worked out when it is asked for."""
        return lambda: (
            rewrite
            for move, formula in moves
            for rewrite in rewrites_of(formula, Situation(self._model, self._query, move))
        )

    def _write_numbers(
        self,
        terms: Node,
        possible: Callable[[], Iterable[Rewrite]],
        numbers: Callable[[Node], Node],
    ) -> None:
        """A line with a number for each probability, and so for those of its errors."""

        def in_numbers(error: Rewrite) -> Rewrite:
            is_misread = isinstance(error.mistake, Misreading)
            values = (
                (numbers(error.needed), numbers(error.used)) if error.used and is_misread else ()
            )
            return replace(error, written=numbers(error.written), values=values)

        self._write(numbers(terms), lambda: map(in_numbers, possible()))

    def _start(self, subject: Prob) -> None:
        self._subject = self._last = subject

    def _write(self, right: Node, possible: Callable[[], Iterable[Rewrite]] = tuple) -> None:
        """A line, unless it would only repeat the one before."""
        if not equation(self._last, right).links:
            return
        if self._planted and self._planted.line == len(self.lines) + 1:
            right = self._planted.error.written
        self.lines.append(WorkLine(self._subject, Link("=", right), possible))
        self._last = right
