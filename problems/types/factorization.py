"""Write a network's joint distribution as a product, starting from the chain rule."""

from derive.authoring import Draw, Part, Problem
from derive.authoring.networks import draw_scene


def sample(draw: Draw) -> Problem:
    size, edges = draw.by_difficulty((4, 3), (5, 5), (7, 7))
    scene, _ = draw_scene(draw, size, lambda s: [s] if s.graph.number_of_edges() == edges else [])
    hint = "Start from the chain rule, and give the reason for each condition that you drop."
    return Problem(
        scene.bare_model(),
        [Part("factorization", hint=hint, space=3 + size // 2)],
        title=scene.title,
        text=scene.text,
        show=["graph"],
    )
