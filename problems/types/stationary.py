"""Solve the balance equations of a Markov chain, and say what its long run is like."""

from derive.authoring import Draw, Part, Problem
from derive.authoring.chains import chain_with, draw_story


def sample(draw: Draw) -> Problem:
    size, arrows = draw.by_difficulty((3, (2, 2, 2)), (3, (2, 3, 3)), (4, (2, 2, 3, 3)))
    story, states = draw_story(draw, size)
    ring = draw.shuffled(states)  # a round trip through all states keeps the chain irreducible
    moves = {}
    for index, count in enumerate(arrows):
        onward = ring[(index + 1) % size]
        others = draw.sample([state for state in states if state != onward], count - 1)
        moves[ring[index]] = [onward, *others]
    draw.require(any(state in moves[state] for state in states), "the chain may be periodic")
    parts = [
        Part("stationary", weight=4),
        Part(f"return({draw.choice(states)})", hint="Use your stationary distribution."),
    ]
    if draw.difficulty != "easy":
        parts.append(Part("limit", weight=2))
    model = chain_with(draw, {state: moves[state] for state in states})
    return Problem(model, parts, story.title, story.setting)
