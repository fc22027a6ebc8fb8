"""What a student who trusts an earlier wrong value or equation would go on to write."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import combinations, islice

import sympy
from msgspec import Struct
from sympy.polys.matrices.exceptions import DMError

from derive.checker.judging.agreement import Side
from derive.checker.judging.rounded_decimals import figure_of, size
from derive.checker.meaning.beliefs import Beliefs
from derive.checker.meaning.quantities import Key, Quantity
from derive.checker.names.named_values import NamedValues
from derive.checker.nodes import is_closed, parts
from derive.errors import InputError
from derive.exact.events import Variable
from derive.exact.expressions import Matrix, Node, Vector
from derive.exact.values import ONE, Exact, equal
from derive.models.linear_systems import solved
from derive.records import replace
from derive.solvers.meanings import Row

_MOST_FIGURES_UNDONE = 6
_MOST_UNKNOWNS = 8
_MOST_EQUATIONS = 12  # the latest; with the next two, this bounds the time that a wrong step takes
_MOST_SYSTEMS = 60
_MOST_SOLUTIONS = 16


class _Equation(Struct, frozen=True):
    left: Side
    right: Side
    is_wrong: bool
    _rows: dict[Sequence[Key], list[Row]] = {}

    def rows(self, keys: tuple[Key, ...]) -> list[Row]:
        """Its coefficients for these unknowns and its constant, if it is linear in them."""
        if keys not in self._rows:
            self._rows[keys] = list(self._linear(keys))
        return self._rows[keys]

    def _linear(self, keys: Sequence[Key]) -> Iterator[Row]:
        unknowns = [sympy.Dummy() for _ in keys]
        beliefs = Beliefs(self.left.evaluator.quantities, dict(zip(keys, unknowns, strict=True)))
        with suppress(InputError, KeyError, sympy.PolynomialError):
            left, right = (
                replace(side, evaluator=replace(side.evaluator, beliefs=beliefs)).sheet
                for side in (self.left, self.right)
            )
            for gap in (value - right[cell] for cell, value in left.items()):
                if (
                    gap.has(*unknowns)
                    and (linear := sympy.Poly(gap, *unknowns)).total_degree() == 1
                ):
                    yield _scaled(
                        (*map(linear.coeff_monomial, unknowns), -linear.coeff_monomial(1))
                    )


class Consequences(Struct, frozen=True):
    _carried: tuple[tuple[Exact, Exact], ...] = ()  # as written, and as true
    _equations: tuple[_Equation, ...] = ()

    def with_figures(self, carried: Iterable[tuple[Exact, Exact]]) -> "Consequences":
        return replace(self, _carried=(*self._carried, *carried))

    def with_equation(self, left: Side, right: Side, is_wrong: bool) -> "Consequences":
        kept = (*self._equations, _Equation(left, right, is_wrong))
        wrong, sound = ([e for e in kept if e.is_wrong == flag] for flag in (True, False))
        return replace(self, _equations=(*wrong[-_MOST_EQUATIONS:], *sound[-_MOST_EQUATIONS:]))

    def repairs(self, side: Side) -> Iterator[dict[Node, Exact]]:
        """Ways to put true values back in place of wrong figures that were carried over."""
        pairs = [*self._carried[::-1], *((1 - wrong, 1 - true) for wrong, true in self._carried)]
        found: list[tuple[Node, Exact]] = []
        for node in dict.fromkeys(side.nodes()) if pairs else ():
            if is_closed(node) and not any(isinstance(p, Vector | Matrix) for p in parts(node)):
                with suppress(InputError):
                    value, figure = side.evaluator.value(node, {}), figure_of(node)
                    found += [
                        (node, true)
                        for wrong, true in dict.fromkeys(pairs)
                        if equal(value, wrong)
                        or (figure and figure.digits > 1 and figure.shows(size(wrong)))
                    ]
        found = found[:_MOST_FIGURES_UNDONE]
        for count in range(len(found), 0, -1):
            yield from map(dict, combinations(found, count))

    def solutions(self, names: NamedValues) -> Iterator[Beliefs]:
        """Values for π or h that solve a wrong equation together with enough right ones."""
        for meaning in names.meanings if any(e.is_wrong for e in self._equations) else ():
            axis = meaning.axes and meaning.axes[0]
            states = axis.states if isinstance(axis, Variable) else ()
            if meaning.equations is None or len(states) > _MOST_UNKNOWNS:
                continue
            keys: tuple[Key, ...] = tuple(Quantity(meaning, (state,)) for state in states)
            rows = [(row, e.is_wrong) for e in self._equations for row in e.rows(keys)]
            wrong = tuple(dict.fromkeys(row for row, is_wrong in rows if is_wrong))
            # In another part, the same name may have had other values and equations.
            true = [names.quantities.value(key) for key in keys] if wrong else []
            own = (row for row, _ in rows if wrong and row not in wrong and _holds(row, true))
            usual = [_scaled(row) for row in meaning.equations()]
            right = dict.fromkeys([*usual[:1], *own, *usual[1:]])
            for values in _solutions(wrong, tuple(right)) if wrong else ():
                solution = dict(zip(keys, values, strict=True))
                # Two versions of one equation force zeros, at which almost anything holds.
                if sum(v == 0 != names.quantities.value(k) for k, v in solution.items()) < 2:
                    yield Beliefs(names.quantities, solution)


@lru_cache(maxsize=256)
def _solutions(wrong: tuple[Row, ...], right: tuple[Row, ...]) -> list[Row]:
    """With all the wrong equations first, then with each alone."""
    count, found = len(wrong[0]) - 1, dict[Row, None]()
    trusted = [some for some in (wrong, *((row,) for row in wrong)) if len(some) <= count]
    for some in dict.fromkeys(trusted):
        for others in islice(combinations(right, count - len(some)), _MOST_SYSTEMS // len(trusted)):
            with suppress(DMError, InputError):
                found[tuple(solved([*some, *others]))] = None
    return list(found)[:_MOST_SOLUTIONS]


def _holds(row: Row, values: Sequence[Exact]) -> bool:
    terms = (factor * value for factor, value in zip(row, values, strict=False) if factor != 0)
    return equal(sympy.Add(*terms), row[-1])


def _scaled(row: Row) -> Row:
    lead = next((entry for entry in row if entry != 0), ONE)
    ratios = (entry / lead for entry in row)
    return tuple(ratio if ratio.is_Rational else sympy.cancel(ratio) for ratio in ratios)
