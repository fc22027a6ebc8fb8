"""Solve the balance equations of a Markov chain, and say what its long run is like."""

from derive.authoring import Draw, Part, Problem
from derive.authoring.chains import chain_with, draw_story

# For each state on a ring, how many places ahead its arrows lead. The ring keeps the chain
# irreducible, and a loop keeps it aperiodic.
EASY = [[0, 1], [0, 1], [0, 1]]
MEDIUM = [[0, 1], [0, 1, 2], [0, 1, 2]]
HARD = [[0, 1], [0, 1, 3], [0, 1], [0, 1, 2]]


def sample(draw: Draw) -> Problem:
    arrows = draw.by_difficulty(EASY, MEDIUM, HARD)
    story, states = draw_story(draw, len(arrows))
    ring = draw.shuffled(states)
    moves = {
        state: [ring[(place + ahead) % len(ring)] for ahead in arrows[place]]
        for place, state in enumerate(ring)
    }
    parts = [
        Part("stationary", weight=4),
        Part(f"return({draw.choice(states)})", hint="Use your stationary distribution.", space=2),
    ]
    if draw.difficulty != "easy":
        parts.append(Part("limit", weight=2, space=4))
    model = chain_with(draw, moves, draw.by_difficulty(range(3, 11), (3, 4, 5, 6, 8), (3, 4, 5, 6)))
    return Problem(model, parts, story.title, story.setting)
