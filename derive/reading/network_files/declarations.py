"""What a network file declares, whatever its format."""

import re
import warnings
from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from derive.errors import InputError, InputWarning, Location, suggestion

FORMATS = "BIF (.bif), XMLBIF (.xml), Hugin (.net), GeNIe (.xdsl) and Netica (.dne)"
MOST_ENTRIES = 2_000_000
NUMBER = re.compile(r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?|\d+/\d+)", re.ASCII)

NodeKind = Literal["chance", "decision", "utility"]


class DeclaredEntry(NamedTuple):
    text: str
    line: int


class DeclaredVariable(Struct, frozen=True):
    name: str
    states: list[str]
    location: Location
    title: str = ""
    kind: NodeKind = "chance"

    @property
    def width(self) -> int:
        """How many entries a row of its table has."""
        return 1 if self.kind == "utility" else len(self.states)

    @property
    def section(self) -> dict[str, object]:
        """The start of its section in a model file."""
        is_telling = self.title.replace(" ", "_") not in ("", self.name)
        return {**({"name": self.title} if is_telling else {}), "states": self.states}


class DeclaredRow(Struct, frozen=True):
    """A distribution, for these states of the parents or (None) for all that are not listed."""

    states: tuple[str, ...] | None
    entries: list[DeclaredEntry]
    location: Location


class DeclaredList(Struct, frozen=True):
    """A whole table as one list. Among the parents, the last varies fastest."""

    entries: list[DeclaredEntry]
    location: Location
    child_varies_fastest: bool


class DeclaredTable(Struct, frozen=True):
    """A decision's table has no parts, and its parents are what it sees."""

    child: str
    parents: list[str]
    location: Location
    parts: list[DeclaredRow | DeclaredList] = []


class DeclaredSum(Struct, frozen=True):
    """A utility that is a weighted sum of others."""

    name: str
    terms: list[tuple[str, DeclaredEntry]]
    location: Location


Declaration = DeclaredVariable | DeclaredTable | DeclaredSum


def node_kind(name: str, word: str, location: Location) -> NodeKind:
    if word in ("nature", "chance", "discrete", "node", "cpt", "deterministic"):
        return "chance"
    if word == "decision":
        return "decision"
    if word == "utility":
        return "utility"
    raise unsupported_node(name, word, location)


def uniform_row(variable: DeclaredVariable, location: Location) -> DeclaredRow:
    """What Hugin and Netica take for a table that was never filled in."""
    message = f"{location}: {variable.name} has no data, so its states are equally likely."
    warnings.warn(message, InputWarning, stacklevel=2)
    size = len(variable.states)
    return DeclaredRow(None, [DeclaredEntry(f"1/{size}", location.line or 1)] * size, location)


def certainties(variable: DeclaredVariable, outcomes: Sequence[DeclaredEntry]) -> DeclaredList:
    """A deterministic node's table, from its state for each combination of its parents'."""
    if len(outcomes) * len(variable.states) > MOST_ENTRIES:
        cause = f"the table of {variable.name} passes the limit of {MOST_ENTRIES:,} entries."
        raise InputError(cause, variable.location)
    listed = []
    for outcome, line in outcomes:
        if outcome not in variable.states:
            hint = suggestion(outcome, variable.states)
            cause = f"{variable.name} has no state '{outcome}'.{hint}"
            raise InputError(cause, Location(variable.location.file, line))
        listed += [
            DeclaredEntry("1" if state == outcome else "0", line) for state in variable.states
        ]
    return DeclaredList(listed, variable.location, child_varies_fastest=True)


def unsupported_node(name: str, kind: str, location: Location) -> InputError:
    article = "an" if kind[:1] in "aeio" else "a"
    readable = "discrete chance nodes, decisions and utilities"
    return InputError(
        f"{name} is {article} {kind} node, and derive reads only {readable}.", location
    )
