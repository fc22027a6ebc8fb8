"""Sharing a problem's points among its parts."""

from collections.abc import Sequence
from fractions import Fraction

from derive.errors import InputError

DEFAULT_PROBLEM_POINTS = 10
DEFAULT_PART_POINTS = 2  # beside parts that have their own, if the problem has no total


def share_points(
    total: Fraction | None, stated: Sequence[Fraction | None], weights: Sequence[int]
) -> list[Fraction]:
    """Each part's points. Those with none stated share what is left, by weight."""
    fixed = sum((points for points in stated if points is not None), Fraction())
    open_ = [index for index, points in enumerate(stated) if points is None]
    if total is None:
        all_open = len(open_) == len(stated)
        total = fixed + (DEFAULT_PROBLEM_POINTS if all_open else DEFAULT_PART_POINTS * len(open_))
    if fixed > total or (fixed < total and not open_):
        raise InputError(
            f"the parts' points add up to {as_number(fixed)}, "
            f"and the problem has {as_number(total)}."
        )
    shares = dict(zip(open_, _shares(total - fixed, [weights[i] for i in open_]), strict=True))
    return [shares[index] if points is None else points for index, points in enumerate(stated)]


def _shares(total: Fraction, weights: Sequence[int]) -> list[Fraction]:
    """In the largest round unit that leaves no part without points; the largest remainders win."""
    if not weights:
        return []
    units = (Fraction(1, n) for n in (1, 2, 4, 10, 100, 10_000))
    smallest = total * min(weights) / sum(weights)
    unit = next((u for u in units if u <= smallest and total % u == 0), Fraction(1, 10_000))
    ideal = [total * weight / sum(weights) / unit for weight in weights]
    counts = [int(share) for share in ideal]
    by_remainder = sorted(range(len(ideal)), key=lambda i: (counts[i] - ideal[i], -i))
    for index in by_remainder[: int(total / unit) - sum(counts)]:
        counts[index] += 1
    return [count * unit for count in counts]


def as_number(points: Fraction) -> int | float:
    """Points as JSON and people write them: 2 or 2.5."""
    return int(points) if points.denominator == 1 else float(points)
