"""Inference by enumeration: one product for each assignment of the hidden variables.

Russell and Norvig (3rd ed.), §14.4.1.
"""

from collections.abc import Sequence
from itertools import compress
from typing import TypeAlias

from derive.errors import InputError
from derive.exact.events import Assignment, Variable, as_events, assignments
from derive.exact.expressions import Node, Value, add, equation, mul, summed
from derive.families.bayes_net.questions.joints import MOST_FACTORS_SHOWN, Sum, Worked
from derive.models.elimination import Stage, run
from derive.models.factors import Factor, product, size_of
from derive.records import replace
from derive.solvers.derivation import Step, step
from derive.solvers.registry import Options

MOST_PRODUCTS_SHOWN = 64
MOST_TERMS_WITHOUT_TABLE = 3
_MOST_CASES_WITH_ZEROS = 8
_MOST_PRODUCTS_SIFTED = 1024  # for those that are not zero

_Terms: TypeAlias = tuple[Assignment, Sequence[Assignment]]  # a case, and what it sums over


def _possible_rows(joint: Sum) -> list[list[Assignment]]:
    """For each case, the hidden assignments that no entry of zero rules out."""
    hidden = list(assignments(joint.hidden))
    masks = (replace(each, cells=[cell != 0 for cell in each.cells]) for each in joint.factors())
    possible = product(masks).arranged((*joint.free, *joint.hidden)).cells
    starts = range(0, len(possible), len(hidden))
    return [[*compress(hidden, possible[start : start + len(hidden)])] for start in starts]


def _has_zeros(joint: Sum) -> bool:
    is_small = size_of((*joint.hidden, *joint.free)) <= _MOST_PRODUCTS_SIFTED
    return (
        is_small
        and len(joint.tables) <= MOST_FACTORS_SHOWN
        and any(0 in factor.cells for factor in joint.factors())
    )


def _terms(joint: Sum) -> Sequence[_Terms]:
    """What is written out. Of many cases, those that cannot occur are not."""
    cases, hidden = list(assignments(joint.free)), list(assignments(joint.hidden))
    if not _has_zeros(joint):
        return [(case, hidden) for case in cases]
    terms = list(zip(cases, _possible_rows(joint), strict=True))
    if len(cases) > _MOST_CASES_WITH_ZEROS and any(rows for _, rows in terms):
        return [(case, rows) for case, rows in terms if rows]
    return terms


def has_few_terms(joint: Sum, most: int) -> bool:
    """Whether no sum has more than this many terms that are not zero."""
    if size_of(joint.hidden) <= most:
        return True
    if not _has_zeros(joint):
        return False
    counts = [*map(len, _possible_rows(joint))]
    return max(counts) <= most and sum(counts) <= MOST_PRODUCTS_SHOWN


def has_few_cases(joint: Sum, most: int) -> bool:
    """Whether no more than this many cases can occur."""
    if size_of(joint.free) <= most:
        return True
    return _has_zeros(joint) and sum(map(bool, _possible_rows(joint))) <= most


def enumerate_joint(joint: Sum, options: Options) -> Worked:
    if options.order:
        raise InputError("an order is for the method 'elimination'; enumeration has none.")
    factors = joint.factors()
    everything = Stage(joint.hidden, tuple(range(len(factors))), joint.free, ())
    total = run(factors, [everything])[-1].arranged(joint.free)
    terms = _terms(joint) if everything.size <= _MOST_PRODUCTS_SIFTED else []
    count = sum(max(1, len(rows)) for _, rows in terms) or everything.size
    if count > MOST_PRODUCTS_SHOWN or (joint.hidden and len(factors) > MOST_FACTORS_SHOWN):
        summary = step(
            "bayes_net/enumeration.summary",
            joint=joint.prob(),
            hidden=joint.hidden,
            factors=len(factors),
            products=everything.size,
        )
        return Worked([summary], total)
    cases, hidden = [case for case, _ in terms], list(assignments(joint.hidden))
    if joint.hidden:
        opening = step(
            "bayes_net/enumeration.formula",
            hidden=joint.hidden,
            formula=joint.formula(),
            zeros=sum(len(rows) for _, rows in terms) < everything.size,
        )
    else:
        opening = step("bayes_net/enumeration.products", equations=[joint.formula()])
    if joint.by_name:
        return _by_name(joint, total, opening, terms)
    if not joint.hidden:
        products = [_written_out(joint, case, hidden, total, total, True) for case in cases]
        zeros = len(cases) < everything.size
        return Worked(
            [step("bayes_net/enumeration.products", equations=products, zeros=zeros)], total
        )
    full = product(factors)
    if any(len(rows) > MOST_TERMS_WITHOUT_TABLE for _, rows in terms):
        return Worked([opening, *(_tabulated(joint, *each, full, total) for each in terms)], total)
    # Where the terms differ from case to case, only their symbols say which they are.
    sums = [
        _written_out(joint, case, rows, full, total, case == cases[0] or rows != terms[0][1])
        for case, rows in terms
    ]
    finds = [equation(joint.prob(c), Value(total.value(c), joint.network.decimal)) for c in cases]
    return Worked([opening, step("bayes_net/enumeration.sums", equations=sums, finds=finds)], total)


def _by_name(joint: Sum, total: Factor, opening: Step, terms: Sequence[_Terms]) -> Worked:
    """The formula, and then any entries that the file does give."""

    def named(case: Assignment, bound: tuple[Variable, ...]) -> Node:
        return summed(joint.hidden, mul(joint.terms(case, (*joint.hidden, *bound))))

    if joint.is_bare:
        return Worked([opening], total, named)
    sums = [
        equation(joint.prob(case), add(mul(joint.entries({**case, **row})) for row in rows))
        for case, rows in terms
    ]
    given = step("bayes_net/enumeration.given_entries", equations=sums)
    return Worked([opening, given], total, joint.named)


def _written_out(
    joint: Sum,
    case: Assignment,
    hidden: Sequence[Assignment],
    full: Factor,
    total: Factor,
    spelt: bool,
) -> Node:
    """The sum in symbols, the numbers in the same order, each product, and the total."""
    decimal = joint.network.decimal
    rows = [{**case, **row} for row in hidden]
    return equation(
        joint.prob(case),
        *[add(mul(joint.terms(row)) for row in rows)] * spelt,
        add(mul(joint.entries(row)) for row in rows),
        add(Value(full.value(row), decimal) for row in rows),
        Value(total.value(case), decimal),
    )


def _tabulated(
    joint: Sum, case: Assignment, hidden: Sequence[Assignment], full: Factor, total: Factor
) -> Step:
    """A row for each hidden assignment and a column for each factor."""
    decimal = joint.network.decimal
    products = [Value(full.value({**case, **row}), decimal) for row in hidden]
    return step(
        "bayes_net/enumeration.tabulated",
        joint=joint.prob(case),
        hidden=joint.hidden,
        terms=joint.terms(case),
        rows=[
            [*as_events(row), *joint.entries({**case, **row}), value]
            for row, value in zip(hidden, products, strict=True)
        ],
        total=equation(joint.prob(case), add(products), Value(total.value(case), decimal)),
    )
