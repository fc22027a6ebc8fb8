"""Bayes' rule for a screening test."""

# This file is a Python program, and derive runs it. `sample` is called once for each student.
# Take every random choice from `draw`, so that the same seed gives the same problems.

from fractions import Fraction

from derive.authoring import Draw, Part, Problem


def sample(draw: Draw) -> Problem:
    fault = draw.choice(["a cracked weld", "a loose wire", "a leaking seal"])
    steps = draw.by_difficulty(easy=20, medium=50, hard=100)
    prior = Fraction(draw.integer(1, 30), 100)
    false_alarm, detection = sorted(Fraction(draw.integer(1, steps - 1), steps) for _ in range(2))
    draw.require(detection - false_alarm >= Fraction(1, 4), "the test says too little")

    # What a model file would hold. A float stands for its decimal, and prints as one.
    model = {
        "kind": "bayes-net",
        "variables": {
            "F": {"p": float(prior)},
            "T": {"parents": ["F"], "p": {True: float(detection), False: float(false_alarm)}},
        },
    }
    # Parts ask in the language of `derive solve`, which also writes the solutions and the key.
    parts = [
        Part("P(T=true)", "How often is the test positive?"),
        Part("P(F=true | T=true)", "A part tests positive.", weight=2),
    ]
    text = f"A factory tests its parts for {fault} ($F$). The test ($T$) is not always right."
    return Problem(model, parts, title="Screening", text=text)
