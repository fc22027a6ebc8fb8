"""d-separation as reachability: one breadth-first search, however many paths there are.

Koller and Friedman, §3.3.3. A collider passes a path on if it or a descendant is observed:

>>> parents = {"Burglary": [], "Quake": [], "Alarm": ["Burglary", "Quake"], "Call": ["Alarm"]}
>>> active_path(parents, ["Burglary"], ["Quake"], observed=[])
[]
>>> active_path(parents, ["Burglary"], ["Quake"], observed=["Call"])
['Burglary', 'Alarm', 'Quake']
"""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from typing import TypeAlias, TypeVar

from derive.slow_imports import networkx

_Node = TypeVar("_Node", bound=Hashable)
_Parents: TypeAlias = Mapping[_Node, Iterable[_Node]]


def active_path(
    parents: _Parents[_Node],
    left: Iterable[_Node],
    right: Collection[_Node],
    observed: Collection[_Node],
    colliders_open: bool = True,
) -> list[_Node]:
    """A shortest active path between two sets, or nothing if they are d-separated.

    A shortest active walk never meets a node twice: cutting out the detour leaves it active.
    """
    opened = _with_ancestors(parents, observed) if colliders_open else set()
    came_from = _search(parents, left, set(observed), opened)
    visit = next((visit for visit in came_from if visit[0] in right), None)
    path = []
    while visit is not None:
        path.append(visit[0])
        visit = came_from[visit]
    return path[::-1]


def reachable(
    parents: _Parents[_Node], sources: Iterable[_Node], observed: Collection[_Node]
) -> set[_Node]:
    """The nodes at which an active path from a source ends, observed ones too."""
    visits = _search(parents, sources, set(observed), _with_ancestors(parents, observed))
    return {node for node, _ in visits}


def minimal_parents(graph: "networkx.DiGraph", order: Sequence[_Node]) -> dict[_Node, list[_Node]]:
    """For each node, the earlier ones from which the other earlier ones do not separate it."""
    parents = {}
    for index, node in enumerate(order):
        earlier = order[:index]
        reached = reachable(graph.pred, [node], earlier)
        parents[node] = [other for other in earlier if other in reached]
    return parents


def _search(
    parents: _Parents[_Node], sources: Iterable[_Node], observed: set[_Node], opened: set[_Node]
) -> dict[tuple[_Node, bool], tuple[_Node, bool] | None]:
    """Each visit, nearest first, with the one before it.

    A visit is a node, and whether it was entered at the head of an arrow.
    """
    children: dict[_Node, list[_Node]] = {node: [] for node in parents}
    for child, its_parents in parents.items():
        for parent in its_parents:
            children[parent].append(child)
    queue = [(source, False) for source in sources]
    came_from: dict[tuple[_Node, bool], tuple[_Node, bool] | None] = dict.fromkeys(queue)
    for visit in queue:
        node, at_head = visit
        onward = [] if node in observed else [(child, True) for child in children[node]]
        if (node in opened) if at_head else (node not in observed):
            onward += [(parent, False) for parent in parents[node]]
        for following in onward:
            if following not in came_from:
                came_from[following] = visit
                queue.append(following)
    return came_from


def _with_ancestors(parents: _Parents[_Node], nodes: Iterable[_Node]) -> set[_Node]:
    found = set(nodes)
    waiting = list(found)
    while waiting:
        new = [parent for parent in parents[waiting.pop()] if parent not in found]
        found.update(new)
        waiting += new
    return found
