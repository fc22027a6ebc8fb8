"""Track the hidden state of an HMM as observations arrive, and predict what comes next."""

from derive.authoring import Draw, Part, Problem
from derive.authoring.chains import DrawnHmm, Shares, draw_hmm, initial_rows, observed, stepped


def stays_decimal(hmm: DrawnHmm, initial: Shares, sign: str) -> bool:
    """Whether the first posterior is in thousandths, so that the next step needs no fractions."""
    column = hmm.observations.index(sign)
    predicted = stepped(initial, hmm.transition)
    weights = [p * row[column] for p, row in zip(predicted, hmm.emission, strict=True)]
    return all(1000 * weight % sum(weights) == 0 for weight in weights)


def sample(draw: Draw) -> Problem:
    hmm = draw_hmm(draw, draw.by_difficulty(2, 2, 3), signs=3, whole=draw.by_difficulty(20, 20, 10))
    openings = [
        (initial, sign)
        for initial in initial_rows(hmm.transition, draw.by_difficulty(20, 20, 10))
        for sign in hmm.observations
        if stays_decimal(hmm, initial, sign)
    ]
    draw.require(openings, "no first posterior is a short decimal")
    initial, first = draw.choice(openings)
    second = draw.choice([sign for sign in hmm.observations if sign != first])
    parts = [
        Part("P(X1)", "Nothing has been observed yet."),
        Part(f"P(X1 | E1={first})", "The first observation arrives.", weight=2, space=5),
        Part(f"P(X2 | {observed([first, second])})", "The second arrives.", weight=3, space=8),
    ]
    if draw.difficulty != "easy":
        ahead = f"P(E2={draw.choice(hmm.observations)} | E1={first})"
        parts.insert(2, Part(ahead, "Look one step ahead.", weight=2, space=5))
    text = f"{hmm.setting} Nothing is observed at time 0."
    return Problem(hmm.model(initial, start=0), parts, hmm.title, text, show=["tables"])
