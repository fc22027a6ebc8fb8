"""Mathematics as it is laid out, with no meaning attached. Each target prints these few shapes.

A class's papers share most of their formulas, so sizes and markup are cached by the formula.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, TypeAlias

from msgspec import Struct

Face: TypeAlias = Literal["italic", "upright", "bold", "blackboard", "calligraphic"]
Role: TypeAlias = Literal[
    "relation",
    "binary",
    "prefix",
    "punctuation",
    "large",
    "function",
    "ordinary",
    "opening",
    "closing",
]


class Letters(Struct, frozen=True):
    """A name: one letter, Greek ones as Unicode, or a word that is set as a unit."""

    text: str
    face: Face = "italic"


class Numeral(Struct, frozen=True):
    text: str


class Operator(Struct, frozen=True):
    """A sign as one Unicode character, or a function's name. The role decides the spacing."""

    text: str
    role: Role


class Words(Struct, frozen=True):
    """Upright text inside mathematics, printed exactly as typed."""

    text: str


class Gap(Struct, frozen=True):
    """Blank space. One that stands for a product becomes × where a line breaks at it."""

    ems: float
    product: bool = False


class Row(Struct, frozen=True, cache_hash=True):
    items: tuple[Formula, ...]


class Fraction(Struct, frozen=True, cache_hash=True):
    numerator: Formula
    denominator: Formula
    small: bool = False  # as in a line of text, even in a display


class Root(Struct, frozen=True, cache_hash=True):
    body: Formula


class Scripts(Struct, frozen=True, cache_hash=True):
    base: Formula
    below: Formula | None = None
    above: Formula | None = None


class Accent(Struct, frozen=True, cache_hash=True):
    mark: Literal["bar", "hat", "tilde", "vec", "dot"]
    body: Formula


class Captioned(Struct, frozen=True, cache_hash=True):
    """A body with something small right over or under it, and perhaps a brace between them."""

    body: Formula
    caption: Formula
    is_above: bool
    has_brace: bool = False


class Fenced(Struct, frozen=True, cache_hash=True):
    """Brackets that grow with their body. Either may be empty."""

    opening: str
    body: Formula
    closing: str


class MathGrid(Struct, frozen=True, cache_hash=True):
    rows: tuple[tuple[Formula, ...], ...]
    is_binomial: bool = False  # in round brackets, it is then no column vector


Formula: TypeAlias = (Letters | Numeral | Operator | Words | Gap | Row) | (
    Fraction | Root | Scripts | Accent | Captioned | Fenced | MathGrid
)


class EquationChain(Struct, frozen=True):
    """A displayed equation: a left side, then relation signs, each with what follows it."""

    left: Formula
    links: tuple[tuple[Operator, Formula], ...] = ()


PLUS = Operator("+", "binary")
MINUS = Operator("−", "binary")
TIMES = Operator("×", "binary")
NEGATIVE = Operator("−", "prefix")
SLASH = Operator("/", "ordinary")
EQUALS = Operator("=", "relation")
COMMA = Operator(",", "punctuation")
OPEN = Operator("(", "opening")
CLOSE = Operator(")", "closing")


def row(*items: Formula) -> Formula:
    return items[0] if len(items) == 1 else Row(items)


def separated(items: Iterable[Formula], separator: Formula = COMMA) -> tuple[Formula, ...]:
    return tuple(part for item in items for part in (separator, item))[1:]


def spread(formula: Formula) -> list[Formula]:
    """What stands side by side in a formula, however its rows are nested."""
    if not isinstance(formula, Row):
        return [formula]
    singles: list[Formula] = []
    for item in formula.items:
        singles += spread(item) if isinstance(item, Row) else (item,)
    return singles


def role_of(formula: Formula | None) -> Role | None:
    """The role of a sign, with or without scripts."""
    if isinstance(formula, Scripts):
        return role_of(formula.base)
    if isinstance(formula, Captioned) and not formula.has_brace:
        return role_of(formula.body)
    return formula.role if isinstance(formula, Operator) else None


def outermost(items: Iterable[Formula]) -> list[tuple[int, Formula]]:
    """The items outside all plain brackets, each with its place."""
    found, depth = [], 0
    for place, item in enumerate(items):
        role = role_of(item)
        depth += (role == "opening") - (role == "closing")
        if depth <= 0 and role != "closing":
            found.append((place, item))
    return found


def is_tall(formula: Formula) -> bool:
    """Whether brackets of the ordinary size would be too short for it."""
    match formula:
        case Row(items):
            return any(map(is_tall, items))
        case Scripts(body) | Root(body) | Accent(_, body) | Captioned(body) | Fenced(_, body):
            return is_tall(body)
        case Operator(_, role):
            return role == "large"
    return isinstance(formula, Fraction | MathGrid)
