"""The one expression tree: solvers build it, the printer prints it, the checker parses into it.

Terms stay in the order in which a teacher writes them, which SymPy's own classes do not allow.
Brackets are not stored; the printer adds those that the nesting needs.
A node's `PARTS` names the fields that hold other nodes, for `exact.walking`.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import ClassVar, Literal, TypeAlias

import sympy
from msgspec import Struct

from derive.exact.events import Either, Event, Outcome, Run, Variable, Word, events_for
from derive.exact.values import ONE, ZERO, Exact, rounded, terminating

# An exact decimal with more significant digits than this is followed by a rounded one.
SHORT_DIGITS = 4
_LONGEST_RESULT = 1_000  # bits; a fraction that would fill a page is left to the JSON and the key


class Value(Struct, frozen=True):
    """An exact value. If `decimal`, numbers in it that terminate are shown as decimals."""

    exact: Exact
    decimal: bool = False


@dataclass(frozen=True)
class Digits:
    """A decimal as written, perhaps rounded: 0.280 and 0.28 differ. 17% is Digits(17, True)."""

    number: Decimal
    percent: bool = False
    exact: Exact | None = field(default=None, compare=False, repr=False)  # that derive rounded


class Prob(Struct, frozen=True):
    """P(events | given)."""

    events: tuple[Outcome, ...]
    given: tuple[Outcome, ...] = ()

    PARTS = ("events", "given")


class State(Struct, frozen=True):
    """A state or class by its name alone, as in π_rain."""

    name: str


class Arrows(Struct, frozen=True):
    """A → B ← C: a path, or the index of a message. `forward` has one entry per arrow."""

    stops: tuple[Node, ...]
    forward: tuple[bool, ...]


class Named(Struct, frozen=True):
    """A named quantity: `f_1(B, e)`, `alpha_2(rain)`, `pi_s`, `Z`. Greek letters go by name.

    The name `hat P` is P with a hat: an estimate, which need not equal the model's probability.
    """

    name: str
    index: tuple[Node, ...] = ()
    arguments: tuple[Node, ...] = ()
    given: tuple[Node, ...] = ()  # after a bar, as in EU(take | rainy)

    PARTS: ClassVar[tuple[str, ...]] = ("index", "arguments", "given")


class Over(Struct, frozen=True):
    """A sum or a maximum over all states of some variables."""

    operator: Literal["sum", "max"]
    variables: tuple[Variable, ...]
    body: Node

    PARTS = ("body",)


class Add(Struct, frozen=True):
    terms: tuple[Node, ...]

    PARTS = ("terms",)


class Neg(Struct, frozen=True):
    """Minus something; as a later term of `Add`, a subtraction."""

    operand: Node

    PARTS = ("operand",)


class Mul(Struct, frozen=True):
    factors: tuple[Node, ...]

    PARTS = ("factors",)


class Frac(Struct, frozen=True):
    """A fraction that is never reduced, so that counts show."""

    numerator: Node
    denominator: Node

    PARTS = ("numerator", "denominator")


class Power(Struct, frozen=True):
    base: Node
    exponent: Node

    PARTS = ("base", "exponent")


Counting: TypeAlias = Literal["factorial", "binomial", "sum", "product"]


class Call(Struct, frozen=True):
    """A "sum" or a "product" has four arguments: its term, its index, and the two limits."""

    function: Literal["exp", "log", "sqrt", "sin", "cos", "atan", "max", "min"] | Counting
    arguments: tuple[Node, ...]

    PARTS = ("arguments",)


class Vector(Struct, frozen=True):
    """⟨0.3, 0.7⟩: a value per state, in declared order."""

    items: tuple[Node, ...]

    PARTS = ("items",)


class Matrix(Struct, frozen=True):
    rows: tuple[tuple[Node, ...], ...]

    PARTS = ("rows",)


class Members(Struct, frozen=True):
    """{A, B}: a set, in the order given."""

    items: tuple[Node, ...]

    PARTS = ("items",)


class Independence(Struct, frozen=True):
    """left ⊥ right | given, or its denial."""

    left: tuple[Variable, ...]
    right: tuple[Variable, ...]
    given: tuple[Variable, ...] = ()
    denied: bool = False


Sign: TypeAlias = Literal["=", "≈", "∝", "<", ">", "≤", "≥", "≠"]


class Link(Struct, frozen=True):
    """One step of a chain: a relation sign and what follows it."""

    sign: Sign
    right: Node

    PARTS = ("right",)


class Equation(Struct, frozen=True):
    """A chain `left = a = b ≈ c`. Each link of one that derive prints is true in its model."""

    left: Node
    links: tuple[Link, ...]

    PARTS = ("left", "links")


Node: TypeAlias = (
    Value | Digits | Prob | State | Arrows | Named | Over | Add | Neg | Mul | Frac | Power | Call
) | (Vector | Matrix | Members | Independence | Equation | Variable | Event | Run | Word | Either)

ALPHA = Named("alpha")


def integer(number: int) -> Value:
    return Value(sympy.Integer(number))


def add(terms: Iterable[Node]) -> Node:
    terms = tuple(terms)
    return Add(terms) if len(terms) > 1 else terms[0] if terms else Value(ZERO)


def mul(factors: Iterable[Node]) -> Node:
    factors = tuple(factors)
    return Mul(factors) if len(factors) > 1 else factors[0] if factors else Value(ONE)


def summed(variables: Iterable[Variable], body: Node) -> Node:
    variables = tuple(variables)
    return Over("sum", variables, body) if variables else body


def equation(left: Node, *rest: Node | Link) -> Equation:
    """`left = rest[0] = rest[1] …`, leaving out any step that would repeat the one before."""
    links: list[Link] = []
    for item in rest:
        link = item if isinstance(item, Link) else Link("=", item)
        if _as_printed(link.right) != _as_printed(links[-1].right if links else left):
            links.append(link)
    return Equation(left, tuple(links))


def factored_joint(parents: Mapping[Variable, Sequence[Variable]]) -> Equation:
    """P(A, B, …) = P(A) P(B | A) …, for a graph that lists parents before their children."""
    terms = (Prob((Event(variable),), events_for(given)) for variable, given in parents.items())
    return equation(Prob(events_for(parents)), mul(terms))


def approximation(value: Exact, digits: int = SHORT_DIGITS) -> Digits:
    """A rounded figure that knows its exact value, so that it can be printed to other digits."""
    return Digits(rounded(value, digits), exact=value)


def result(value: Exact, decimal: bool = False) -> tuple[Link, ...]:
    """How a calculation ends: the exact value, then a short decimal unless that adds nothing."""
    if value.is_Rational and value.q.bit_length() > _LONGEST_RESULT:
        return (Link("≈", approximation(value)),)
    links = [Link("=", Value(value, decimal))]
    if value.is_number and value.is_finite and not value.is_Integer:
        digits = terminating(value)
        if digits is None or len(digits.as_tuple().digits) > SHORT_DIGITS:
            links.append(Link("≈", approximation(value)))
        elif not decimal:
            links.append(Link("=", Value(value, decimal=True)))
    return tuple(links)


def _as_printed(node: Node) -> object:
    """Equal for nodes that differ in the tree but not on the page, such as 1/3 and Frac(1, 3)."""
    match node:
        case Value(exact, decimal) if exact.is_Rational:
            digits = terminating(exact) if decimal or exact.is_Integer else None
            return (exact.p, exact.q) if digits is None else digits
        case Frac(Value(top), Value(bottom)) if top.is_Integer and bottom.is_Integer:
            return (top.p, bottom.p)
    return node
