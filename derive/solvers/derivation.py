"""A derivation is data: steps that hold expressions and reasons, and no prose or markup."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any


@dataclass(frozen=True)
class Step:
    """The rule `elimination.prune` is worded by the macro `prune` of `elimination.md.j2`.

    The facts are that macro's arguments. The last step of a derivation has the fact `answer`.
    """

    rule: str
    facts: Mapping[str, Any]


def step(rule: str, /, **facts: object) -> Step:
    return Step(rule, MappingProxyType(facts))
