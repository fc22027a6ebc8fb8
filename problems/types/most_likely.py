"""The most probable state of one variable, and the most probable assignment of several."""

from derive.authoring import Draw, Part, Problem
from derive.authoring.networks import Inference, Scene, draw_scene, draw_states, events, inferences


def sample(draw: Draw) -> Problem:
    size, observed, asked = draw.by_difficulty((3, 1, 2), (4, 1, 2), (5, 1, 3))

    def questions(scene: Scene) -> list[Inference]:
        """Those in which every variable matters."""
        if sum(map(len, scene.parents.values())) >= size:
            return []
        return list(inferences(scene, observed, size - observed - 1))

    scene, question = draw_scene(draw, size, questions)
    evidence = draw_states(draw, question.observed)
    chosen = [question.target, *draw.sample(question.hidden, asked - 1)]
    several = ", ".join(name for name in scene.names if name in chosen)
    parts = [
        Part(
            f"map({several} | {events(evidence)})",
            f"We learn that {scene.in_words(evidence)}.",
            method="elimination" if asked > 2 else None,
            weight=3,
        ),
        Part(
            f"map({question.target} | {events(evidence)})",
            hint="It need not agree with the best joint assignment.",
            weight=2,
        ),
    ]
    return Problem(scene.model(draw, tenths=size > 3), parts, scene.title, scene.text)
