"""Follow a Markov chain for a few steps: a path, a later state, and looking back."""

from derive.authoring import Draw, Part, Problem
from derive.authoring.chains import decimals, draw_story, initial_rows, transition_rows


def sample(draw: Draw) -> Problem:
    size, steps = draw.by_difficulty((2, 2), (3, 2), (3, 3))
    story, states = draw_story(draw, size)
    rows = transition_rows(draw, size)
    model = {
        "kind": "markov-chain",
        "states": states,
        "initial": decimals(draw.choice(initial_rows(rows))),
        "transition": dict(zip(states, map(decimals, rows), strict=True)),
    }
    # A round trip can be as likely backward as forward, which would hide a transposed matrix.
    start, end = draw.sample(states, 2)
    path = [start, draw.choice(states), draw.choice(states), end]
    first, last = draw.sample(states, 2)
    parts = [
        Part(f"P(X0:3={' '.join(path)})", "Start with one whole path."),
        Part(f"P(X{steps}={last} | X0={first})", "Now only the two ends are fixed.", weight=2),
        Part(f"P(X{steps})", "Now the start is not given.", weight=2),
    ]
    if draw.difficulty != "easy":
        text = "Use your last two answers to look back in time."
        parts.append(Part(f"P(X0={first} | X{steps}={last})", text, weight=2, space=4))
    text = f"{story.setting} The state after $t$ steps is $X_t$."
    return Problem(model, parts, story.title, text, show=["tables"])
