"""The nodes of a DAG in rows, from the top: which row, in what order, and how far across."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, combinations, pairwise
from typing import TypeAlias

from fast_sugiyama import from_edges

Edge: TypeAlias = tuple[int, int]

_ATTEMPTS = 8
_MOST_EDGES_RETRIED = 60
_SWEEPS = 60
_SETTLED = 0.03
_LONG_EDGE_PULL = 3


@dataclass(frozen=True)
class Layers:
    """One connected graph. Negative numbers are waypoints, where a long edge passes a row."""

    rows: tuple[tuple[int, ...], ...]
    routes: tuple[tuple[int, ...], ...]  # for each edge: its source, waypoints and target

    @property
    def links(self) -> list[Edge]:
        return [link for route in self.routes for link in pairwise(route)]

    def crossings(self) -> int:
        column = {node: index for row in self.rows for index, node in enumerate(row)}
        links = self.links
        return sum(
            (column[a] - column[c]) * (column[b] - column[d]) < 0
            for row in map(set, self.rows)
            for (a, b), (c, d) in combinations([link for link in links if link[0] in row], 2)
        )


@lru_cache(maxsize=1024)
def layered(count: int, edges: tuple[Edge, ...]) -> tuple[Layers, ...]:
    """The connected parts of a graph on the nodes 0 to count - 1."""
    parts = []
    # One part at a time: given several, the library numbers some waypoints like real nodes.
    for node, members in enumerate(distances(count, edges)):
        if node == min(members):
            own = [edge for edge in edges if edge[0] in members]
            parts.append(_fewest_crossings(own) if own else Layers(((node,),), ()))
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


def _fewest_crossings(edges: Sequence[Edge]) -> Layers:
    first = _attempt(edges, 0)
    if len(edges) > _MOST_EDGES_RETRIED:
        return first
    best, fewest = first, first.crossings()
    for attempt in range(1, _ATTEMPTS):
        if not fewest:
            break
        other = _attempt(edges, attempt)
        if (crossings := other.crossings()) < fewest:
            best, fewest = other, crossings
    return _in_reading_order(best)


def _attempt(edges: Sequence[Edge], attempt: int) -> Layers:
    """The library's result depends on how the graph is numbered, so each attempt renumbers it."""
    scramble = (attempt * 2654435761 + 1) % 65537
    nodes = sorted({node for edge in edges for node in edge}, key=lambda n: n * scramble % 65537)
    number = {node: index for index, node in enumerate(nodes)}

    def original(index: int | str) -> int:
        return nodes[int(index)] if int(index) < len(nodes) else -int(index)

    ((places, _, _, links),) = from_edges(sorted((number[a], number[b]) for a, b in edges))
    rows = defaultdict(list)
    for index, (_, y) in sorted(places, key=lambda place: (place[1], place[0])):
        rows[-y].append(original(index))
    return Layers(
        tuple(tuple(rows[depth]) for depth in sorted(rows)),
        _routes([(original(a), original(b)) for a, b in links or ()]),
    )


def _routes(links: Sequence[Edge]) -> tuple[tuple[int, ...], ...]:
    onward = dict(links)
    routes = [list(link) for link in links if link[0] >= 0]
    for route in routes:
        while route[-1] < 0:
            route.append(onward[route[-1]])
    return tuple(sorted(map(tuple, routes)))


def _in_reading_order(layers: Layers) -> Layers:
    """Earlier nodes to the left, wherever that costs no crossing."""
    rows = [list(row) for row in layers.rows]
    pairs = [(a, b) for row in rows for a, b in combinations(row, 2) if min(a, b) >= 0]
    if 2 * sum(a > b for a, b in pairs) > len(pairs):
        rows = [row[::-1] for row in rows]
    column = {node: index for row in rows for index, node in enumerate(row)}
    above, below = defaultdict(list), defaultdict(list)
    for source, target in layers.links:
        above[target].append(source)
        below[source].append(target)

    def saved_by_swapping(left: int, right: int) -> int:
        return sum(
            (column[a] > column[b]) - (column[a] < column[b])
            for side in (above, below)
            for a in side[left]
            for b in side[right]
        )

    swapped = True
    while swapped:
        swapped = False
        for row in rows:
            for index in range(len(row) - 1):
                left, right = row[index : index + 2]
                saved = saved_by_swapping(left, right)
                if saved > 0 or (saved == 0 and left > right >= 0):
                    row[index : index + 2] = right, left
                    column[left], column[right] = index + 1, index
                    swapped = True
    return Layers(tuple(map(tuple, rows)), layers.routes)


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
