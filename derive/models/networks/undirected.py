"""Undirected graphs: the moral graph, what an elimination order adds to it, and junction trees.

Koller and Friedman, §4.5 and chapter 10. The moral graph marries the parents of a common child:

>>> a, b, c = map(Variable, "ABC")
>>> moral_graph({a: [], b: [], c: [a, b]}).neighbours()
{'A': ['B', 'C'], 'B': ['A', 'C'], 'C': ['A', 'B']}
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import combinations
from typing import NamedTuple, TypeAlias

from msgspec import Struct

from derive.exact.events import Variable
from derive.records import replace
from derive.slow_imports import networkx

Edge: TypeAlias = tuple[Variable, Variable]
Clique: TypeAlias = tuple[Variable, ...]


class Removal(NamedTuple):
    """One variable's turn in an elimination order."""

    variable: Variable
    clique: Clique  # it and its remaining neighbours
    fill_in: tuple[Edge, ...]  # the edges that join those neighbours anew


class UndirectedGraph(Struct, frozen=True, dict=True):
    earlier: Mapping[Variable, Sequence[Variable]]  # each edge once, under its lower end on a page
    added: tuple[Edge, ...] = ()  # further edges, which a figure sets apart

    @classmethod
    def joining(
        cls, variables: Sequence[Variable], scopes: Iterable[Collection[Variable]]
    ) -> "UndirectedGraph":
        """An edge between any two variables that share a scope."""
        pairs = {frozenset(pair) for scope in scopes for pair in combinations(scope, 2)}
        return cls(
            {b: [a for a in variables[:n] if {a, b} in pairs] for n, b in enumerate(variables)}
        )

    @cached_property
    def graph(self) -> "networkx.Graph":
        graph = networkx.Graph()
        graph.add_nodes_from(self.earlier)
        graph.add_edges_from((a, b) for b, others in self.earlier.items() for a in others)
        graph.add_edges_from(self.added)
        return graph

    def declared(self, variables: Collection[Variable]) -> tuple[Variable, ...]:
        return tuple(variable for variable in self.earlier if variable in variables)

    def neighbours(self) -> dict[str, list[str]]:
        return {v.name: [n.name for n in self.declared(self.graph[v])] for v in self.earlier}

    def with_edges(self, edges: Iterable[Edge]) -> "UndirectedGraph":
        return replace(self, added=(*self.added, *edges))

    def removals(self, order: Iterable[Variable]) -> list[Removal]:
        left, removals = self.graph.copy(), []
        for variable in order:
            around = self.declared(left[variable])
            fill_in = tuple(pair for pair in combinations(around, 2) if not left.has_edge(*pair))
            removals.append(Removal(variable, self.declared({variable, *around}), fill_in))
            left.add_edges_from(fill_in)
            left.remove_node(variable)
        return removals

    def open_path(
        self, left: Collection[Variable], right: Collection[Variable], given: Collection[Variable]
    ) -> list[Variable]:
        """A shortest path between two sets that avoids the third; empty if they are separated."""
        unobserved = networkx.restricted_view(self.graph, given, ())
        paths = (networkx.single_source_shortest_path(unobserved, start) for start in left)
        return min((to[end] for to in paths for end in right if end in to), key=len, default=[])


def moral_graph(parents: Mapping[Variable, Sequence[Variable]]) -> UndirectedGraph:
    """The arrows without their directions, and an edge between any two parents of one child."""
    skeleton = UndirectedGraph(parents)
    couples = (pair for own in parents.values() for pair in combinations(skeleton.declared(own), 2))
    return skeleton.with_edges(
        pair for pair in dict.fromkeys(couples) if not skeleton.graph.has_edge(*pair)
    )


def maximal(cliques: Sequence[Clique]) -> list[Clique]:
    return [clique for clique in cliques if not any(set(clique) < set(other) for other in cliques)]


def junction_links(cliques: Sequence[Clique]) -> list[tuple[int, int, Clique]]:
    """Pairs of places in the list, with their separators.

    For the cliques of a triangulated graph, a spanning tree whose separators are as large as
    possible is a junction tree.
    """
    overlaps = networkx.Graph()
    for (a, first), (b, second) in combinations(enumerate(cliques), 2):
        if shared := tuple(variable for variable in first if variable in second):
            overlaps.add_edge(a, b, weight=len(shared), shared=shared)
    tree = networkx.maximum_spanning_edges(overlaps)
    return [(a, b, link["shared"]) for a, b, link in tree]
