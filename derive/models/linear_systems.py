"""Exact solutions of linear equations, whose coefficients may hold symbols."""

from collections.abc import Sequence
from functools import lru_cache

import sympy
from sympy.polys.matrices import DomainMatrix

from derive.errors import InputError
from derive.exact.values import Exact, tidy

MOST_SYMBOLS = 20
MOST_SYMBOLIC_SIZE = 120  # unknowns, times symbols


def solved(rows: Sequence[Sequence[Exact]]) -> list[Exact]:
    """The one solution of a square system; each row ends with its right side."""
    return list(_solved(tuple(map(tuple, rows))))


@lru_cache(maxsize=16)  # several parts of a problem need one stationary distribution
def _solved(rows: tuple[tuple[Exact, ...], ...]) -> list[Exact]:
    count = len(rows)
    symbols = len({s for row in rows for entry in row for s in entry.free_symbols})
    if symbols > MOST_SYMBOLS or symbols * count > MOST_SYMBOLIC_SIZE:
        raise InputError(
            f"this needs {count} equations in {symbols} symbols. The limits are {MOST_SYMBOLS} "
            f"symbols, and {MOST_SYMBOLIC_SIZE} for the two multiplied. "
            "Give values with --set or a part's 'set'."
        )
    system = DomainMatrix.from_list_sympy(count, count + 1, rows, extension=True)
    # Without fractions until the end, no time goes into common divisors of polynomials.
    tops, bottom = system[:, :count].solve_den(system[:, count:])
    divisor = system.domain.to_sympy(bottom)
    sign = -1 if divisor.could_extract_minus_sign() else 1
    return [_ratio(sign * top, sign * divisor) for top in tops.to_Matrix()]


def _ratio(top: Exact, bottom: Exact) -> Exact:
    ratio = top / bottom
    return (
        sympy.radsimp(ratio).expand() if ratio.is_number and not ratio.is_Rational else tidy(ratio)
    )
