"""What hand work adds to the expression tree, and ways to look through a tree."""

from collections.abc import Iterator, Mapping

from derive.exact import expressions as tree
from derive.exact.events import Event, Outcome, Variable, flatten
from derive.exact.expressions import Node
from derive.exact.walking import children

TRANSPOSED = tree.State("T")  # as an exponent
NORMALIZERS = ("alpha", "eta", "Z")


class Indexed(Event, frozen=True, kw_only=True):
    """`X_1 = i`, or the `b'` of a sum: the state is whichever the index has."""

    index: Variable


class Entry(tree.Named, frozen=True, kw_only=True):
    """One entry of a vector or matrix over a chain's states, as in `(P^2)_{ij}`."""

    of: Node

    PARTS = ("index", "of")


class Listed(tree.Vector, frozen=True):
    """Values whose labels say which variable they run over, as the rows of `cases` do."""

    axis: Variable


class Best(tree.Over, frozen=True):
    """The state at which the body is largest."""


def parts(node: Node) -> Iterator[Node]:
    """The node and all below it, without the indices and arguments of a probability or a name."""
    yield node
    if isinstance(node, Entry):
        yield from parts(node.of)
    elif not isinstance(node, tree.Prob | tree.Named):
        for child in children(node):
            yield from parts(child)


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
