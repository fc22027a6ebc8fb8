"""Random choices that are the same on every machine and in every version of Python."""

import json
import random
from collections.abc import Sequence
from typing import TypeVar

import sympy

from derive.exact.values import Exact

_Item = TypeVar("_Item")
_SPAN = 2**53


class Chance:
    """A random stream named by its keys.

    Python promises a stable sequence only for `Random.random`, so everything is built on that.
    """

    def __init__(self, *keys: str | int) -> None:
        self._random = random.Random(json.dumps([str(key) for key in keys])).random

    def integer(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return low + int(self._random() * _SPAN) * (high - low + 1) // _SPAN

    def coin(self) -> bool:
        return self.integer(0, 1) == 1

    def choice(self, items: Sequence[_Item]) -> _Item:
        return items[self.integer(0, len(items) - 1)]

    def sample(self, items: Sequence[_Item], count: int) -> list[_Item]:
        """`count` of the items, none twice, in random order."""
        pool = list(items)
        return [pool.pop(self.integer(0, len(pool) - 1)) for _ in range(count)]

    def shuffled(self, items: Sequence[_Item]) -> list[_Item]:
        return self.sample(items, len(items))

    def weighted(self, items: Sequence[_Item], weights: Sequence[Exact]) -> _Item:
        """One item, with chances in proportion to the weights."""
        left = sympy.Rational(self.integer(0, _SPAN - 1), _SPAN) * sum(weights)
        for item, weight in zip(items[:-1], weights, strict=False):
            left -= weight
            if left < 0:
                return item
        return items[-1]

    def split(self, total: int, count: int) -> list[int]:
        """`count` positive whole numbers that add up to `total`."""
        cuts = [0, *sorted(self.sample(range(1, total), count - 1)), total]
        return [cuts[index + 1] - cuts[index] for index in range(count)]
