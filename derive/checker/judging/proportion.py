"""The constant behind ∝ or α on a line that gives one state: P(yes | x) ∝ 1/14."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import sympy
from msgspec import Struct

from derive.checker.judging.rounded_decimals import Span, overlap
from derive.checker.judging.side_values import Member, StepFrame
from derive.checker.meaning.cases import conditional, freed
from derive.checker.meaning.evaluation import Evaluator
from derive.checker.meaning.quantities import Conditional, Quantities
from derive.exact.events import Either, assignments
from derive.exact.values import ONE, Exact, exact_sum, is_zero
from derive.models.factors import size_of

_MOST_EVIDENCE_SPLIT = 5


class Scale(Struct, frozen=True):
    """One line's constant. It is `usual` if it has a reason of its own, such as being P(e)."""

    position: int
    query: Conditional
    span: Span | None
    usual: bool

    def shares_with(self, other: "Scale") -> bool:
        ours, theirs = (
            {f if isinstance(f, Either) else f.variable for f in s.query.facts}
            for s in (self, other)
        )
        return self.query.given == other.query.given and ours == theirs


def evidence_constants(frame: StepFrame, quantities: Quantities) -> Iterator[Exact]:
    """The constants that turn a posterior into a joint probability, or a weight."""
    if frame.query:
        evidence = quantities.joint(conditional(frame.query, frame.cases[0]).given)
        yield evidence
        yield from (evidence * total for total in quantities.notation.total_weights())


def other_constants(frame: StepFrame, member: Member, evaluator: Evaluator) -> Iterator[Exact]:
    """Those that leave out what all states share: a factor, earlier evidence, a uniform prior."""
    if frame.query is None:
        return
    quantities, variables = evaluator.quantities, [event.variable for event in frame.fixed]
    general = freed(member.node, set(frame.fixed))
    if general != member.node and size_of(variables) <= 64 and not frame.variables:
        total = exact_sum(evaluator.value(general, case) for case in assignments(variables))
        yield from [total] if isinstance(total, sympy.Expr) else []
    given = conditional(frame.query, frame.cases[0]).given
    evidence, ordered = quantities.joint(given), sorted(given, key=repr)
    yield ONE
    yield evidence * size_of(variables)
    for count in range(1, len(ordered)):
        is_few = len(ordered) <= _MOST_EVIDENCE_SPLIT
        for some in combinations(ordered, count) if is_few else [ordered[:count]]:
            if not is_zero(part := quantities.joint(frozenset(some))):
                yield evidence / part


def is_contradicted(scale: Scale, scales: Sequence[Scale]) -> bool:
    """Whether other lines with the same evidence show an unusual constant to be wrong."""
    related = [s for s in scales if s.position != scale.position and s.shares_with(scale)]
    if is_shared(scale, scales):
        return False
    earlier = any(s.position < scale.position and s.query != scale.query for s in related)
    return earlier or any(other.usual for other in related)


def is_shared(scale: Scale, scales: Sequence[Scale]) -> bool:
    return any(
        other.query != scale.query and other.span and scale.span and overlap(other.span, scale.span)
        for other in scales
        if other.shares_with(scale)
    )
