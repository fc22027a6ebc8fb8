from decimal import Decimal

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational, Symbol

from derive import InputError
from derive.exact.arithmetic import parse_entry, parse_exact
from derive.exact.chance import Chance
from derive.exact.values import equal, exact_text, is_zero, rounded, terminating

p = Symbol("p")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.1", Rational(1, 10)),
        (".95", Rational(19, 20)),
        ("19/20", Rational(19, 20)),
        ("95 %", Rational(19, 20)),
        ("1e-3", Rational(1, 1000)),
        ("1 − p", 1 - p),
        ("-p^2", -(p**2)),
        ("2^-1", Rational(1, 2)),
        ("1/2/2", Rational(1, 4)),
        ("E*I*lambda", Symbol("E") * Symbol("I") * Symbol("lambda")),
        ("exp(-1)", sympy.exp(-1)),
    ],
)
def test_entries_are_exact(text, value):
    assert parse_entry(text) == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("__import__('os')", "not a number"),
        ("p.func", "not a number"),
        ("0,5", "with a point"),
        ("2p", r"with \*"),
        ("p(1-p)", "not a function"),
        ("1/0", "no real value"),
        ("sqrt(-1)", "no real value"),
        ("9^9^9^9", "too large"),
        ("((1+p)^900)^900", "too large"),
        ("exp(10^9*log(3))", "too large"),
        ("1e999999999", "too large"),
        ("(" * 60 + "1" + ")" * 60, "nested"),
    ],
)
def test_bad_entries_name_their_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_entry(text)


@pytest.mark.parametrize(
    "value", [Rational(3, 7) ** 9000, sympy.E * Symbol("E"), p / (1 + p), sympy.oo], ids=range(4)
)
def test_exact_text_reads_back(value):
    assert parse_exact(exact_text(value)) == value


@given(st.decimals(-1000, 1000, places=6))
def test_a_decimal_terminates_as_itself(number):
    assert terminating(Rational(*number.as_integer_ratio())) == number


def test_rounding_takes_halves_up():
    assert terminating(Rational(1, 3)) is None
    assert rounded(Rational(125, 1000), 2) == Decimal("0.13")
    assert rounded(sympy.exp(-100), 3) == Decimal("3.72e-44")


def test_equality_sees_through_form_but_not_size():
    assert equal(p / (p - p**2), 1 / (1 - p))
    assert not equal(p, p + Rational(1, 10**60))
    assert not is_zero(sympy.exp(-1000))
    assert is_zero(sympy.log(6) - sympy.log(2) - sympy.log(3))


def test_a_stream_is_pythons_stable_one():
    import random

    reference = random.Random('["7", "alarm"]')
    chance = Chance(7, "alarm")
    assert [chance.integer(0, 9) for _ in range(50)] == [
        int(reference.random() * 10) for _ in range(50)
    ]
