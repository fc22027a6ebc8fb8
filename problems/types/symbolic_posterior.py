"""A posterior as a function of a prior, and the prior at which the decision flips."""

from derive.authoring import Draw, Part, Problem
from derive.authoring.networks import Inference, Scene, draw_scene, draw_states, events, inferences


def sample(draw: Draw) -> Problem:
    size, observed, hidden = draw.by_difficulty((3, 2, 0), (3, 1, 1), (4, 2, 1))

    def questions(scene: Scene) -> list[Inference]:
        found = inferences(scene, observed, hidden)
        return [question for question in found if not scene.parents[question.target]]

    scene, question = draw_scene(draw, size, questions)
    target = question.target
    evidence = draw_states(draw, question.observed)
    given = f"{target}=true | {events(evidence)}"
    prior = f"0.{draw.integer(1, 49):02}"
    parts = [
        Part(
            f"P({given})",
            f"We learn that {scene.in_words(evidence)}. "
            f'Find {{{{ math("P({given})") }}}} as a function of $p$.',
            weight=3,
        ),
        Part(f"P({given})", set={"p": prior}, space=3),
        Part(f"threshold({given})", "We act on the likelier state.", weight=2),
    ]
    text = f"{scene.text} The prior probability that {scene.clause(target)} is an unknown $p$."
    return Problem(scene.model(draw, tables={target: "p"}), parts, scene.title, text)
