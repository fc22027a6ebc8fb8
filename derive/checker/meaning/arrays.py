"""Arithmetic on exact values, vectors and matrices of them, within the limits."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

import numpy
import sympy
from numpy.typing import NDArray

from derive.checker.limits import LARGEST_EXPONENTIAL, LARGEST_VALUE_BITS
from derive.errors import InputError
from derive.exact.arithmetic import FUNCTIONS, LARGEST_EXPONENT, bounded_power
from derive.exact.values import ZERO, Exact, probe_point

Array: TypeAlias = NDArray[Any]
Result: TypeAlias = Exact | Array

_LARGEST_SYMBOLIC_POWER = 12


def array_of(items: Iterable[object], shape: Sequence[int]) -> Array:
    return numpy.fromiter(items, dtype=object).reshape(shape)


def each(function: Callable[[Any], Exact], value: Result) -> Result:
    if isinstance(value, numpy.ndarray):
        return array_of(map(function, value.flat), value.shape)
    return function(value)


def _pointwise(operation: Callable[[Exact, Exact], Exact], left: Result, right: Result) -> Result:
    if not isinstance(left, numpy.ndarray):
        return each(lambda cell: bounded(operation(left, cell)), right)
    if not isinstance(right, numpy.ndarray):
        return each(lambda cell: bounded(operation(cell, right)), left)
    if left.squeeze().shape != right.squeeze().shape:
        raise InputError("these vectors or matrices differ in size.")
    return array_of(map(bounded, map(operation, left.flat, right.flat)), left.shape)


def plus(left: Result, right: Result) -> Result:
    return _pointwise(lambda a, b: a + b, left, right)


def divided(left: Result, right: Result) -> Result:
    return _pointwise(lambda a, b: sympy.nan if b == 0 else a / b, left, right)


def times(left: Result, right: Result) -> Result:
    """Vectors multiply state by state. Zero times an undefined conditional is zero."""
    if isinstance(left, numpy.ndarray) and isinstance(right, numpy.ndarray):
        is_square = 2 in (left.squeeze().ndim, right.squeeze().ndim)
        if is_square or (left.ndim == right.ndim == 2 and left.shape != right.shape):
            return _matrix_product(left, right)
    return _pointwise(lambda a, b: ZERO if a == 0 or b == 0 else a * b, left, right)


def _matrix_product(left: Array, right: Array) -> Result:
    left, right = (side.ravel() if 1 in side.shape else side for side in (left, right))
    if left.shape[-1] != right.shape[0]:
        raise InputError("the sizes of these vectors or matrices do not fit together.")
    if left.size * right.shape[-1] > 10**6:
        raise InputError("this matrix product is too large to work out.")
    return each(bounded, left @ right)


def power(base: Result, exponent: Result) -> Result:
    if isinstance(exponent, numpy.ndarray):
        raise InputError("an exponent must be a single value.")
    if not isinstance(base, numpy.ndarray) or base.squeeze().ndim < 2:
        return each(lambda cell: _power(cell, exponent), base)
    is_numeric = all(cell.is_Rational for cell in base.flat)
    most = LARGEST_EXPONENT if is_numeric else _LARGEST_SYMBOLIC_POWER
    if not (exponent.is_Integer and 0 <= exponent <= most and len(set(base.shape)) == 1):
        raise InputError(f"a square matrix may be raised to a whole power up to {most:,}.")
    result: Result = array_of(map(sympy.Integer, numpy.eye(len(base), dtype=int).flat), base.shape)
    for bit in bin(int(exponent))[2:]:
        result = times(result, result)
        result = each(sympy.expand, times(result, base) if bit == "1" else result)
    return result


def _power(base: Exact, exponent: Exact) -> Exact:
    if not exponent.is_number:
        bounded_power(base, exponent.xreplace(probe_point(exponent.free_symbols)))
    if base.has(sympy.exp):
        _refuse_huge(exponent * sympy.log(base))
    return bounded_power(base, exponent)


def applied(function: str, arguments: Sequence[Result]) -> Result:
    if function not in ("max", "min"):
        return each(lambda cell: _applied(function, cell), arguments[0])
    cells = [c for a in arguments for c in (a.flat if isinstance(a, numpy.ndarray) else [a])]
    return extreme(function, cells)


def extreme(function: str, cells: Sequence[Exact]) -> Exact:
    defined = [cell for cell in cells if not is_undefined(cell)] or [sympy.nan]
    if all(cell.is_Rational for cell in defined) or len(defined) == 1:
        return (max if function == "max" else min)(defined)
    return (sympy.Max if function == "max" else sympy.Min)(*defined, evaluate=False)


def _applied(function: str, value: Exact) -> Exact:
    if function == "log" and value == 0:
        return -sympy.oo
    if function in ("exp", "sin", "cos"):
        _refuse_huge(value)
    if function == "exp" and value.has(sympy.log):
        return sympy.exp(value, evaluate=False)  # or SymPy works out b**n for exp(n log b)
    return FUNCTIONS[function](value)


def _refuse_huge(argument: Exact) -> None:
    size = abs(argument.xreplace(probe_point(argument.free_symbols)).evalf(15))
    if size.is_finite and size > LARGEST_EXPONENTIAL:
        raise InputError(f"an exponent or an angle may be {LARGEST_EXPONENTIAL:,} at most.")


def bounded(value: Exact) -> Exact:
    number = value if value.is_Rational else value.as_coeff_Mul()[0]
    if number.is_Rational and max(abs(number.p), number.q).bit_length() > LARGEST_VALUE_BITS:
        raise InputError(f"a value may have {LARGEST_VALUE_BITS:,} bits at most.")
    return value


def is_undefined(value: Exact) -> bool:
    return value is sympy.nan or value is sympy.zoo
