"""Where a formula stands: in which model, in answer to what, and at which move of the work."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING

from msgspec import Struct

from derive.exact.events import Event, Variable
from derive.exact.expressions import Arrows, Node, Prob
from derive.models.model import Model
from derive.models.networks.network import Network, network_for

if TYPE_CHECKING:
    import networkx


class Move(Enum):
    """The moves of working out a probability by hand, and the formula that each arrives at."""

    ASKING = auto()  # P(b | j)
    CONDITIONING = auto()  # P(b, j) / P(j)
    SUMMING = auto()  # P(j), and then Σ_a P(a, j)
    MULTIPLYING = auto()  # Σ_a P(b) P(a | b) P(j | a, b)
    SIMPLIFYING = auto()  # Σ_a P(b) P(a | b) P(j | a)
    WRITING_OUT = auto()  # P(b) P(a | b) P(j | a) + P(b) P(¬a | b) P(j | ¬a)
    LOOKING_UP = auto()  # the same, as its entries are read from the tables
    NORMALISING = auto()  # P(b, j) / (P(b, j) + P(¬b, j))


class NamedValue(Struct, frozen=True):
    """What a name in hand work stands for: the `forward` value at (2, "rain"), say."""

    meaning: str
    at: tuple[int | str, ...] = ()


class Situation(Struct, frozen=True):
    """A student's formula has no known `move`, so the checker gets every rewrite.

    Keys before format 3 name a planted mistake but not its place, which their seed picks from the
    move's rewrites. For their sake, add a rewrite to an old mistake only where `is_diagnosis`.
    """

    model: Model
    query: Prob | None = None  # what the formula works out
    move: Move | None = None
    observed: Sequence[Event] = ()  # what a forward value or a score is about
    graph_of: Callable[[Sequence[Variable]], networkx.DiGraph | None] | None = None
    named_value: Callable[[Node], NamedValue | None] = lambda _: None

    @property
    def is_diagnosis(self) -> bool:
        return self.move is None

    def is_at(self, *moves: Move) -> bool:
        return self.move is None or self.move in moves

    def network(self, variables: Iterable[Variable]) -> Network | None:
        return network_for(self.model, variables)

    def graph(self, variables: Sequence[Variable]) -> networkx.DiGraph | None:
        """A graph that holds these variables, if the model has one."""
        if self.graph_of:
            return self.graph_of(variables)
        network = self.network(variables)
        return network.graph if network else None

    def path(self, *sides: Iterable[Variable], colliders_open: bool = True) -> Arrows | None:
        """An active path from the first of three sets to the second, given the third."""
        from derive.models.networks.separation import active_path

        left, right, given = map(list, sides)
        graph = self.graph([*left, *right, *given])
        stops = [] if graph is None else active_path(graph.pred, left, right, given, colliders_open)
        if graph is None or not stops:
            return None
        return Arrows(tuple(stops), tuple(map(graph.has_edge, stops, stops[1:])))
