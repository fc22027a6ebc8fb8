"""The short ways to give a graph without its tables."""

import re
from collections.abc import Sequence

from derive.reading.places import Place

_ARROW = re.compile(r"\s*(-+>|→|<-+|←)\s*")


def parents_from_edges(edges: Sequence[str], place: Place) -> dict[str, list[str]]:
    """Reads `A -> C` and `B -> C <- D`. A lone name is a node with no arrows."""
    parents: dict[str, list[str]] = {}
    for index, edge in enumerate(edges):
        pieces = _ARROW.split(edge.strip())
        names, arrows = pieces[::2], pieces[1::2]
        if not all(name and not re.search(r"[<>=,;]|--|\s-|-\s", name) for name in names):
            raise place.at(index).error(f"cannot read the edge '{edge}'. Write it like A -> B.")
        for name in names:
            parents.setdefault(name, [])
        for left, arrow, right in zip(names, arrows, names[1:], strict=False):
            parent, child = (right, left) if arrow[0] in "<←" else (left, right)
            if parent not in parents[child]:
                parents[child].append(parent)
    return parents
