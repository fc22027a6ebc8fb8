"""Find the one mistake in a student's work, and correct it."""

from typing import Any

from derive.authoring import Draw, Part, Problem
from derive.authoring.networks import Inference, Scene, draw_scene, draw_states, events, inferences


def sample(draw: Draw) -> Problem:
    """Bayes' rule; a joint probability with a hidden variable; a posterior with one."""
    size, hidden = draw.by_difficulty((3, 0), (4, 1), (5, 1))

    def questions(scene: Scene) -> list[Inference]:
        """From effect to cause. With nothing hidden, two effects keep every table in play."""
        enough = any if hidden else all
        return [
            question
            for question in inferences(scene, 2, hidden)
            if enough(scene.leads_to(question.target, [seen]) for seen in question.observed)
        ]

    scene, question = draw_scene(draw, size, questions)
    target, evidence = {question.target: True}, draw_states(draw, question.observed)
    posterior = f"{events(target)} | {events(evidence)}"
    asked = draw.by_difficulty(posterior, events(target | evidence), posterior)
    parts = [Part(f"find-error({asked})"), Part(f"fix-error({asked})")]
    return Problem(_with_finer_priors(scene.model(draw), draw), parts, scene.title, scene.text)


def _with_finer_priors(model: dict[str, Any], draw: Draw) -> dict[str, Any]:
    """In multiples of 0.05 alone, so few numbers would give many students the same answer."""
    for variable in model["variables"].values():
        if not variable["parents"]:
            variable["p"] = round(variable["p"] + draw.choice([-2, -1, 1, 2]) / 100, 2)
    return model
