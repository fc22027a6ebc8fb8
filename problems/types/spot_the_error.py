"""Find the one mistake in a student's work, and correct it."""

from derive.authoring import Draw, Part, Problem
from derive.authoring.networks import Inference, Scene, draw_scene, draw_states, events, inferences


def sample(draw: Draw) -> Problem:
    """Bayes' rule; then a joint probability with a hidden variable; then a posterior with one."""
    size, hidden = draw.by_difficulty((3, 0), (4, 1), (5, 1))

    def questions(scene: Scene) -> list[Inference]:
        found = inferences(scene, 2, hidden)
        return [each for each in found if scene.leads_to(each.target, each.observed)]

    scene, question = draw_scene(draw, size, questions)
    target, evidence = {question.target: True}, draw_states(draw, question.observed)
    posterior = f"{events(target)} | {events(evidence)}"
    asked = draw.by_difficulty(posterior, events(target | evidence), posterior)
    parts = [Part(f"find-error({asked})"), Part(f"fix-error({asked})")]
    return Problem(scene.model(draw), parts, scene.title, scene.text)
