"""What a network file declares, whatever its format."""

from dataclasses import dataclass, field
from typing import NamedTuple

from derive.errors import InputError, Location


class Entry(NamedTuple):
    text: str
    line: int


@dataclass(frozen=True)
class Variable:
    name: str
    states: list[str]
    location: Location


@dataclass(frozen=True)
class Row:
    """A distribution, for these states of the parents or (None) for all that are not listed."""

    states: tuple[str, ...] | None
    entries: list[Entry]
    location: Location


@dataclass(frozen=True)
class Listing:
    """A whole table as one list. Among the parents, the last varies fastest."""

    entries: list[Entry]
    location: Location
    child_varies_fastest: bool


@dataclass(frozen=True)
class Table:
    child: str
    parents: list[str]
    location: Location
    parts: list[Row | Listing] = field(default_factory=list)


Declaration = Variable | Table


def unsupported_node(name: str, kind: str, location: Location) -> InputError:
    cause = f"{name} is a {kind} node, and derive reads only networks of discrete chance nodes."
    return InputError(cause, location)
