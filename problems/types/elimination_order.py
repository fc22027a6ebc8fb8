"""Elimination without numbers: each factor's scope, the largest, and a better order."""

from derive.authoring import Draw, Part, Problem
from derive.authoring.graphs import draw_graph, largest_factor


def sample(draw: Draw) -> Problem:
    size, edges, states, most = draw.by_difficulty((6, 6, 2, 16), (8, 9, 2, 32), (9, 11, 3, 250))
    network = draw_graph(draw, size, edges, states)
    observed = draw.choice([name for name in network.names if not network.graph.succ[name]])
    target, *order = draw.shuffled([name for name in network.names if name != observed])
    good = largest_factor(network, [observed], order, reorder=True)
    poor = largest_factor(network, [observed], order)
    draw.require(2 * good <= poor <= most, "the order is too good, or too bad")
    query = f"({target} | {observed})"
    parts = [
        Part(f"factors{query}", order=order, weight=3),
        Part(f"largest-factor{query}", order=order, space=2),
        Part(f"best-order{query}", weight=2),
    ]
    return Problem(network.bare_model(), parts, "Elimination orders", network.text, show=["graph"])
