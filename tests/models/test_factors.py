"""The factor algebra, against sums worked by hand."""

import random
from math import prod

import pytest
from sympy import Rational

from derive.exact.events import Variable, assignments
from derive.models.factors import WHOLE_NUMBERS, product

A, B = Variable("A"), Variable("B", ("low", "mid", "high"))


def factor(scope, values):
    return WHOLE_NUMBERS.factor(scope, [*map(Rational, values.split())])


def test_factors_are_multiplied_restricted_and_summed():
    joint = factor([A], "1/3 2/3").times(factor([A, B], "1/2 1/4 1/4 1/5 1/5 3/5"))
    assert joint.restrict({B: "high"}).values() == [Rational(1, 12), Rational(2, 5)]
    assert joint.sum_out([A]).values() == [Rational(3, 10), Rational(13, 60), Rational(29, 60)]
    assert joint.arranged([B, A]).values()[:2] == [Rational(1, 6), Rational(2, 15)]


@pytest.mark.parametrize("seed", range(40))
def test_the_algebra_agrees_with_entries_taken_one_at_a_time(seed):
    chance = random.Random(seed)
    names = [Variable(name, tuple("wxyz"[: chance.randint(1, 4)])) for name in "ABCDE"]
    tables = []
    for scope in (chance.sample(names, chance.randint(0, 4)) for _ in range(2)):
        rows = list(assignments(scope))
        tables.append((scope, rows, [Rational(chance.randint(0, 9), 7) for _ in rows]))
    joint = product(WHOLE_NUMBERS.factor(scope, values) for scope, _, values in tables)
    shuffled = chance.sample(joint.scope, len(joint.scope))
    known = {v: chance.choice(v.states) for v in shuffled[:1]}
    summed, kept = shuffled[1:3], shuffled[3:]

    def entry(at):
        return prod(values[rows.index({v: at[v] for v in scope})] for scope, rows, values in tables)

    expected = [sum(entry(known | a | b) for b in assignments(summed)) for a in assignments(kept)]
    assert joint.restrict(known).sum_out(summed).arranged(kept).values() == expected
