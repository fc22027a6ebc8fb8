"""What hand work adds to the expression tree, and ways to look through a tree."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, cast

from derive.exact import expressions as tree
from derive.exact.events import Event, Outcome, Run, Variable, flatten
from derive.exact.expressions import Node

TRANSPOSED = tree.State("T")  # as an exponent
NORMALIZERS = ("alpha", "eta", "Z")


@dataclass(frozen=True, kw_only=True)
class Indexed(Event):
    """`X_1 = i`, or the `b'` of a sum: the state is whichever the index has."""

    index: Variable


@dataclass(frozen=True, kw_only=True)
class Entry(tree.Named):
    """One entry of a vector or matrix over a chain's states, as in `(P^2)_{ij}`."""

    of: Node


@dataclass(frozen=True)
class Best(tree.Over):
    """The state at which the body is largest."""


_FIELDS: dict[type, tuple[str, ...]] = {
    tree.Prob: ("events", "given"),
    tree.Named: ("index", "arguments"),
    Entry: ("index", "of"),
    tree.Over: ("body",),
    Best: ("body",),
    tree.Add: ("terms",),
    tree.Neg: ("operand",),
    tree.Mul: ("factors",),
    tree.Frac: ("numerator", "denominator"),
    tree.Power: ("base", "exponent"),
    tree.Call: ("arguments",),
    tree.Vector: ("items",),
    tree.Matrix: ("rows",),
    Run: ("events",),
}


def _flat(held: object) -> Iterator[Node]:
    if isinstance(held, tuple):
        for item in held:
            yield from _flat(item)
    else:
        yield cast(Node, held)


def children(node: Node) -> Iterator[Node]:
    return _flat(tuple(getattr(node, name) for name in _FIELDS.get(type(node), ())))


def parts(node: Node) -> Iterator[Node]:
    """The node and all below it, without the indices and arguments of a probability or a name."""
    yield node
    if isinstance(node, Entry):
        yield from parts(node.of)
    elif not isinstance(node, tree.Prob | tree.Named):
        for child in children(node):
            yield from parts(child)


def rewritten(node: Node, change: Callable[[Node], Node | None]) -> Node:
    """The tree with each node for which `change` gives another replaced, from the top down."""
    if (changed := change(node)) is not None:
        return changed

    def within(held: Any) -> Any:
        return tuple(map(within, held)) if isinstance(held, tuple) else rewritten(held, change)

    fields = {name: within(getattr(node, name)) for name in _FIELDS.get(type(node), ())}
    return replace(node, **fields) if fields else node


def swapped(node: Node, swaps: Iterable[tuple[Node, Node]]) -> Node:
    """The tree with these very parts replaced, and not others that are equal to them."""
    new = {id(old): part for old, part in swaps}
    return rewritten(node, lambda part: new.get(id(part)))


def free_variables(node: Node) -> tuple[Variable, ...]:
    """Those that stand for each of their states, in order of appearance."""
    if isinstance(node, Event):
        variable = node.index if isinstance(node, Indexed) else node.variable
        return (variable,) if node.state is None and variable.states else ()
    found = dict.fromkeys(v for child in children(node) for v in free_variables(child))
    summed = node.variables if isinstance(node, tree.Over) else ()
    return tuple(variable for variable in found if variable not in summed)


def state_in(event: Event, case: Mapping[Variable, str]) -> str | None:
    return event.state or case.get(event.index if isinstance(event, Indexed) else event.variable)


def events_of(outcomes: tuple[Outcome, ...]) -> list[Event]:
    return [outcome for outcome in flatten(outcomes) if isinstance(outcome, Event)]


def is_closed(node: Node) -> bool:
    """Whether it is plain arithmetic, with no probability or name left to look up."""
    return not any(isinstance(part, tree.Prob | tree.Named) for part in parts(node))
