"""Fits displayed equations to the line: by breaking them, and by shrinking what cannot break."""

import itertools
from collections.abc import Iterator, Sequence

from derive.notation import measure
from derive.notation.breaking import AlignedLine, break_chains
from derive.notation.formulas import Chain
from derive.rendering.blocks import Equations
from derive.rendering.writers.printing.placed import (
    BLOCK_GAP,
    BODY_SIZE,
    LEADING,
    Area,
    Display,
    Placed,
)
from derive.rendering.writers.printing.prose import SAFETY

_NUMBER_WIDTH = 36.0
_LINE_GAP = 0.4  # ems
_TALLEST_SHRUNK = 0.3  # of the page: a shrunk display is a box, so a long one comes in pieces
_TALLEST_LINE = 0.75


def place_equations(equations: Equations, area: Area) -> Iterator[Placed]:
    numbered = equations.numbered
    spare = area.math_indent + (_NUMBER_WIDTH if numbered else 0)
    ems = SAFETY * (area.width - spare) / BODY_SIZE
    groups = [break_chains(equations.chains, ems, numbered)]
    if _ems(groups[0]) > ems and len(equations.chains) > 1:
        groups = list(_set_apart(equations.chains, ems, numbered))
    count = itertools.count(1)
    for lines in filter(None, groups):
        numbers = [next(count) if numbered and line.link is not None else None for line in lines]
        yield from _displays(lines, numbers, min(1, ems / _ems(lines)), area)


def _set_apart(chains: Sequence[Chain], ems: float, numbered: bool) -> Iterator[list[AlignedLine]]:
    """So that one wide matrix does not shrink the chains around it."""

    def fits(chain: Chain) -> bool:
        return _ems(break_chains((chain,), ems, numbered)) <= ems

    for _, run in itertools.groupby(chains, key=fits):
        yield break_chains(tuple(run), ems, numbered)


def _ems(lines: Sequence[AlignedLine]) -> float:
    left = max((measure.width(line.left) for line in lines if line.left), default=0)
    return max(0.1, left + max((measure.width(line.right) for line in lines), default=0))


def _height(line: AlignedLine) -> float:
    left = measure.height(line.left) if line.left else 0
    return (max(LEADING, left, measure.height(line.right)) + _LINE_GAP) * BODY_SIZE


def _displays(
    lines: list[AlignedLine], numbers: list[int | None], scale: float, area: Area
) -> Iterator[Placed]:
    heights = [_height(line) for line in lines]
    scale = min(scale, _TALLEST_LINE * area.height / max(heights))
    if scale > 0.99:
        display = Display(tuple(lines), tuple(numbers), 1, area.width, area.math_indent)
        yield Placed(display, sum(heights) + BLOCK_GAP, heights[0] + BLOCK_GAP)
        return
    step = max(1, int(_TALLEST_SHRUNK * area.height / (scale * max(heights))))
    for start in range(0, len(lines), step):
        piece = slice(start, start + step)
        height = scale * sum(heights[piece]) + BLOCK_GAP
        display = Display(
            tuple(lines[piece]), tuple(numbers[piece]), scale, area.width / scale, area.math_indent
        )
        yield Placed(display, height, height)
