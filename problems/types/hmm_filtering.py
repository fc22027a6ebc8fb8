"""Track the hidden state of an HMM as observations arrive, and predict what comes next."""

from derive.authoring import Draw, Part, Problem
from derive.authoring.chains import draw_hmm, draw_observations, observed


def sample(draw: Draw) -> Problem:
    size, signs = draw.by_difficulty((2, 2), (2, 3), (3, 3))
    story, model = draw_hmm(draw, size, signs, start=0)
    seen = draw_observations(draw, story, 2)
    parts = [
        Part("P(X1)", "Nothing has been observed yet."),
        Part(f"P(X1 | {observed(seen[:1])})", "The first observation arrives.", weight=2),
        Part(f"P(X2 | {observed(seen)})", "Then comes the second.", weight=3),
    ]
    if draw.difficulty != "easy":
        ask = f"P(E3={draw.choice(story.observations)} | {observed(seen)})"
        parts.append(Part(ask, "Look one step ahead.", weight=2))
    text = f"{story.setting} Nothing is observed at time 0."
    return Problem(model, parts, story.title, text, show=["tables"])
