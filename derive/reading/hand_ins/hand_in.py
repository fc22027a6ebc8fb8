"""A hand-in once it is read, whatever kind of file it was."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

from derive.errors import InputError

DAMAGED = "\ufffd"  # stands for what could not be rebuilt; a statement with it is never wrong

Picture: TypeAlias = Literal["a picture", "a scan or a photo", "a drawing or handwriting"]


class HandwrittenError(InputError):
    """The file is sound, but its work is a scan, a photo or handwriting, for a person to read."""


class Box(NamedTuple):
    """In points, from the top left corner of the page as it is shown."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    def gap_across(self, other: "Box") -> float:
        """Negative where the two overlap, as is `gap_down`."""
        return max(self.left - other.right, other.left - self.right)

    def gap_down(self, other: "Box") -> float:
        return max(self.top - other.bottom, other.top - self.bottom)

    def gap(self, other: "Box") -> float:
        return max(self.gap_across(other), self.gap_down(other))

    def holds(self, other: "Box", slack: float = 0) -> bool:
        is_across = self.left - slack <= other.left and other.right <= self.right + slack
        return is_across and self.top - slack <= other.top and other.bottom <= self.bottom + slack


class Line(Struct, frozen=True):
    text: str
    page: int | None = None  # counted from 1, as is a notebook's cell
    box: Box | None = None  # only a PDF has these
    cell: int | None = None
    picture: Picture | None = None  # which stands on this line, and was not read


@dataclass(frozen=True)
class HandIn:
    """Line n of `text`, which is line n to the checker, is `lines[n - 1]`."""

    lines: tuple[Line, ...]
    syntax: Literal["latex", "markdown"] | None = "markdown"  # `None`: the text itself tells
    page_sizes: tuple[tuple[float, float], ...] = ()  # a PDF's widths and heights
    pdf: bytes = field(default=b"", repr=False)

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)
