"""A posterior by variable elimination, with each factor tabulated."""

from derive.authoring import Draw, Part, Problem
from derive.authoring.networks import Inference, Scene, draw_scene, draw_states, events, inferences


def sample(draw: Draw) -> Problem:
    # The sizes of the products fix the amount of arithmetic.
    size, observed, sizes = draw.by_difficulty(
        (4, 1, [4, 4]), (5, 1, [4, 4, 8]), (7, 2, [4, 4, 4, 8])
    )

    def questions(scene: Scene) -> list[Inference]:
        return [
            question
            for question in inferences(scene, observed, len(sizes))
            if sorted(question.sizes) == sizes
            and scene.leads_to(question.target, question.observed)
        ]

    scene, question = draw_scene(draw, size, questions)
    evidence = draw_states(draw, question.observed)
    posterior = Part(
        f"P({question.target} | {events(evidence)})",
        f"We learn that {scene.in_words(evidence)}, and want to know whether "
        f"{scene.clause(question.target)}.",
        hint="Drop any irrelevant variable first. Define and tabulate each new factor.",
        order=question.hidden,
        weight=4,
    )
    model = scene.model(draw, tenths=size > 4)
    return Problem(model, [Part("factorization"), posterior], scene.title, scene.text)
