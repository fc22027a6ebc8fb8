"""From a factored joint distribution to its graph, and what the graph then shows."""

from derive.authoring import Draw, Part, Problem
from derive.authoring.graphs import draw_statements, draw_story


def sample(draw: Draw) -> Problem:
    size, edges, statements = draw.by_difficulty((4, 3, 1), (6, 6, 2), (8, 8, 2))
    scene = draw_story(draw, size, edges)
    verdicts = [draw.coin() for _ in range(statements)]
    parts = [
        Part("graph", weight=3),
        *(Part(ask, hint="Say why.") for ask in draw_statements(draw, scene.graph, verdicts)),
    ]
    text = f"{scene.text} Their joint distribution factors like this:"
    return Problem(scene.bare_model(), parts, scene.title, text, show=["joint"])
