"""Decode the likeliest path of an HMM with Viterbi's algorithm."""

from derive.authoring import Draw, Part, Problem
from derive.authoring.chains import draw_hmm, draw_observations, observed


def sample(draw: Draw) -> Problem:
    size, signs, length = draw.by_difficulty((2, 2, 3), (2, 3, 4), (3, 3, 3))
    story, model = draw_hmm(draw, size, signs, start=1)
    observations = draw_observations(draw, story, length)
    seen = observed(observations)
    path = " ".join(draw.choice(story.states) for _ in range(2))
    parts = [
        Part(f"P(X1:2={path}, {observed(observations[:2])})", "Start with one short path."),
        Part(f"viterbi(X2 | {seen})", weight=2),
        Part(f"map(X1:{length} | {seen})", "Finish the trellis.", weight=5),
    ]
    return Problem(model, parts, story.title, story.setting)
