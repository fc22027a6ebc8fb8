"""What a mistake is made of."""

from __future__ import annotations

from abc import ABC
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from msgspec import Struct

from derive.exact.expressions import Arrows, Node

if TYPE_CHECKING:
    from derive.answers.answer_values import Answer
    from derive.mistakes.situation import Situation


@dataclass(frozen=True, eq=False)
class Mistake(ABC):
    """A row of the catalogue. Two with one slug are equal.

    A mistake that a formula can show is of a subclass with `rewrites`. Any other, such as
    miscounting parameters, is just this row: the question's solver works out its `WrongAnswer`,
    and the checker names it by that value.
    """

    slug: str  # its name in `key.json` and in JSON output, such as `wrong-row`; it never changes
    label: str  # a word or two, for a column of the markers' key
    sentence: str  # it completes "This answer …"

    def rewrites(self, formula: Node, situation: Situation) -> Iterable[Rewrite]:
        """What the mistake makes of a right formula."""
        return ()

    def repairs(self, formula: Node, situation: Situation) -> Iterable[Rewrite]:
        """The right formulas of which the mistake makes this one, where the page shows that."""
        return ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Mistake) and other.slug == self.slug

    def __hash__(self) -> int:
        return hash(self.slug)


class Rewrite(Struct, frozen=True):
    """A whole formula, `written`, in which a mistake has put `used` in the place of `needed`."""

    mistake: Mistake
    written: Node
    needed: Node
    used: Node | None = None  # none if something is left out

    detail: str = ""
    """How the checker goes on after the mistake's sentence. It fills in {needed} and {used}."""

    path: Arrows | None = None  # an active one, against an independence that is assumed
    values: tuple[Node, ...] = ()  # of `needed` and `used`, in a line of numbers


class WrongAnswer(Struct, frozen=True):
    """The answer that a mistake leads to, in the shape of the right one."""

    mistake: Mistake
    answer: Answer
