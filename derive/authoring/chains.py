"""Random chains and HMMs whose numbers can be worked by hand."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from pydantic import BaseModel

from derive.assignments.problems import Draw
from derive.authoring.stories import stories


class ChainStory(BaseModel):
    title: str
    setting: str
    states: list[str]


class HmmStory(ChainStory):
    observations: list[str]


class TextStory(BaseModel):
    title: str
    subjects: list[str]
    verbs: list[str]
    objects: list[str]


def tenths(draw: Draw, count: int, largest: int | None = None) -> list[str]:
    """A row of positive tenths; the one at `largest` is at least as large as any other."""
    shares = draw.split(10, count)
    if largest is not None:
        shares.insert(largest, shares.pop(shares.index(max(shares))))
    return [f"0.{share}" for share in shares]


def fractions(
    draw: Draw, states: Sequence[str], moves: Sequence[str], wholes: Sequence[int]
) -> list[Fraction]:
    """A row of small fractions that are positive for these moves only."""
    whole = draw.choice([n for n in wholes if n > len(moves)])
    shares = dict(zip(moves, draw.split(whole, len(moves)), strict=True))
    return [Fraction(shares.get(state, 0), whole) for state in states]


def chain_with(
    draw: Draw, moves: Mapping[str, Sequence[str]], wholes: Sequence[int] = (3, 4, 5, 6)
) -> dict[str, object]:
    """The model file of a chain with these arrows, and denominators from `wholes`."""
    states = list(moves)
    transition = {state: fractions(draw, states, moves[state], wholes) for state in states}
    return {"kind": "markov-chain", "states": states, "transition": transition}


def draw_story(draw: Draw, size: int) -> tuple[ChainStory, list[str]]:
    story = draw.choice(stories("chains", ChainStory))
    return story, story.states[:size]


def draw_hmm(draw: Draw, size: int, signs: int, start: int) -> tuple[HmmStory, dict[str, object]]:
    """A story cut to size, and a model in which states last and have typical observations."""
    story = draw.choice(stories("hmms", HmmStory))
    states, observations = story.states[:size], story.observations[:signs]
    emission = [tenths(draw, signs, index if index < signs else None) for index in range(size)]
    transition = [tenths(draw, size, index) for index in range(size)]
    for rows in (emission, transition):
        draw.require(len(set(map(tuple, rows))) == size, "two states have the same row")
    setting = story.setting + " At time $t$, the hidden state is $X_t$ and the observation $E_t$."
    model: dict[str, object] = {
        "kind": "hmm",
        "states": states,
        "start": start,
        "initial": tenths(draw, size),
        "transition": dict(zip(states, transition, strict=True)),
        "observations": observations,
        "emission": dict(zip(states, emission, strict=True)),
    }
    return HmmStory(
        title=story.title, setting=setting, states=states, observations=observations
    ), model


def draw_observations(draw: Draw, story: HmmStory, count: int) -> list[str]:
    seen = [draw.choice(story.observations) for _ in range(count)]
    draw.require(len(set(seen)) > 1, "every observation is the same")
    return seen


def observed(seen: Sequence[str]) -> str:
    """The observations from time 1 on, as a question spells them."""
    return f"E1:{len(seen)}={' '.join(seen)}" if seen[1:] else f"E1={seen[0]}"
