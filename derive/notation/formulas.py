"""Mathematics as it is laid out, with no meaning attached. Each target prints these few shapes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

Face: TypeAlias = Literal["italic", "upright", "bold", "blackboard", "calligraphic"]
Role: TypeAlias = Literal[
    "relation", "binary", "prefix", "punctuation", "large", "function", "ordinary"
]


@dataclass(frozen=True)
class Letters:
    """A name: one letter, Greek ones as Unicode, or a word that is set as a unit."""

    text: str
    face: Face = "italic"


@dataclass(frozen=True)
class Numeral:
    text: str


@dataclass(frozen=True)
class Operator:
    """A sign as one Unicode character, or a function's name. The role decides the spacing."""

    text: str
    role: Role


@dataclass(frozen=True)
class Words:
    """Upright text inside mathematics, printed exactly as typed."""

    text: str


@dataclass(frozen=True)
class Gap:
    ems: float


@dataclass(frozen=True)
class Row:
    items: tuple[Formula, ...]


@dataclass(frozen=True)
class Fraction:
    numerator: Formula
    denominator: Formula


@dataclass(frozen=True)
class Root:
    body: Formula


@dataclass(frozen=True)
class Scripts:
    base: Formula
    below: Formula | None = None
    above: Formula | None = None


@dataclass(frozen=True)
class Accent:
    mark: Literal["bar", "hat", "tilde", "vec", "dot"]
    body: Formula


@dataclass(frozen=True)
class Fenced:
    """Brackets that grow with their body. Either may be empty."""

    opening: str
    body: Formula
    closing: str


@dataclass(frozen=True)
class Grid:
    rows: tuple[tuple[Formula, ...], ...]


Formula: TypeAlias = (Letters | Numeral | Operator | Words | Gap | Row) | (
    Fraction | Root | Scripts | Accent | Fenced | Grid
)


@dataclass(frozen=True)
class Chain:
    """A displayed equation: a left side, then relation signs, each with what follows it."""

    left: Formula
    links: tuple[tuple[Operator, Formula], ...] = ()
