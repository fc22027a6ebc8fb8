"""Long numbers as they are printed: rounded, and never next to an equals sign."""

from collections.abc import Iterable
from itertools import pairwise

from msgspec import Struct

from derive.exact.expressions import (
    Add,
    Digits,
    Equation,
    Frac,
    Link,
    Node,
    Value,
    approximation,
    equation,
)
from derive.exact.values import Exact, integer_text, terminating
from derive.exact.walking import rewritten, walk
from derive.records import replace

_LONGEST_RESULT_KEPT = 8  # digits; such a fraction still stands before its decimal
_SIMPLE_DENOMINATOR = 9  # 1/3 and 2/7 read well even among decimals


def written_length(value: Value) -> int:
    """The digits of a fraction, or the significant ones of a decimal. Anything else has none."""
    exact = value.exact
    if not exact.is_Rational or exact.is_Integer:
        return 0
    if value.decimal and (digits := terminating(exact)) is not None:
        return len(digits.as_tuple().digits)
    return len(integer_text(abs(exact.p))) + len(integer_text(exact.q))


def is_stray_fraction(value: Value) -> bool:
    """Whether it is a fraction such as 69/110 in a model of decimals."""
    exact = value.exact
    is_fraction = value.decimal and exact.is_Rational and exact.q > _SIMPLE_DENOMINATOR
    return bool(is_fraction) and terminating(exact) is None


def is_result(side: Node, following: Node | None) -> bool:
    """Whether it is the exact value in `… = 81/82 ≈ 0.9878`."""
    return (
        isinstance(side, Value) and isinstance(following, Digits) and following.exact == side.exact
    )


class Rounding(Struct, frozen=True):
    """Each figure is rounded from its exact value, so no error is carried along."""

    digits: int
    results: frozenset[Exact] = frozenset()  # short, but first shown as the figure that ends a line

    def through(self, working: Iterable[Node]) -> "Rounding":
        """A result that one line of it gives as a figure is not a fraction in the next."""
        rounding = self
        for line in (each for each in working if isinstance(each, Equation)):
            *sides, end = line.left, *(link.right for link in line.links)
            is_short = isinstance(end, Value) and 0 < written_length(end) <= self.digits
            if isinstance(end, Value) and is_short and any(map(rounding.changes, sides)):
                rounding = replace(rounding, results=rounding.results | {end.exact})
        return rounding

    def applied(self, node: Node) -> Node:
        return self._chain(node) if isinstance(node, Equation) else self._side(node)[0]

    def changes(self, side: Node) -> bool:
        return self._side(side)[1]

    def figure(self, exact: Exact) -> Value | Digits:
        """0.99998 and 115.7 take more digits, since 1.000 would look certain and 116 exact."""
        digits = self.digits
        while written_length(whole := Value(exact, True)) > digits or terminating(exact) is None:
            figure = approximation(exact, digits)
            looks_exact = figure.number == 1 or figure.number.adjusted() >= digits - 1
            if not looks_exact or digits >= 2 * self.digits:
                return figure
            digits += 1
        return whole

    def _side(self, side: Node, among_figures: bool = False) -> tuple[Node, bool]:
        """The side as it is printed, and whether that has changed its value.

        Beside or after a rounded figure, a short fraction is a decimal too.
        """
        is_rounded = False

        def is_unlike_figures(value: Value) -> bool:
            exact = value.exact
            if not (among_figures and exact.is_Rational and not exact.is_Integer):
                return False
            return value is side or exact.q > _SIMPLE_DENOMINATOR or terminating(exact) is not None

        def shortened(node: Node) -> Node | None:
            nonlocal is_rounded
            if isinstance(node, Digits) and node.exact is not None:
                return self.figure(node.exact)
            if isinstance(node, Value) and (self._is_long(node) or is_unlike_figures(node)):
                figure = self.figure(node.exact)
                is_rounded |= isinstance(figure, Digits)
                return figure
            return None

        printed = rewritten(side, shortened)
        return self._side(side, True) if is_rounded and not among_figures else (printed, is_rounded)

    def _is_long(self, value: Value) -> bool:
        if value.exact in self.results and value.exact.q > _SIMPLE_DENOMINATOR:
            return True
        return written_length(value) > self.digits or is_stray_fraction(value)

    def _chain(self, chain: Equation) -> Equation:
        left, was_rounded = self._side(chain.left)
        is_exact = not was_rounded
        links = []
        for link, following in pairwise((*chain.links, None)):
            assert link is not None
            if was_rounded and following and _is_over_one_denominator(link.right):
                continue
            side, is_rounded = self._side(link.right, among_figures=not is_exact)
            if is_exact and _is_short_result(link.right, following.right if following else None):
                side, is_rounded = link.right, False
            is_about = link.sign == "=" and (was_rounded or is_rounded)
            links.append(Link("≈" if is_about else link.sign, side))
            was_rounded, is_exact = is_rounded, is_exact and not is_rounded
        are_equalities = all(link.sign in "=≈" for link in links)
        return equation(left, *links) if are_equalities else Equation(left, tuple(links))


def _is_over_one_denominator(side: Node) -> bool:
    """As in (576 + 161)/1472, which follows from fractions and not from their figures."""
    if not (isinstance(side, Frac) and any(isinstance(part, Add) for part in walk(side))):
        return False
    leaves = (part for part in walk(side) if not isinstance(part, Frac | Add))
    return all(isinstance(leaf, Value) and leaf.exact.is_Integer for leaf in leaves)


def _is_short_result(side: Node, following: Node | None) -> bool:
    if not (isinstance(side, Value) and is_result(side, following)):
        return False
    is_decimal = side.decimal and terminating(side.exact) is not None
    return not is_decimal and written_length(side) <= _LONGEST_RESULT_KEPT
