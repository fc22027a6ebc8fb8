"""A marginal and a posterior by enumeration, after dropping what is irrelevant."""

from derive.authoring import Draw, Part, Problem
from derive.authoring.networks import Inference, Scene, draw_scene, draw_states, events, inferences


def sample(draw: Draw) -> Problem:
    size, observed, hidden = draw.by_difficulty((3, 1, 1), (5, 2, 1), (6, 2, 2))

    def questions(scene: Scene) -> list[Inference]:
        """Those that reason from an effect back to a cause, where Bayes' rule is needed."""
        found = inferences(scene, observed, hidden)
        return [
            question for question in found if scene.leads_to(question.target, question.observed)
        ]

    scene, question = draw_scene(draw, size, questions)
    target = question.target
    evidence = draw_states(draw, question.observed)
    joint = {target: True} | evidence
    parts = [
        Part(
            f"P({events(joint)})",
            f"How likely is it that {scene.in_words(joint)}?",
            method="enumeration",
            weight=2,
        ),
        Part(
            f"P({target}=true | {events(evidence)})",
            f"We learn that {scene.in_words(evidence)}. "
            f"How likely is it now that {scene.clause(target)}?",
            method="enumeration",
            weight=3,
        ),
    ]
    return Problem(scene.model(draw, tenths=size > 3), parts, scene.title, scene.text)
