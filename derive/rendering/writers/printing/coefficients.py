"""Linear equations are set with small fractions, as on a blackboard, and take half the height."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from derive.notation import formulas as f
from derive.records import replace

_MOST_DIGITS = 3


def with_small_coefficients(chains: Sequence[f.EquationChain]) -> Sequence[f.EquationChain]:
    """Either all of a display's fractions are small, or none is."""
    sides = [side for chain in chains for side in (chain.left, *(r for _, r in chain.links))]
    items = [item for side in sides for item in (*_items(side), f.EQUALS)]
    has_coefficient = any(
        isinstance(item, f.Fraction) and isinstance(after, f.Scripts | f.Letters)
        for item, after in pairwise(items)
    )
    if not (has_coefficient and all(_is_short(x) for x in items if isinstance(x, f.Fraction))):
        return chains
    return [
        f.EquationChain(
            _small(chain.left), tuple((sign, _small(right)) for sign, right in chain.links)
        )
        for chain in chains
    ]


def _items(formula: f.Formula) -> Iterator[f.Formula]:
    for item in f.spread(formula):
        if isinstance(item, f.Fenced):
            yield from (f.OPEN, *_items(item.body), f.CLOSE)
        elif not isinstance(item, f.Gap):
            yield item


def _is_short(fraction: f.Fraction) -> bool:
    parts = fraction.numerator, fraction.denominator
    return all(isinstance(part, f.Numeral) and len(part.text) <= _MOST_DIGITS for part in parts)


def _small(formula: f.Formula) -> f.Formula:
    match formula:
        case f.Row(items):
            return f.Row(tuple(map(_small, items)))
        case f.Fenced():
            return replace(formula, body=_small(formula.body))
        case f.Fraction():
            return replace(formula, small=True)
    return formula
