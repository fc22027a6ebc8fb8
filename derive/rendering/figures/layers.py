"""The nodes of a DAG in rows, from the top: which row, in what order, and how far across."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import TypeAlias

from msgspec import Struct

from derive.rendering.figures.crossings import untangled
from derive.slow_imports import networkx

Edge: TypeAlias = tuple[int, int]

_SWEEPS = 60
_SETTLED = 0.03
_LONG_EDGE_PULL = 3


class Layers(Struct, frozen=True):
    """One connected graph. Negative numbers are waypoints, where a long edge passes a row."""

    rows: tuple[tuple[int, ...], ...]
    routes: tuple[tuple[int, ...], ...]  # for each edge: its source, waypoints and target

    @property
    def links(self) -> list[Edge]:
        return [link for route in self.routes for link in pairwise(route)]


@lru_cache(maxsize=1024)
def layered(count: int, edges: tuple[Edge, ...]) -> tuple[Layers, ...]:
    """The connected parts of a graph on the nodes 0 to count - 1."""
    parts = []
    for node, members in enumerate(distances(count, edges)):
        if node == min(members):
            own = [edge for edge in edges if edge[0] in members]
            parts.append(_connected_part(own) if own else Layers(((node,),), ()))
    return tuple(parts)


def distances(count: int, links: Sequence[Edge]) -> list[dict[int, int]]:
    """For each node, the number of links to each node that it is connected to, nearest first."""
    neighbours = defaultdict(list)
    for a, b in links:
        neighbours[a].append(b)
        neighbours[b].append(a)
    rows = [{start: 0} for start in range(count)]
    for steps in rows:
        queue = list(steps)
        for node in queue:
            found = [other for other in neighbours[node] if other not in steps]
            steps.update(dict.fromkeys(found, steps[node] + 1))
            queue += found
    return rows


def _connected_part(edges: Sequence[Edge]) -> Layers:
    """Sugiyama's method: a row for each node, waypoints for long edges, then each row's order."""
    row_of = _rows_with_shortest_edges(edges)
    routes = []
    for source, target in sorted(edges):
        route = [source]
        for row in range(row_of[source] + 1, row_of[target]):
            route.append(-len(row_of))
            row_of[route[-1]] = row
        routes.append((*route, target))
    links = [link for route in routes for link in pairwise(route)]
    return Layers(tuple(map(tuple, untangled(row_of, links))), tuple(routes))


def _rows_with_shortest_edges(edges: Sequence[Edge]) -> dict[int, int]:
    """Each node's row, such that all edges point down and their total length is least.

    This linear program is the dual of a least-cost flow: an edge that carries flow is one row long.
    """
    downward = [(a, b, 1) for a, b in edges]
    if row_of := _rows_with_drops(downward + [(b, a, -1) for a, b in edges]):
        return row_of  # every edge is one row long, which cannot be bettered
    graph = networkx.DiGraph()
    graph.add_edges_from(edges, weight=-1)
    for node, attributes in graph.nodes.items():
        attributes["demand"] = graph.in_degree(node) - graph.out_degree(node)
    _, flow = networkx.network_simplex(graph)
    return _rows_with_drops(downward + [(b, a, -1) for a, b in edges if flow[a][b]])


def _rows_with_drops(least_drops: Sequence[tuple[int, int, int]]) -> dict[int, int]:
    """The highest rows in which each b is that far below its a; none if that cannot be."""
    row_of = dict.fromkeys(sorted({node for a, b, _ in least_drops for node in (a, b)}), 0)
    for _ in row_of:
        unmet = [(a, b, drop) for a, b, drop in least_drops if row_of[b] < row_of[a] + drop]
        if not unmet:
            return row_of
        for a, b, drop in unmet:
            row_of[b] = max(row_of[b], row_of[a] + drop)
    return {}


def spread(layers: Layers, room: Mapping[int, float]) -> dict[int, float]:
    """Each node's x, given the width it needs: the least squares fit, and so a symmetric one."""
    pulls = defaultdict(list)
    for a, b in layers.links:
        weight = _LONG_EDGE_PULL if min(a, b) < 0 else 1
        pulls[a].append((b, weight))
        pulls[b].append((a, weight))
    packed: dict[int, float] = {}
    for row in layers.rows:
        ends = list(accumulate(room[node] for node in row))
        packed |= {n: end - (room[n] + ends[-1]) / 2 for n, end in zip(row, ends, strict=True)}
    xs = dict(packed)
    weights = {node: sum(weight for _, weight in pull) for node, pull in pulls.items()}
    for _ in range(_SWEEPS if pulls else 0):
        before = dict(xs)
        for row in (*layers.rows, *layers.rows[-2:0:-1]):
            wishes = [
                (sum(xs[other] * w for other, w in pulls[n]) / weights[n] - packed[n], weights[n])
                for n in row
            ]
            for node, shift in zip(row, ascending(wishes), strict=True):
                xs[node] = packed[node] + shift
        if all(abs(xs[node] - before[node]) < _SETTLED for node in xs):
            break
    return xs


def ascending(wishes: Sequence[tuple[float, int]]) -> list[float]:
    """The ascending values nearest to weighted wishes, by pooling adjacent violators."""
    pools: list[tuple[float, int, int]] = []
    for mean, weight in wishes:
        size = 1
        while pools and pools[-1][0] > mean:
            other_mean, other_weight, other_size = pools.pop()
            mean = (mean * weight + other_mean * other_weight) / (weight + other_weight)
            weight, size = weight + other_weight, size + other_size
        pools.append((mean, weight, size))
    return [mean for mean, _, size in pools for _ in range(size)]
