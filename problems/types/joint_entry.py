"""Multiply out entries of a network's joint distribution."""

from derive.authoring import Draw, Part, Problem
from derive.authoring.networks import draw_scene, draw_states, events


def sample(draw: Draw) -> Problem:
    size, edges = draw.by_difficulty((3, 2), (4, 4), (5, 5))
    scene, _ = draw_scene(draw, size, lambda s: [s] if s.graph.number_of_edges() == edges else [])
    first = draw_states(draw, scene.names)
    draw.require(len(set(first.values())) == 2, "every variable has the same state")
    second = {name: not holds for name, holds in first.items()}
    parts = [Part("factorization")] + [
        Part(f"P({events(states)})", f"How likely is it that {scene.in_words(states)}?", weight=2)
        for states in (first, second)
    ]
    if draw.difficulty != "easy":
        unknown = draw.choice([name for name in scene.names if scene.graph.out_degree(name)])
        rest = {name: holds for name, holds in second.items() if name != unknown}
        text = f"Now suppose that we do not know whether {scene.clause(unknown)}."
        parts.append(Part(f"P({events(rest)})", text, weight=2))
    return Problem(scene.model(draw, tenths=size > 4), parts, scene.title, scene.text)
