"""Run the forward and backward recursions of an HMM, and combine them to smooth."""

from derive.authoring import Draw, Part, Problem
from derive.authoring.chains import draw_hmm, initial_rows, observed


def sample(draw: Draw) -> Problem:
    size, signs, length = draw.by_difficulty((2, 3, 2), (2, 3, 3), (3, 3, 3))
    hmm = draw_hmm(draw, size, signs)
    model = hmm.model(draw.choice(initial_rows(hmm.transition)), start=1)
    seen = observed(draw.choice(hmm.sequences(length)))
    parts = [
        Part(f"forward(X{length} | {seen})", weight=3),
        Part(f"P({seen})", hint="Use your forward values.", space=2),
        Part(f"backward(X1 | {seen})", weight=3),
        Part(f"P(X{length - 1} | {seen})", "Combine the two passes.", weight=2, space=6),
    ]
    return Problem(model, parts, hmm.title, hmm.setting)
