"""Python's own values as the content of a file, so that both go through one reader."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction

import sympy

from derive.errors import InputError
from derive.exact.values import exact_text
from derive.reading.float_noise import number_meant
from derive.reading.places import Data
from derive.reading.state_lists import join_states
from derive.slow_imports import numpy


def as_data(value: object) -> Data:
    """A float is the decimal that it stands for, and a tuple as a key is a list of states."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, Mapping):
        return {_key(key): as_data(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        raise InputError("a set has no fixed order; use a list.")
    if isinstance(value, sympy.MatrixBase):
        value = value.flat() if 1 in value.shape else value.tolist()
    if isinstance(value, Iterable):
        return [as_data(item) for item in value]
    return _scalar(value)


def _key(key: object) -> str:
    return join_states([_scalar(part) for part in key]) if isinstance(key, tuple) else _scalar(key)


def _scalar(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, sympy.Expr):
        floats = {n: sympy.Rational(number_meant(str(n))) for n in value.atoms(sympy.Float)}
        return exact_text(value.xreplace(floats))
    if isinstance(value, float):
        return number_meant(repr(float(value)))
    if isinstance(value, str | int | Fraction | Decimal):
        return str(value)
    if isinstance(value, numpy.bool | numpy.integer | numpy.floating):  # last: this imports NumPy
        return _scalar(float(value) if isinstance(value, numpy.floating) else value.item())
    raise InputError(f"a model cannot hold a {type(value).__name__}.")
