"""The free parameters of a network, against the full joint and against another order."""

from derive.authoring import Draw, Part, Problem
from derive.authoring.graphs import draw_graph, draw_order


def sample(draw: Draw) -> Problem:
    size, edges, most_states, extra = draw.by_difficulty((6, 5, 7, 0), (5, 4, 6, 1), (6, 6, 5, 3))
    network = draw_graph(draw, size, edges, most_states)
    parts = [Part("parameters", hint="Give one row for each node.", weight=2, space=5)]
    if extra:
        order = ", ".join(draw_order(draw, network.graph, extra))
        parts += [Part(f"reorder({order})", weight=3), Part(f"parameters({order})", space=4)]
    return Problem(network.bare_model(), parts, "Counting parameters", network.text, show=["graph"])
