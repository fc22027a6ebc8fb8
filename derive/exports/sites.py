"""What a course site can do, as far as the questions for it must know."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TypeAlias

from msgspec import Struct

from derive.exact.values import Exact

Worth: TypeAlias = tuple[Fraction, int]  # a part's points, and its number of blanks


class Site(Struct, frozen=True):
    name: str
    image_folder: str

    smallest: Exact
    """A number below this is asked for in a scaled form."""

    shares: Callable[[Sequence[Worth]], list[Fraction] | None]
    """The points that it can give the parts of one question; None if nothing near will do."""

    asks_by_part: bool = False
    """Whether each part is a question of its own where there is nothing to draw."""

    mixes_ticks: bool = True
    """Whether a question can have boxes to tick among other blanks."""

    longest_feedback: int | None = None
    """In bytes of HTML."""

    reserved: str = ""
    """Characters that a typed answer cannot hold."""
